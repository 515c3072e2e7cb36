// Runs rehearsal.py under Pyodide: node rehearsal.mjs PYODIDE_FOLDER STAGE_FOLDER SETUP_JSON
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";

const [pyodide, stage, setup] = process.argv.slice(2);
const { home, env } = JSON.parse(setup);
try {
  const { loadPyodide } = await import(pathToFileURL(join(pyodide, "pyodide.mjs")));
  const python = await loadPyodide({ env });
  python.mountNodeFS(home, stage);
  python.pyimport("importlib").invalidate_caches();
  python.pyimport("sys").dont_write_bytecode = false;
  python.pyimport("descentlab.site.rehearsal").rehearse(home);
} catch (error) {
  console.error(error.message); // without the minified line of Pyodide that Node.js would add
  process.exit(1);
}
