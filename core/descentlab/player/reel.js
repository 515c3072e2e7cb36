// What the browser holds of one run or race: frames in the order of their ticks, and curves.

const MOST_BYTES = 16e6;
const MOST_FRAMES = 4000;

/** The index of the last item whose key is at most `value`, or -1. */
export function lastAtMost(items, value, key) {
  let low = -1;
  let high = items.length;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= value) low = middle;
    else high = middle;
  }
  return low;
}

function insert(items, item, key, better = () => true) {
  const index = lastAtMost(items, key(item), key);
  if (index < 0 || key(items[index]) !== key(item)) items.splice(index + 1, 0, item);
  else if (better(items[index])) items[index] = item;
}

const tickOf = (frame) => frame.tick;
export const epochOf = (point) => point[0];

export class Reel {
  frames = []; // { tick, rows, cuts }: a row of numbers a lane, and the cut that scored it
  findings = [];
  end = null;
  edition = 0; // goes up whenever there is more to draw

  constructor(id, show) {
    this.id = id;
    this.show = show;
    [this.ticks, this.epochs] = show.knots.at(-1);
    this.curves = show.lanes.map(() => []); // points that start as a frame's row does
  }

  get last() {
    return this.end?.tick ?? this.ticks;
  }

  indexAt(tick) {
    return lastAtMost(this.frames, tick, tickOf);
  }

  nearest(tick) {
    const index = this.indexAt(tick);
    const [before, after] = [this.frames[index], this.frames[index + 1]];
    return !before || (after && after.tick - tick < tick - before.tick) ? after : before;
  }

  epochAt(tick) {
    return this.#between(tick, 0, 1);
  }

  tickAt(epoch) {
    return Math.round(this.#between(epoch, 1, 0));
  }

  ticksAnEpoch(tick) {
    return 1 / (this.epochAt(tick + 1) - this.epochAt(tick));
  }

  #between(value, from, to) {
    const knots = this.show.knots;
    let index = Math.max(
      0,
      Math.min(
        lastAtMost(knots, value, (k) => k[from]),
        knots.length - 2,
      ),
    );
    while (index > 0 && knots[index][0] === knots[index + 1][0]) index--;
    const [a, b] = [knots[index], knots[index + 1]];
    return a[to] + ((value - a[from]) * (b[to] - a[to])) / (b[from] - a[from]);
  }

  /** A run that branches from an earlier one has the same past. */
  inherit(earlier, tick) {
    const epoch = Math.fround(earlier.epochAt(tick));
    this.frames = earlier.frames.filter((frame) => frame.tick < tick);
    this.curves = earlier.curves.map((curve) => curve.filter((point) => point[0] < epoch));
  }

  add(batch, playhead) {
    const { lanes, measured } = this.show; // a point of a curve is the first `measured` of a row
    const width = lanes.at(-1).span[1];
    let at = 0;
    for (const tick of batch.ticks) {
      const numbers = batch.numbers.slice(at, (at += width));
      const rows = lanes.map((lane) => numbers.subarray(...lane.span));
      insert(this.frames, { tick, rows, cuts: batch.cuts }, tickOf);
      rows.forEach((row, index) => insert(this.curves[index], row.slice(0, measured), epochOf));
    }
    batch.records.forEach((count, index) => {
      for (let i = 0; i < count; i++) {
        insert(this.curves[index], batch.numbers.slice(at, (at += measured)), epochOf, () => false);
      }
    });
    this.findings = batch.findings;
    this.end = batch.end ?? this.end;
    this.#thin(Math.min(MOST_FRAMES, MOST_BYTES / (4 * width)), playhead);
    this.edition++;
  }

  /** Drops frames where they lie closest, but none about to be shown. They can be asked for again. */
  #thin(most, playhead) {
    const spared = 2 * this.show.rate + 2;
    if (this.frames.length > most + spared) {
      const here = this.indexAt(playhead);
      const gap = this.frames.at(-1).tick / (most / 2);
      let kept = -Infinity;
      this.frames = this.frames.filter(({ tick }, index, all) => {
        const keep =
          tick - kept >= gap ||
          (index >= here && index < here + spared) ||
          index === all.length - 1;
        if (keep) kept = tick;
        return keep;
      });
    }
    this.curves = this.curves.map((curve) =>
      curve.length < 16000
        ? curve
        : curve.filter(([epoch], i) => i % 2 === 0 || Number.isInteger(epoch)),
    );
  }
}
