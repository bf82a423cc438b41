// The buttons under each worked example and under each piece of a chapter's code.
import { action, call, editor, element } from "./python.js";

const fit = document.querySelector("#fit[data-module]");
const module = fit?.dataset.module ?? null;

const pre = (className, ...text) => element("pre", { className, tabIndex: 0 }, ...text);
const say = (className, ...text) => element("p", { className }, ...text);

/** Give a highlighted block an editor that takes its place, a way back, and a button that runs. */
function makeLive(listing, code, { name, edit, run, work, runsUnedited }) {
  const box = editor(code, `Code of ${name}`);
  const output = element("div", { className: "output", role: "status" });
  const runButton = action(run, output, work);
  const editButton = element("button", { type: "button", ariaLabel: `${edit} ${name}` }, edit);
  const backButton = element("button", { type: "button" }, "Put it back");
  const buttons = element("div", { className: "buttons" }, editButton, runButton, backButton);
  const live = element("div", { className: "live" });
  listing.replaceWith(live);
  live.append(listing, box, buttons, output);

  function setEditing(isEditing) {
    listing.hidden = editButton.hidden = isEditing;
    box.hidden = backButton.hidden = !isEditing;
    runButton.hidden = !isEditing && !runsUnedited;
    live.classList.toggle("editing", isEditing);
  }
  editButton.onclick = () => {
    setEditing(true);
    box.focus();
  };
  backButton.onclick = () => {
    if (runButton.textContent !== run) runButton.click();
    box.value = code;
    box.dispatchEvent(new Event("input"));
    output.replaceChildren();
    setEditing(false);
    editButton.focus();
  };
  box.addEventListener("run", () => runButton.click());
  setEditing(false);
  return box;
}

// Worked examples.

const examples = [...document.querySelectorAll("article .highlight-pycon")].map((listing) => {
  const typed = listing.textContent.match(/^>>> .*(\n\.\.\. .*)*/gm) ?? [];
  const code = typed.join("\n").replace(/^.{4}/gm, "");
  const example = { group: listing.closest(".worked") };
  const work = () => runExample(example);
  const labels = { name: "this example", edit: "Edit", run: "Run" };
  example.box = makeLive(listing, code, { ...labels, work, runsUnedited: true });
  return example;
});

async function runExample(example) {
  const above = examples.slice(0, examples.indexOf(example));
  const earlier = above.filter(({ group }) => group === example.group).map(({ box }) => box.value);
  const code = example.box.value;
  const shown = await call("running.example", { code, earlier, module, changes: changes() });
  const nodes = shown.map(({ text, svg, error }) => {
    if (!svg) return error ? pre("bad", error) : pre("", text);
    const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    return element("img", { src, alt: "The plot that this code draws" });
  });
  if (!nodes.length) nodes.push(say("quiet", "It ran, and printed nothing."));
  if (changes().length) nodes.push(say("quiet", "This ran with your changes to the chapter."));
  return nodes;
}

// A chapter's own code.

const pieces = [...document.querySelectorAll("article .source")].map((piece) => {
  const listing = piece.firstElementChild;
  const code = listing.textContent.trimEnd();
  const { name, first, last } = piece.dataset;
  const box = makeLive(listing, code, { name, edit: "Change", run: "Try it", work: tryChanges });
  return { box, code, first: Number(first), last: Number(last) };
});

function changes() {
  const changed = pieces.filter(({ box, code }) => box.value !== code);
  return changed.map(({ box, first, last }) => ({ first, last, code: box.value }));
}

async function tryChanges() {
  const trial = await call("running.trial", {
    module,
    changes: changes(),
    chapters: fit.dataset.chapters.split(" "),
    fit: fit.querySelector("textarea").value,
  });
  return trial.error ? [pre("bad", trial.error)] : [...showFailures(trial), ...showFit(trial)];
}

function showFailures({ failures, count }) {
  if (!failures.length) return [say("verdict good", `All ${count} examples of the book pass.`)];
  const isHere = ({ chapter }) => module.endsWith(`.${chapter}`);
  const ordered = failures.toSorted((a, b) => isHere(b) - isHere(a));
  const items = ordered.map(({ chapter, name, source, want, got }) => {
    const place = element("a", { href: `${chapter}.html#code-${name}` }, name);
    // Another chapter opens beside this one, since leaving the page would lose the changes.
    if (!isHere({ chapter })) place.target = "_blank";
    const now = element("span", { className: "bad" }, `now:  ${got}`);
    const lines = pre("", `>>> ${source}\n`, want && `book: ${want}\n`, now);
    return element("div", { className: "failure" }, say("", place, ` in ${chapter}.py`), lines);
  });
  const verb = failures.length === 1 ? "fails" : "fail";
  const verdict = say("verdict bad", `${failures.length} of the book's ${count} examples ${verb}.`);
  const rest = items.splice(2);
  const more = element("details", {}, element("summary", {}, `${rest.length} more`), ...rest);
  return rest.length ? [verdict, ...items, more] : [verdict, ...items];
}

function showFit({ before, after, fit_error: error }) {
  const result = element("a", { href: "#fit" }, "result on real data");
  if (error) return [say("verdict", "The ", result, " ends in an error."), pre("bad", error)];
  if (![...before, ...after].some(([, hasMoved]) => hasMoved)) {
    return [say("verdict", "The ", result, " has not moved.")];
  }
  const marked = ([word, hasMoved]) => (hasMoved ? element("mark", {}, word) : word);
  return [
    say("verdict", "The ", result, " has moved."),
    say("quiet", "Before"),
    pre("before", ...before.map(marked)),
    say("quiet", "After"),
    pre("after", ...after.map(marked)),
  ];
}
