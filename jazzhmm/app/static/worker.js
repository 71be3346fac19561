// The static site's engine: Python in a worker, which answers the requests that `jazzhmm serve` would.
//
// It takes {id, name, body} and gives {id, reply}, in order. Of itself it says {ready} or {failed}.

/**
 * @typedef {(name: string, body: string) => string} Answer
 * @typedef {{id: unknown, name: string, body: string}} Question
 */

/**
 * @typedef {object} Pyodide  As much of it as is used here.
 * @property {(code: string) => any} runPython
 * @property {(data: ArrayBuffer, format: string, options: {extractDir: string}) => void} unpackArchive
 * @property {{writeFile: (path: string, data: Uint8Array) => void}} FS
 */

const FOLDER = new URL("python/", import.meta.url).href;

// Python imports the rarely used packages straight from their archive.
const SET_UP = `
import sys
sys.path += ["/core", "/extras.zip"]

from jazzhmm.app.requests import answer

answer
`;

/** @param {string} name */
async function download(name) {
  return succeeded(await fetch(FOLDER + name, { cache: "no-cache" })).arrayBuffer();
}

/** @param {Response} response */
function succeeded(response) {
  if (!response.ok) throw new Error(`${response.url} could not be loaded (status ${response.status})`);
  return response;
}

/**
 * If its WebAssembly does not load, Pyodide only logs that and waits for ever. This promise is then rejected.
 * @type {Promise<never>}
 */
const brokenWebAssembly = new Promise((_, reject) => {
  const instantiate = WebAssembly.instantiateStreaming;
  const headers = { "Content-Type": "application/wasm" }; // whatever the host says
  WebAssembly.instantiateStreaming = async (source, imports) => {
    try {
      return await instantiate(new Response(succeeded(await source).body, { headers }), imports);
    } catch (error) {
      reject(error);
      throw error;
    }
  };
});

/** @returns {Promise<Pyodide>} */
async function loadPython() {
  const engine = import(`${FOLDER}pyodide.asm.js`);
  const loading = import(`${FOLDER}pyodide.js`).then(({ loadPyodide }) =>
    loadPyodide({
      indexURL: FOLDER,
      packageBaseUrl: FOLDER, // in place of a CDN
      createPyodideModule: async (/** @type {object} */ settings) => (await engine).default(settings),
    }),
  );
  const [python] = await Promise.race([Promise.all([loading, engine]), brokenWebAssembly]);
  return python;
}

/** @returns {Promise<Answer>} */
async function start() {
  const [python, core, extras] = await Promise.all([loadPython(), download("core.zip"), download("extras.zip")]);
  python.unpackArchive(core, "zip", { extractDir: "/core" });
  python.FS.writeFile("/extras.zip", new Uint8Array(extras));
  return python.runPython(SET_UP);
}

/**
 * Why something failed. For a Python exception, that is the last line of its traceback.
 * @param {any} error
 */
function reason(error) {
  const message = String(error?.message ?? error).trim();
  return message.slice(message.lastIndexOf("\n") + 1);
}

/**
 * Python survives its own exceptions. After one of the browser's, such as running out of stack, it must start again.
 * @param {Question} question
 */
async function reply({ name, body }) {
  try {
    started ??= start();
    return (await started)(name, body);
  } catch (error) {
    console.error(error);
    if (/** @type {Error} */ (error).name !== "PythonError") started = null;
    return JSON.stringify({ error: `jazzhmm failed: ${reason(error)}` });
  }
}

/** @type {Promise<Answer> | null} */
let started = start();
let queue = started.then(
  () => postMessage({ ready: true }),
  (error) => postMessage({ failed: reason(error) }),
);

onmessage = (/** @type {MessageEvent<Question>} */ { data }) => {
  queue = queue.then(async () => postMessage({ id: data.id, reply: await reply(data) }));
};
