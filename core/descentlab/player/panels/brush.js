// Adds and removes points by clicking in a plot, or by steering a cross with the arrow keys.
import { element, select } from "../dom.js";

const REACH = 14; // pixels within which a click finds a point
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Brush {
  #offset = [0, 0]; // of the cross from the middle, in pixels

  constructor(panel) {
    this.panel = panel;
    this.cross = element("span", {}, "+");
    this.sheet = element(
      "div",
      {
        class: "dl-brush",
        hidden: "",
        tabindex: 0,
        role: "application",
        "aria-label": "Arrow keys move the cross, and Enter adds or removes a point there",
        onclick: (event) => this.#apply(panel.placeOf(event)),
        onkeydown: (event) => this.#steer(event),
      },
      this.cross,
    );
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
      "Add or remove points",
      choices,
      "",
      (value) => (this.sheet.hidden = !value),
    );
    this.panel.tools.replaceChildren(this.menu);
  }

  #steer(event) {
    const { width, height } = this.panel;
    const move = MOVES[event.key];
    if (event.key === "Enter") {
      this.#apply({ x: width / 2 + this.#offset[0], y: height / 2 + this.#offset[1] });
    }
    if (!move) return;
    event.preventDefault();
    event.stopPropagation();
    this.#offset = [width / 2, height / 2].map((most, i) =>
      Math.max(-most, Math.min(most, this.#offset[i] + 10 * move[i])),
    );
    this.cross.style.translate = this.#offset.map((pixels) => `${pixels}px`).join(" ");
  }

  #apply({ x, y }) {
    const { panel } = this;
    const { atX, atY } = panel.scales();
    const at = [atX(x), atY(y)];
    if (!panel.contains({ x, y })) return;
    if (this.menu.value === "remove") {
      panel.player.act({
        action: "remove-point",
        point: at,
        reach: [atX(x + REACH) - at[0], atY(y - REACH) - at[1]],
      });
    } else {
      const target = this.brushes[this.menu.value][1] ?? at[1];
      panel.player.act({
        action: "add-point",
        point: [...at.slice(0, panel.spec.extent.length), target],
      });
    }
  }
}
