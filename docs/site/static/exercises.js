// Each exercise gets a button that has in_browser/marking.py check the answer.
import { action, call, editor, element } from "./python.js";

for (const exercise of document.querySelectorAll(".exercise")) {
  const which = { chapter: exercise.dataset.chapter, place: Number(exercise.dataset.place) };
  const output = element("div", { className: "output", role: "status" });
  const setUp = exercise.querySelector(".blank") ? byPencil : inCode;
  const button = action("Check", output, setUp(exercise, which));
  exercise.querySelector("details").before(element("div", { className: "buttons" }, button), output);

  // Python loads while the first answer is being typed. If that fails, Check will say so.
  const load = () => call("marking.load").catch(() => {});
  exercise.addEventListener("input", load, { once: true });

  const check = () => button.textContent === "Check" && button.click();
  exercise.addEventListener("run", check);
  exercise.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("input")) check();
  });
}

function show(note, { right, message }) {
  note.className = `mark ${right ? "good" : "bad"}`;
  note.textContent = `${right ? "✓" : "✗"} ${message}`;
  return note;
}

function byPencil(exercise, which) {
  const inputs = [...exercise.querySelectorAll("input")];
  const notes = [...exercise.querySelectorAll(".mark")];
  inputs.forEach((input, i) => input.addEventListener("input", () => notes[i].replaceChildren()));
  return async () => {
    const typed = inputs.map((input) => input.value.trim());
    if (!typed.some(Boolean)) return [element("p", {}, "Type an answer first.")];
    const verdicts = await call("marking.pencil", { ...which, typed });
    // A blank that is still empty is not yet wrong.
    verdicts.forEach((verdict, i) => typed[i] && show(notes[i], verdict));
    const right = verdicts.filter((verdict) => verdict.right).length;
    const score = right === typed.length ? "Solved." : `${right} of ${typed.length} right.`;
    return [element("p", {}, score)];
  };
}

function inCode(exercise, which) {
  const shown = exercise.querySelector(".highlight-python");
  const box = editor(shown.querySelector("pre").textContent.trimEnd(), `Your code for ${exercise.ariaLabel}`);
  shown.replaceWith(box);
  return async () => {
    const verdict = await call("marking.code", { ...which, source: box.value });
    return [show(element("p"), verdict), element("pre", {}, verdict.details)];
  };
}
