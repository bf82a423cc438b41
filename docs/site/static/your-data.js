// The page "Your data". in_browser/your_data.py does the work; this carries the form to it.
import { action, call, element } from "./python.js";

const form = document.querySelector("form#your-data");
if (form) setUp(form.elements, document.querySelector("#columns"), document.querySelector("#result"));

function setUp(fields, columns, result) {
  const status = element("div", { id: "status", role: "status" });
  const button = action("Fit", status, fit);
  form.querySelector(".buttons").append(button);
  form.append(status);
  let shownFor = null; // the request whose columns are on the page, or on their way

  form.addEventListener("keydown", (event) => {
    const isTyping = event.key === "Enter" && event.target.type === "text";
    if (isTyping && button.textContent === "Fit") button.click();
  });
  fields.estimator.addEventListener("change", () => {
    const { shape, help = "" } = fields.estimator.selectedOptions[0].dataset;
    fields.formula.placeholder = shape;
    document.querySelector("#estimator-help").textContent = help;
  });
  fields.bundled.addEventListener("change", () => startAgain("bundled"));
  fields.file.addEventListener("change", () => startAgain("file"));

  /** Other data make the options and the result stale. A formula may suit the next file too. */
  function startAgain(chosen) {
    const example = fields.bundled.selectedOptions[0].dataset.formula;
    if (example) fields.formula.value = chosen === "bundled" ? example : "";
    fields[chosen === "bundled" ? "file" : "bundled"].value = "";
    for (const field of form.querySelectorAll("#options :is(input, select)")) field.value = "";
    for (const stale of [columns, status, result]) stale.replaceChildren();
    if (button.textContent === "Stop") button.click();
    showColumns();
  }

  async function data() {
    const [file] = fields.file.files;
    const more = fields.more.value;
    if (file) return { name: file.name, content: await inBase64(file), more };
    if (fields.bundled.value) return { name: `example:${fields.bundled.value}`, content: null, more };
    throw new Error("Choose a bundled set or a file first.");
  }

  async function showColumns() {
    const request = (shownFor = { more: fields.more.value });
    columns.replaceChildren(element("p", { className: "quiet" }, "Reading the data…"));
    const found = await data()
      .then((chosen) => call("your_data.preview", chosen))
      .catch((error) => ({ refusal: error.message, isUnread: true }));
    if (request !== shownFor) return;
    if (found.isUnread) shownFor = null;
    columns.replaceChildren(...(found.refusal ? [refusal(found.refusal)] : preview(found)));
    for (const select of form.querySelectorAll("select.column")) {
      const options = (found.columns ?? []).map(
        ({ name }) => new Option(name, name, false, name === select.value),
      );
      select.replaceChildren(select.options[0], ...options);
    }
  }

  function preview({ columns, size }) {
    const names = columns.map(({ name, typed }) => {
      const insert = element("button", { type: "button" }, name);
      insert.addEventListener("click", () => addToFormula(typed));
      return element("th", { scope: "col" }, insert);
    });
    const rows = (columns[0]?.cells ?? []).map((_, row) =>
      element("tr", {}, ...columns.map(({ cells }) => element("td", {}, cells[row]))),
    );
    return [
      element("p", { className: "quiet" }, `${size}. Press a name to add it to the formula.`),
      element("div", {}, element("table", {}, element("tr", {}, ...names), ...rows)),
    ];
  }

  /** The first name is the response, and each later one a regressor. */
  function addToFormula(name) {
    const before = fields.formula.value.trimEnd();
    if (!before) fields.formula.value = `${name} ~ `;
    else fields.formula.value = `${before} ${/[-~+*/:([]$/.test(before) ? "" : "+ "}${name}`;
  }

  /** If the message names an option, the place to give it is opened. */
  function refusal(message) {
    if (/\w=/.test(message)) form.querySelector("#options").open = true;
    return element("p", { className: "bad" }, message);
  }

  async function fit() {
    result.replaceChildren();
    const chosen = await data();
    if (shownFor?.more !== chosen.more) showColumns();
    const entries = new FormData(form);
    const options = {};
    for (const key of ["cov", "cluster", "entity", "time", "absorb", "where", "weights"]) {
      const given = entries.getAll(key).filter((value) => value.trim());
      if (given.length) options[key] = given.length > 1 ? given : given[0];
    }
    const model = { estimator: fields.estimator.value, formula: fields.formula.value, options };
    const found = await call("your_data.fit", { ...chosen, ...model });
    if (found.refusal) return [refusal(found.refusal)];
    result.append(...report(found));
    result.firstChild.focus({ preventScroll: true });
    result.scrollIntoView();
    return [];
  }
}

function report({ title, sections, line, report }) {
  const href = URL.createObjectURL(new Blob([report], { type: "text/html" }));
  return [
    element("h2", { tabIndex: -1 }, title),
    ...sections.map(({ title, html }, place) =>
      element(
        "details",
        { open: place < 2 },
        element("summary", {}, element("h3", {}, title)),
        element("div", { innerHTML: html }),
      ),
    ),
    element("p", {}, "With pyreg installed, this line of Python writes the same report:"),
    element("pre", { id: "line" }, line),
    element("p", {}, element("a", { href, download: "report.html" }, "Download the report")),
  ];
}

function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error("The file has changed or moved. Choose it again."));
    reader.readAsDataURL(file);
  });
}
