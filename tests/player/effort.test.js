import assert from "node:assert/strict";
import { test } from "node:test";
import { Effort } from "../../core/descentlab/player/effort.js";

/** How many frames each part gets in so many seconds at a frame rate. */
function play(effort, rate, seconds) {
  const frames = Array.from({ length: rate * seconds }, () => effort.next(1 / rate));
  const count = (name) => frames.filter((due) => due[name]).length;
  return { text: count("text"), main: count("main"), side: count("side"), slow: count("slow") };
}

test("a quick device draws every panel in every frame, and text in every fourth", () => {
  assert.deepEqual(play(new Effort(), 60, 1), { text: 15, main: 60, side: 60, slow: 0 });
});

test("a slow device spares its panels, and gets them back once it is quick", () => {
  const effort = new Effort();
  play(effort, 40, 1);
  const { text, main, side } = play(effort, 40, 3);
  assert.deepEqual([text, main, side], [20, 40, 20]);
  play(effort, 60, 4);
  assert.equal(play(effort, 60, 1).side, 60);
});

test("the frame after a click draws everything", () => {
  const effort = new Effort();
  play(effort, 40, 1);
  effort.reset();
  assert.deepEqual(effort.next(1 / 40), { slow: true, text: true, main: true, side: true });
});
