import assert from "node:assert/strict";
import { test } from "node:test";
import { Ranking, area, ratio } from "../../core/descentlab/player/ranking.js";

const RECALL = [
  [0, 0, 0, 1],
  [0, 0, 1, 1],
];
const ALARMS = [
  [0, 1, 0, 0],
  [1, 1, 0, 0],
];
const ranked = (odds, targets, positive = 1) => {
  const zeros = odds.map(() => 0);
  return new Ranking(positive ? [...zeros, ...odds] : [...odds, ...zeros], targets, positive);
};

test("tied scores count half in the area under the curve", () => {
  const steps = ranked([-1, 0, 0, 2], [0, 0, 1, 1]).sweep();
  assert.equal(area(steps.map((counts) => [ratio(counts, ALARMS), ratio(counts, RECALL)])), 0.875);
});

test("on the threshold itself the first class wins", () => {
  assert.deepEqual(ranked([0, 0], [0, 1], 1).countsAt(0.5), [1, 0, 1, 0]);
  assert.deepEqual(ranked([0, 0], [0, 1], 0).countsAt(0.5), [0, 1, 0, 1]);
});

test("the thresholds 0 and 1 call every row and no row", () => {
  const ranking = ranked([-900, 900], [1, 0]);
  assert.deepEqual(ranking.countsAt(0), [0, 1, 0, 1]);
  assert.deepEqual(ranking.countsAt(1), [1, 0, 1, 0]);
});

test("a share of no rows is 0", () => {
  assert.equal(ratio(ranked([1, 2], [0, 0]).countsAt(0.5), RECALL), 0);
});

test("dear misses pull the cheapest cut down", () => {
  const ranking = ranked([-2, -1, -0.5, 0.5, 2], [0, 1, 0, 0, 1]);
  const stops = [0.1, 0.2, 0.5, 0.7, 0.9];
  assert.deepEqual(ranking.cheapest(stops, [0, 1, 1, 0]), { threshold: 0.7, cost: 1 });
  assert.deepEqual(ranking.cheapest(stops, [0, 1, 10, 0]), { threshold: 0.2, cost: 2 });
});
