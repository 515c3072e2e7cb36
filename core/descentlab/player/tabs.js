// A button for each view that the run offers.
import { button, element, setAttribute } from "./dom.js";

export class Tabs {
  node = element("div", { class: "dl-tabs", role: "group", "aria-label": "Views" });
  #offered = "";

  constructor(choose) {
    this.choose = choose;
  }

  /** `views` maps names to labels. Returns the view that is shown: `asked`, if it is offered. */
  draw(views, asked) {
    const { node } = this;
    const names = Object.keys(views);
    if (this.#offered !== String(names)) {
      this.#offered = String(names);
      node.replaceChildren(...names.map((view) => button(views[view], () => this.choose(view))));
    }
    const shown = names.includes(asked) ? asked : names[0];
    names.forEach((view, i) => setAttribute(node.children[i], "aria-pressed", view === shown));
    node.hidden = names.length < 2;
    return shown;
  }
}
