import assert from "node:assert/strict";
import { test } from "node:test";
import { Connection } from "../../core/descentlab/player/connection.js";

function opened(connection) {
  const sent = [];
  connection.open((message) => sent.push(message), { page: "" });
  return sent;
}

const summary = (sent) => sent.map(({ kind, number }) => `${kind} ${number ?? ""}`.trim());

test("what is done before the connection opens is sent after the greeting, in order", () => {
  const connection = new Connection(() => ({}));
  connection.act({ kind: "control" });
  connection.tell({ kind: "frames" });
  connection.act({ kind: "gesture" });
  assert.deepEqual(summary(opened(connection)), ["hello", "control 1", "gesture 2"]);
});

test("only what the Lab has not confirmed is sent again, with the playhead of its moment", () => {
  let tick = 0;
  const connection = new Connection(() => ({ tick: ++tick }));
  ["a", "b", "c"].forEach((key) => connection.act({ kind: "control", key }));
  connection.confirm(2);
  connection.close();
  const [hello, ...rest] = opened(connection);
  assert.equal(hello.confirmed, 2);
  assert.deepEqual(rest, [{ kind: "control", key: "c", number: 3, playhead: { tick: 3 } }]);
  assert.ok(connection.awaits(({ key }) => key === "c"));
  assert.ok(!connection.awaits(({ key }) => key === "b"));
});

test("a message that was refused as malformed is not sent for ever", () => {
  const connection = new Connection(() => ({}));
  connection.act({ kind: "nonsense" });
  connection.close(true);
  assert.deepEqual(summary(opened(connection)), ["hello"]);
});
