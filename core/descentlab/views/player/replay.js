// A player whose batches are all in the page: the frames, then one batch for each view.
import { Player } from "./player.js";
import { fromBase64, readBatch } from "./wire.js";

export function replay(parent, encoded) {
  const batches = encoded.map(fromBase64);
  const looks = batches.map((bytes) => readBatch(bytes).look);
  const player = new Player(parent, Promise.resolve(window.Plotly));
  player.onLook = ({ view, truth }) =>
    player.receive(
      batches[looks.findLastIndex((look) => look.view === view && look.truth === truth)],
    );
  for (const bytes of batches) player.receive(bytes);
  player.setLook({});
}
