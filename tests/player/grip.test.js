import assert from "node:assert/strict";
import { test } from "node:test";
import { Grip } from "../../core/descentlab/player/controls/grip.js";

/** What is sent, as "held" or "set", for steps such as "press 10" and "change". */
function sentFor(...steps) {
  const sent = [];
  const grip = new Grip((held) => sent.push(held ? "held" : "set"));
  for (const [name, x] of steps.map((step) => step.split(" "))) grip[name](Number(x));
  return sent;
}

test("a key sets the value at once", () => {
  assert.deepEqual(sentFor("change", "release", "change"), ["set", "set"]);
});

test("a click on the track is one change, even if the hand shakes", () => {
  assert.deepEqual(sentFor("press 50", "change", "move 52", "release", "release"), ["set"]);
});

test("a drag sends each new value as held, and the last again on release", () => {
  const drag = ["press 50", "move 60", "change", "move 61", "change", "move 90", "release"];
  assert.deepEqual(sentFor(...drag), ["held", "held", "set"]);
});

test("a press on the track turns into a drag once the pointer moves", () => {
  assert.deepEqual(sentFor("press 50", "change", "move 60"), ["held"]);
});

test("a touch that changes nothing sends nothing", () => {
  assert.deepEqual(sentFor("press 50", "move 60", "release", "move 90"), []);
});
