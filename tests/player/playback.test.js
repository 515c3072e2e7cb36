import assert from "node:assert/strict";
import { test } from "node:test";
import { Playback } from "../../core/descentlab/player/playback.js";
import { Reel } from "../../core/descentlab/player/reel.js";

const WIDTH = 7;
const range = (count, stride = 1) => Array.from({ length: count }, (_, i) => i * stride);

/** A run of 60 epochs of 10 updates that plays in 6 seconds, with frames at these ticks. */
function reelWith(ticks, end = null) {
  const knots = [
    [0, 0],
    [600, 60],
  ];
  const lanes = [{ span: [0, WIDTH], columns: {} }];
  const reel = new Reel("run", { knots, lanes, rate: 50, seconds: 6 });
  const numbers = Float32Array.from(ticks.flatMap((tick) => Array(WIDTH).fill(tick / 10)));
  reel.add({ ticks, numbers, records: [0], findings: [], end }, 0);
  return reel;
}

const END = { tick: 600, status: "finished" };

test("frames and curve points stay in order, however they arrive", () => {
  const reel = reelWith([40, 0, 20, 40]);
  assert.deepEqual(
    reel.frames.map(({ tick }) => tick),
    [0, 20, 40],
  );
  assert.deepEqual(
    reel.curves[0].map(([epoch]) => epoch),
    [0, 2, 4],
  );
  assert.equal(reel.nearest(31).tick, 40);
});

test("a run plays in the time that Python gives it, and then stands at its end", () => {
  const playback = new Playback(reelWith(range(301, 2), END), "auto", false);
  range(180).forEach(() => playback.advance(1 / 60));
  assert.ok(Math.abs(playback.frame.tick - 300) <= 2);
  range(190).forEach(() => playback.advance(1 / 60));
  assert.equal(playback.status, "finished");
  playback.play();
  assert.equal(playback.position, 0);
});

test("the playhead never passes the frames that have come, and asks for those after them", () => {
  const playback = new Playback(reelWith(range(10, 2)), "auto", false);
  range(600).forEach(() => playback.advance(1 / 60));
  assert.equal(playback.frame.tick, 18);
  assert.equal(playback.need().start, 20);
});

test("nothing is asked for while enough frames lie ahead", () => {
  assert.equal(new Playback(reelWith(range(100, 2)), "auto", false).need(), null);
});

test("steps go by one update or to a whole epoch, and stop at the ends", () => {
  const playback = new Playback(reelWith(range(301, 2), END), "auto", false);
  const after = (step) => {
    step();
    return playback.position;
  };
  assert.equal(
    after(() => playback.stepUpdate(-1)),
    0,
  );
  assert.equal(
    after(() => playback.stepUpdate(1)),
    1,
  );
  assert.equal(playback.need().start, 1);
  assert.equal(
    after(() => playback.stepEpoch(1)),
    10,
  );
  assert.equal(
    after(() => playback.seek(1e9)),
    600,
  );
  assert.equal(
    after(() => playback.stepEpoch(-1)),
    590,
  );
});
