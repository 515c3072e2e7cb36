// A player whose batches are all in the page: the frames, then one batch for each view.
import { element } from "./dom.js";
import { Player } from "./player.js";
import { fromBase64, readReply } from "./wire.js";

/** Plotly is in the page as gzip, at a third of its size. */
async function unzipped(plotly) {
  const stream = new Blob([fromBase64(plotly)])
    .stream()
    .pipeThrough(new DecompressionStream("gzip"));
  document.head.append(element("script", {}, await new Response(stream).text()));
  return window.Plotly;
}

export function replay(parent, encoded, plotly) {
  const batches = encoded.map((text) => readReply(fromBase64(text)));
  const root = element("div", { class: "dl-player dl-alone", "data-testid": "player" });
  const library = unzipped(plotly);
  const player = new Player(root, () => library);
  root.append(player.node);
  parent.append(root);
  player.onOptions = ({ view, truth }) =>
    player.receive(
      batches.findLast(({ options }) => options.view === view && options.truth === truth),
    );
  batches.forEach((batch) => player.receive(batch));
  player.onOptions(batches[0].options);
}
