// Each two-class run's positive class and threshold. A moved threshold shows before Python has it.
import { Layers, classScores } from "./forward.js";
import { Ranking, logOdds } from "./ranking.js";
import { unpack } from "./wire.js";

const FAR = 1e30; // stands in for the infinite log odds of 0 and 1

const movesCut = ({ action, key }) => action === "set-threshold" || key === "threshold";

/** Class scores moved so that the two are level at the threshold. */
export function tilted(scores, count, cut) {
  const level = cut ? Math.max(-FAR, Math.min(FAR, logOdds(cut.threshold))) : 0;
  if (!level) return scores;
  const moved = Float64Array.from(scores);
  for (let p = cut.positive * count; p < (cut.positive + 1) * count; p++) moved[p] -= level;
  return moved;
}

export class Cuts {
  dragging = false;
  #stated = []; // by lane: { positive, threshold, rows }, or null
  #moved = null; // the first lane's threshold, ahead of Python
  #rows = [];
  #ranked = new WeakMap();

  constructor(player) {
    this.player = player;
  }

  /** Returns whether the picture changes. */
  receive({ cuts }, newRun) {
    const { connection, parts } = this.player;
    const before = JSON.stringify(cuts.map((_, lane) => this.of(lane)));
    const earlier = newRun ? [] : this.#rows;
    this.#stated = cuts;
    this.#rows = cuts.map((cut, lane) => parts.get(cut?.rows) ?? earlier[lane]);
    if (connection && !this.dragging && !connection.awaits(movesCut)) this.#moved = null;
    return before !== JSON.stringify(cuts.map((_, lane) => this.of(lane)));
  }

  of(lane) {
    const stated = this.#stated[lane];
    const threshold = (lane ? null : this.#moved) ?? stated?.threshold;
    return stated && { positive: stated.positive, threshold };
  }

  move(threshold) {
    this.#moved = threshold;
    this.player.refresh();
  }

  /** The rows whose accuracy is this column of a frame, ranked. By default, the judged rows. */
  ranking(laneIndex, row, column = this.#rows[laneIndex].judged) {
    const lane = this.player.reel.show.lanes[laneIndex];
    const rows = this.#rows[laneIndex].parts[column];
    let kept = this.#ranked.get(rows);
    if (kept?.lane !== lane) {
      kept = { lane, layers: Layers.ofRows(lane.sizes, rows), targets: unpack(rows.targets) };
      this.#ranked.set(rows, kept);
    }
    if (kept.row !== row) {
      const cut = this.of(laneIndex);
      const scores = classScores(kept.layers, lane, row, cut);
      Object.assign(kept, { row, ranking: new Ranking(scores, kept.targets, cut.positive) });
    }
    return kept.ranking;
  }

  /** A frame's score. One that Python measured under another threshold is counted again. */
  score(lane, frame, column) {
    const [cut, row] = [this.of(lane), frame.rows[lane]];
    if (!cut || cut.threshold === frame.cuts[lane].threshold) return row[column];
    if (!this.#rows[lane]?.parts[column]) return NaN;
    const counts = this.ranking(lane, row, column).countsAt(cut.threshold);
    return (counts[0] + counts[3]) / counts.reduce((a, b) => a + b);
  }
}
