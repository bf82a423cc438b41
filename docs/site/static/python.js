// What every live part of a page shares: calls to Python, an editor, and a button that can stop.

let worker = null;
let isReady = false;
let lastId = 0;
const pending = new Map();

/** Run in_browser.module.function(**args). The first call loads Python. */
export function call(name, args = {}) {
  if (!worker) {
    worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = receive;
    worker.onerror = () => stop("Python could not be loaded. Check the connection and try again.");
  }
  return new Promise((resolve, reject) => {
    pending.set(++lastId, { resolve, reject });
    worker.postMessage({ id: lastId, name, json: JSON.stringify(args) });
  });
}

function receive({ data }) {
  if (data.broken) return stop(data.broken);
  if (data.ready) {
    isReady = true;
    for (const note of document.querySelectorAll(".waiting")) note.textContent = "Running…";
    return;
  }
  const { resolve, reject } = pending.get(data.id);
  pending.delete(data.id);
  if ("error" in data) reject(new Error(data.error));
  else resolve(JSON.parse(data.json));
}

/** End whatever runs. The next call starts a fresh Python. */
export function stop(reason = "Stopped.") {
  worker?.terminate();
  worker = null;
  isReady = false;
  for (const { reject } of pending.values()) reject(new Error(reason));
  pending.clear();
}

/** A new element. A child that is a string stays text. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A box for code. Tab leaves it, Enter keeps the indent, and Ctrl+Enter fires "run". */
export function editor(code, label) {
  const box = element("textarea", { className: "editor", value: code, ariaLabel: label });
  Object.assign(box, { spellcheck: false, autocapitalize: "off", wrap: "off" });
  box.setAttribute("autocorrect", "off");
  const grow = () => (box.rows = box.value.split("\n").length);
  grow();
  box.addEventListener("input", grow);
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) {
      box.dispatchEvent(new Event("run", { bubbles: true }));
      return;
    }
    const line = box.value.slice(0, box.selectionStart).split("\n").at(-1);
    const indent = line.match(/^ */)[0] + (line.endsWith(":") ? "    " : "");
    // Unlike setting the value, this can be undone.
    document.execCommand("insertText", false, "\n" + indent);
  });
  return box;
}

/** A button that does `work` and shows its nodes in `output`. Meanwhile it reads "Stop". */
export function action(label, output, work) {
  const button = element("button", { type: "button", className: "primary" }, label);
  let isBusy = false;
  button.addEventListener("click", async () => {
    if (isBusy) return stop();
    isBusy = true;
    button.textContent = "Stop";
    const note = isReady ? "Running…" : "Loading Python…";
    output.replaceChildren(element("p", { className: "quiet waiting" }, note));
    try {
      output.replaceChildren(...(await work()));
    } catch (error) {
      output.replaceChildren(element("p", { className: "bad" }, error.message));
    }
    isBusy = false;
    button.textContent = label;
  });
  return button;
}
