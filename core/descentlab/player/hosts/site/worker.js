// The Web Worker: it starts Python, and then passes messages to the Lab and its replies back.
import { allKept, download } from "./packs.js";

function fail(failure, error) {
  console.warn(error);
  postMessage({ failure });
  return new Promise(() => {}); // the page ends this worker
}

async function startLab({ base, loader, glue, packs, bytes, home, env }) {
  let arrived = 0;
  const count = (size) => postMessage({ downloaded: (arrived += size) / bytes });
  const lost = (error) => fail("download", error);
  const get = (path) => download(new URL(path, base), count).catch(lost);
  const load = (path) => import(new URL(path, base)).catch(lost);

  const modules = Promise.all([load(loader), load(glue)]);
  const runtime = Object.fromEntries(await get(packs.runtime));
  const files = Promise.all([get(packs.packages), get(packs.own)]); // while Python starts
  const [{ loadPyodide }, { default: createPyodideModule }] = await modules;
  // Pyodide would wait for ever for code that the browser refuses.
  if (!WebAssembly.validate(runtime["pyodide.asm.wasm"])) await fail("old", "WebAssembly");
  // Pyodide takes its files only by fetching them. From here on, nothing reaches the network.
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (url) => new Response(runtime[`${url}`.split("/").pop()], { headers });
  const python = await loadPyodide({ indexURL: new URL(".", base).href, createPyodideModule, env });

  for (const [name, contents] of (await files).flat()) {
    python.FS.mkdirTree(`${home}/${name}`.replace(/\/[^/]*$/, ""));
    python.FS.writeFile(`${home}/${name}`, contents, { canOwn: true });
  }
  python.pyimport("importlib").invalidate_caches();
  // Imports make many objects and no garbage, so the collector is kept away from them.
  const collector = python.pyimport("gc");
  collector.disable();
  const lab = python.pyimport("descentlab.site.lab").SiteLab();
  collector.freeze();
  collector.enable();
  return lab;
}

function serve(lab) {
  // Each slice is a task of its own, so messages get in between. A timer would wait 4 ms each time.
  const { port1, port2 } = new MessageChannel();
  let due = false;
  const wake = () => {
    if (due || lab.urgency === undefined) return;
    due = true;
    port2.postMessage(null);
  };
  port1.onmessage = () => {
    due = false;
    const made = lab.step();
    const replies = made.toJs();
    made.destroy();
    const buffers = replies.map(({ buffer }) => buffer);
    if (replies.length) postMessage({ replies }, buffers);
    wake();
  };
  self.onmessage = ({ data }) => {
    lab.receive(data);
    wake();
  };
  postMessage({ ready: true });
  allKept().then(() => postMessage({ kept: true }));
}

self.onmessage = ({ data }) => startLab(data).then(serve, (error) => fail("stopped", error));
