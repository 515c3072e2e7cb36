// Rows of two classes in the order of their log odds, and counts of them on each side of a cut.
// Counts are [true negatives, false alarms, misses, true positives].
import { lastAtMost } from "./reel.js";

export const logOdds = (probability) => Math.log(probability) - Math.log(1 - probability);
export const chance = (odds) => 1 / (1 + Math.exp(-odds));

export const weighed = (counts, weights) => counts.reduce((sum, n, i) => sum + n * weights[i], 0);

/** One weighted sum of the counts over another, as Python states them. */
export const ratio = (counts, [above, below]) =>
  weighed(counts, above) / weighed(counts, below) || 0;

export class Ranking {
  /** `scores` has the first class's score on every row, and then the second's. */
  constructor(scores, targets, positive) {
    const count = targets.length;
    const sides = [[], []];
    targets.forEach((target, p) => {
      const odds = scores[positive * count + p] - scores[(1 - positive) * count + p];
      sides[Number(target === positive)].push(odds || 0);
    });
    this.positive = positive;
    this.sides = sides.map((side) => Float64Array.from(side).sort()); // negative, positive
  }

  /** On the threshold itself, the first class wins. */
  countsAt(threshold) {
    const level = logOdds(threshold);
    const passes = (odds) => Number(this.positive ? odds > level : odds >= level);
    return this.sides.flatMap((side) => {
      const below = lastAtMost(side, 0, passes) + 1;
      return [below, side.length - below];
    });
  }

  /** The counts as a cut comes down past each different score, from above them all. */
  sweep() {
    const [negatives, positives] = this.sides;
    let [n, p] = [negatives.length, positives.length];
    const steps = [[n, 0, p, 0]];
    while (n || p) {
      const top = Math.max(negatives[n - 1] ?? -Infinity, positives[p - 1] ?? -Infinity);
      while (negatives[n - 1] === top) n--;
      while (positives[p - 1] === top) p--;
      steps.push([n, negatives.length - n, p, positives.length - p]);
    }
    return steps;
  }

  /** Equal bins of probability: each one's rows of either class, and its sum of probabilities. */
  bins(count) {
    const bins = Array.from({ length: count }, () => ({ rows: [0, 0], sum: 0 }));
    this.sides.forEach((side, k) => {
      for (const odds of side) {
        const probability = chance(odds);
        const bin = bins[Math.max(0, Math.ceil(probability * count) - 1)];
        bin.rows[k]++;
        bin.sum += probability;
      }
    });
    return bins;
  }

  /** The stop whose counts weigh least: the middle one, if several do. */
  cheapest(stops, weights) {
    const costs = stops.map((stop) => weighed(this.countsAt(stop), weights));
    const cost = Math.min(...costs);
    const tied = stops.filter((_, i) => costs[i] === cost);
    return { threshold: tied[tied.length >> 1], cost };
  }
}

/** The area under a line through points [x, y]. */
export function area(points) {
  const strip = ([x, y], i) => ((x - points[i][0]) * (y + points[i][1])) / 2;
  return points.slice(1).reduce((sum, point, i) => sum + strip(point, i), 0);
}
