// The page "Your data". in_browser/your_data.py does the work; this carries the form to it.
import { action, call, element } from "./python.js";

const [form, columns, help, status, result] = ["form", "columns", "help", "status", "result"].map(
  (part) => document.getElementById(`data-${part}`),
);
const fields = form?.elements;
const button = action("Fit", status, fit);
const isOpen = { Estimates: true, "What the estimates mean": true }; // kept from fit to fit
let shownFor = null; // the request whose columns are on the page, or on their way

if (form) {
  form.querySelector(".buttons").append(button);
  form.addEventListener("keydown", (event) => {
    const isTyping = event.key === "Enter" && event.target.type === "text";
    if (isTyping && button.textContent === "Fit") button.click();
  });
  fields.estimator.addEventListener("change", showHelp);
  fields.bundled.addEventListener("change", () => startAgain(fields.file));
  fields.file.addEventListener("change", () => startAgain(fields.bundled));
}

function showHelp() {
  help.textContent = fields.estimator.selectedOptions[0].dataset.help ?? "";
}

/** A bundled set brings its own model. From file to file, as when one is mended, the model stays. */
function startAgain(otherChoice) {
  const isOrWasBundled = fields.bundled.value;
  otherChoice.value = "";
  if (isOrWasBundled) {
    const { formula = "", estimator = "ols" } = fields.bundled.selectedOptions[0].dataset;
    fields.formula.value = formula;
    fields.estimator.value = estimator;
    for (const field of form.querySelectorAll("details :is(input, select)")) field.value = "";
    showHelp();
  }
  if (button.textContent === "Stop") button.click();
  status.replaceChildren();
  result.replaceChildren();
  showColumns();
}

async function data() {
  const [file] = fields.file.files;
  const more = fields.more.value;
  if (file) return { name: file.name, content: await inBase64(file), more };
  if (fields.bundled.value) return { name: `example:${fields.bundled.value}`, content: null, more };
  throw new Error("Choose a bundled set or a file first.");
}

function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => {
      fields.file.value = ""; // or choosing the same name again would be no change
      reject(new Error("The file has changed or moved. Choose it again."));
    };
    reader.readAsDataURL(file);
  });
}

/** If the message names an option, the place to give it is opened. */
function refusal(message) {
  if (/\w=/.test(message)) form.querySelector("details").open = true;
  return element("p", { className: "bad" }, message);
}

async function showColumns() {
  const request = (shownFor = { more: fields.more.value });
  columns.replaceChildren(element("p", { className: "quiet" }, "Reading the data. The first time, Python has to load…"));
  const found = await data()
    .then((chosen) => call("your_data.preview", chosen))
    .catch((error) => ({ refusal: error.message, isUnread: true }));
  if (request !== shownFor) return;
  if (found.isUnread) shownFor = null;
  if (found.refusal) return columns.replaceChildren(refusal(found.refusal));
  columns.replaceChildren(...preview(found));
  for (const select of form.querySelectorAll("select.column")) {
    const options = found.columns.map(({ name }) => new Option(name, name, false, name === select.value));
    select.replaceChildren(select.options[0], ...options);
  }
}

function preview({ columns, rows, size }) {
  const names = columns.map(({ name, typed }) => {
    const insert = element("button", { type: "button", onclick: () => addToFormula(typed) }, name);
    return element("th", { scope: "col" }, insert);
  });
  const lines = rows.map((row) => element("tr", {}, ...row.map((cell) => element("td", {}, cell))));
  return [
    element("p", { className: "quiet" }, `${size}. Press a name to add it to the formula.`),
    element("div", { ariaLive: "off" }, element("table", {}, element("tr", {}, ...names), ...lines)),
  ];
}

/** The first name is the response, and each later one a regressor. */
function addToFormula(name) {
  const before = fields.formula.value.trimEnd();
  if (!before) fields.formula.value = `${name} ~ `;
  else fields.formula.value = `${before} ${/[-~+*/:([]$/.test(before) ? "" : "+ "}${name}`;
}

async function fit() {
  result.replaceChildren();
  status.scrollIntoView({ block: "nearest" });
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
  result.append(element("h2", { tabIndex: -1 }, found.title), ...found.sections.map(fold));
  result.firstChild.focus({ preventScroll: true });
  result.scrollIntoView();

  const note = element("p", { className: "quiet" }, "Working out the meaning, checks and plots…");
  result.append(note);
  const { sections, page, line } = await call("your_data.rest").finally(() => note.remove());
  const href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
  result.append(
    ...sections.map(fold),
    element("p", {}, element("a", { href, download: "report.html" }, "Download the report")),
    element("p", {}, "With pyreg installed, this line of Python writes the same report:"),
    element("pre", { id: "data-line" }, line),
  );
  return [];
}

function fold({ title, html }) {
  return element(
    "details",
    { open: isOpen[title], ontoggle: (event) => (isOpen[title] = event.target.open) },
    element("summary", {}, element("h3", {}, title)),
    element("div", { innerHTML: html }), // pyreg has escaped every name and label
  );
}
