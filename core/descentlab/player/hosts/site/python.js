// Connects a view to a Lab in a Web Worker, and shows how far that has got.
import { playOpening } from "./opening.js";

const SITE = JSON.parse(document.getElementById("site").textContent);
const notice = document.getElementById("python");
const progress = notice.querySelector("progress");

export const ADDRESSES = { base: new URL(".", location.href).href, pages: SITE.pages };
export const query = () => Object.fromEntries(new URLSearchParams(location.search));

export async function connect(view) {
  await playOpening(view, SITE.openings);
  notice.querySelector("button").onclick = () => start(view);
  start(view);
}

function start(view) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const fail = (state) => {
    worker.terminate();
    // What the visitor did is kept for the next try, unless it is what Python stopped at.
    view.disconnected(view.connection.isOpen);
    notice.dataset.state = state;
  };
  notice.dataset.state = "loading";
  worker.postMessage({ ...SITE.python, base: location.href });
  worker.onerror = () => fail(view.connection.isOpen ? "stopped" : "download");
  worker.onmessage = ({ data: { replies, downloaded, ready, kept, failure } }) => {
    if (replies) replies.forEach((reply) => view.receive(reply));
    else if (failure) fail(failure);
    else if (ready) {
      notice.dataset.state = "live";
      view.connected((message) => worker.postMessage(JSON.stringify(message)));
    } else if (kept) {
      // Only now, so that nothing is downloaded twice. A browser may refuse, as over plain HTTP.
      navigator.serviceWorker?.register("offline.js").catch(() => {});
    } else if (downloaded < 1) progress.value = downloaded;
    else {
      notice.dataset.state = "starting";
      progress.removeAttribute("value");
    }
  };
}
