// A player whose batches are all in the page: the frames, then one batch for each view.
import { element } from "./dom.js";
import { Player } from "./player.js";
import { fromBase64, readBatch } from "./wire.js";

/** Plotly is in the page as gzip, at a third of its size. */
async function unzipped(plotly) {
  const stream = new Blob([fromBase64(plotly)])
    .stream()
    .pipeThrough(new DecompressionStream("gzip"));
  document.head.append(element("script", {}, await new Response(stream).text()));
  return window.Plotly;
}

export function replay(parent, encoded, plotly) {
  const batches = encoded.map(fromBase64);
  const looks = batches.map((bytes) => readBatch(bytes).look);
  const player = new Player(parent, unzipped(plotly));
  player.onLook = ({ view, truth }) =>
    player.receive(
      batches[looks.findLastIndex((look) => look.view === view && look.truth === truth)],
    );
  for (const bytes of batches) player.receive(bytes);
  player.setLook({});
}
