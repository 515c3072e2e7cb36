// Adds and removes points by clicking in a plot.
import { element, select } from "./dom.js";

const REACH = 14; // pixels within which a click finds a point

export class Brush {
  constructor(panel) {
    this.panel = panel;
    this.sheet = element("div", {
      class: "dl-brush",
      hidden: "",
      onclick: (event) => this.#click(event),
    });
    panel.body.append(this.sheet);
  }

  configure(brushes) {
    const labels = String(brushes?.map(([label]) => label));
    this.brushes = brushes;
    if (labels === this.labels) return;
    this.labels = labels;
    this.sheet.hidden = true;
    if (!brushes) return this.panel.tools.replaceChildren();
    const choices = [
      ["", "Points…"],
      ...brushes.map(([label], i) => [i, label]),
      ["remove", "Remove"],
    ];
    this.menu = select(
      "Add or remove points by clicking",
      choices,
      "",
      (value) => (this.sheet.hidden = !value),
    );
    this.panel.tools.replaceChildren(this.menu);
  }

  #click(event) {
    const { panel } = this,
      { atX, atY } = panel.scales();
    const { x, y } = (panel.pointer = panel.placeOf(event)),
      at = [atX(x), atY(y)];
    if (!panel.pointerInside) return;
    if (this.menu.value === "remove") {
      panel.player.act({
        kind: "remove",
        at,
        reach: [atX(x + REACH) - at[0], atY(y - REACH) - at[1]],
      });
    } else {
      const target = this.brushes[this.menu.value][1] ?? at[1];
      panel.player.act({ kind: "add", point: [...at.slice(0, panel.spec.extent.length), target] });
    }
  }
}
