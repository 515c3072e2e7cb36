// A view of a notebook widget. The kernel works in short turns, and each one is asked for here.
import { element } from "../dom.js";
import { LabView } from "../lab_view.js";
import { restOutOfSight } from "./sight.js";

/** Running and saving work from anywhere. Plain keys would move, change or delete cells. */
const isForNotebook = ({ key, ctrlKey, metaKey, altKey, shiftKey }) =>
  ctrlKey || metaKey || altKey || (shiftKey && key === "Enter");

/** `name` tells this view from the others of its `model`. Returns a function that ends it. */
export function show({ model, el, style, name, plotly }) {
  // Keys are the player's while it has the focus, and the notebook's at all other times.
  const keyboard = element("div", {
    class: "dl-notebook",
    tabindex: -1,
    onkeydown: (event) => isForNotebook(event) || event.stopPropagation(),
  });
  const view = new LabView({ address: {}, plotly, keyboard });
  keyboard.append(view.root);
  el.replaceChildren(element("style", {}, style), keyboard);

  let [waiting, more, busy] = [[], false, false];
  function askForTurn() {
    if (busy || !(more || waiting.length)) return;
    model.send({ view: name, wants: "turn", messages: waiting });
    [waiting, more, busy] = [[], false, true];
  }
  function connect() {
    waiting = [];
    view.connected((message) => {
      waiting.push(message);
      askForTurn();
    });
  }
  function hear(content, replies) {
    if (content.view !== name) return;
    if (content.done) busy = false;
    if (content.forgotten) return connect();
    more ||= content.more;
    askForTurn();
    for (const { buffer, byteOffset, byteLength } of replies ?? []) {
      view.receive(new Uint8Array(buffer, byteOffset, byteLength));
    }
  }

  model.on("msg:custom", hear);
  const sight = restOutOfSight(view, connect);
  return () => {
    sight.disconnect();
    model.off("msg:custom", hear);
    view.disconnected();
    view.player.clear();
    model.send({ view: name, wants: "close" });
  };
}
