// The range of the curves' upright axis. It follows what has been watched, in steps, so that the
// axis seldom moves.
import { epochOf, lastAtMost } from "../reel.js";

const DECADES = 12; // the most that a log axis spans below the starting value
const TOPS = [1, 1.5, 2.5, 4, 6, 8, 10, 15];

export class CurveRange {
  #edition = null;

  constructor(reel, { series, floor }) {
    this.reel = reel;
    this.series = series;
    this.floor = floor;
  }

  /** [low, high] once the epochs up to `watched` have been seen; in decades on a log axis. */
  upTo(watched, log) {
    if (this.#edition !== this.reel.edition) this.#survey();
    this.#follow(watched);
    // In a race, a run that blows up leaves through the top rather than flatten the others.
    const ceiling = this.reel.curves.length > 1 ? (log ? 30 : 2) * this.start : Infinity;
    const high = Math.min(this.high, ceiling) || 1;
    if (!log) {
      const decade = 10 ** Math.floor(Math.log10(high));
      return [0, decade * TOPS.find((top) => top * decade >= 1.02 * high)];
    }
    const top = Math.ceil(2 * Math.log10(high) + 0.05) / 2;
    const deepest = Math.log10(this.start || high) - DECADES;
    const low = Math.max(Math.log10(Math.min(this.low, high)), deepest);
    return [Math.min(Math.floor(2 * low - 0.04) / 2, top - 1), top];
  }

  #survey() {
    this.#edition = this.reel.edition;
    Object.assign(this, { epoch: -1, start: 0, high: 0, low: this.floor ?? Infinity });
    for (const { lane, column } of this.series) {
      const curve = this.reel.curves[lane];
      this.start = Math.max(this.start, curve[0]?.[column] || 0);
      for (const point of curve) {
        if (point[column] > 0) this.low = Math.min(this.low, point[column]);
      }
    }
  }

  #follow(watched) {
    for (const { lane, column } of this.series) {
      const curve = this.reel.curves[lane];
      const last = lastAtMost(curve, watched + 1e-4, epochOf);
      for (let i = lastAtMost(curve, this.epoch, epochOf) + 1; i <= last; i++) {
        if (Number.isFinite(curve[i][column])) this.high = Math.max(this.high, curve[i][column]);
      }
    }
    this.epoch = watched;
  }
}
