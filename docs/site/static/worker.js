// Python runs here, apart from the page, so that the page can stop it.
import { loadPyodide } from "../pyodide/pyodide.mjs";

async function start() {
  const [python, zip] = await Promise.all([loadPyodide(), fetch("../pyreg.zip")]);
  python.unpackArchive(await zip.arrayBuffer(), "zip", { extractDir: "/book" });
  // With its bytecode kept, pyreg is quick to import again after a chapter is changed.
  python.runPython("import sys; sys.path.insert(0, '/book'); sys.dont_write_bytecode = False");
  return python.pyimport("in_browser").answer;
}

const started = start();
started.then(
  () => postMessage({ ready: true }),
  () => postMessage({ broken: "Python could not be loaded. Check the connection and try again." }),
);

onmessage = async ({ data: { id, name, json } }) => {
  try {
    const answer = await started;
    postMessage({ id, json: answer(name, json) });
  } catch (error) {
    if (error.type) postMessage({ id, error: error.message.trim().split("\n").at(-1) });
    else postMessage({ broken: `Python gave up: ${error.message}` });
  }
};
