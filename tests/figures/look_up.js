// Reads inputs and activation tables, and prints what one unit with a weight of 1 makes of them.
import { readFileSync } from "node:fs";
import { Layers } from "../../core/descentlab/player/forward.js";
import { unpack } from "../../core/descentlab/player/wire.js";

const { z, tables } = JSON.parse(readFileSync(0, "utf8"));
const found = Object.entries(tables).map(([name, spec]) => {
  const activations = [{ ...spec, table: unpack(spec.values) }];
  const lane = { columns: { parameters: 0 }, activations };
  return [name, [...new Layers([1, 1, 1], z, z.length).run(lane, [1, 0, 1, 0])]];
});
console.log(JSON.stringify(Object.fromEntries(found)));
