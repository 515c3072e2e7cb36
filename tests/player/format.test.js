import assert from "node:assert/strict";
import { test } from "node:test";
import { FORMS, number } from "../../core/descentlab/player/format.js";

test("a huge or tiny number loses digits, and never part of its exponent", () => {
  assert.equal(FORMS.fixed(-1.1e12), "-1.1e12");
  assert.equal(number(2.054e13), "2.05e13");
  assert.equal(number(8.94e-4), "8.94e-4");
  assert.equal(number(-1.26e-10), "-1e-10");
  assert.equal(number(3.14e200), "3.1e200");
});
