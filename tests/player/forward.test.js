import assert from "node:assert/strict";
import { test } from "node:test";
import { Layers } from "../../core/descentlab/player/forward.js";

const whole = (count, step) => Array.from({ length: count }, (_, i) => ((i * step) % 7) - 3);

test("a layer of any size gives each unit's weighted sum at each point", () => {
  for (const [inputs, units, count] of [1, 2, 3, 5].flatMap((n) =>
    [1, 4, 7].map((p) => [6 - n, n, p]),
  )) {
    const x = whole(inputs * count, 3);
    const weights = whole(units * (inputs + 1), 5);
    const sum = (unit, p) => {
      const own = weights.slice(unit * (inputs + 1), (unit + 1) * (inputs + 1));
      return own.reduce((total, weight, i) => total + weight * (x[i * count + p] ?? 1), 0);
    };
    const lane = { columns: { parameters: 1 } };
    const found = new Layers([inputs, units], x, count).run(lane, Float32Array.of(9, ...weights));
    found.forEach((value, at) => assert.equal(value + 0, sum(Math.floor(at / count), at % count)));
    assert.equal(found.length, units * count);
  }
});
