// The controls on the network: more or fewer layers and units, and a form to set one weight.
import { button, element, select, setAttribute, setChoices, setText } from "../dom.js";
import { dragging } from "./dragging.js";

const PIXELS_A_UNIT = 40;

export class NetworkEditor {
  constructor(panel) {
    this.panel = panel;
    this.counts = element("div", { class: "dl-counts" });
    this.from = select("From", [], "", () => this.#fill());
    this.to = select("To", [], "", () => this.#open({ ...this.#chosen, source: 0 }));
    this.value = element("input", {
      type: "number",
      step: "any",
      min: -1e4,
      max: 1e4,
      required: "",
      "aria-label": "Weight",
    });
    this.form = element(
      "form",
      {
        class: "dl-form",
        hidden: "",
        onsubmit: (event) => this.#submit(event),
        onkeydown: ({ key }) => key === "Escape" && this.#close(),
      },
      this.from,
      "→",
      this.to,
      "=",
      this.value,
      element("button", { type: "submit" }, "Set"),
      button("✕", () => this.#close(), "Close"),
    );
    this.opener = button("Edit a weight", () => this.#open({ layer: 0, unit: 0, source: 0 }));
    panel.body.append(this.counts, this.form);
    panel.canvas.onclick = () => (this.form.hidden = true);
    dragging(panel, {
      grab: (place) => this.#grab(place),
      move: (...drag) => this.#drag(...drag),
      click: ({ found }) => this.#open(found),
      scrolls: true, // lines fill the panel, so a finger changes a weight by moving sideways
    });
  }

  #grab(from) {
    const { panel } = this;
    const found = panel.spec.canEdit && panel.diagram.at(from);
    return found && found.layer !== undefined && { found, from };
  }

  /** To the right or upwards makes the weight larger. */
  #drag(grabbed, { x, y }, held) {
    const { found, from } = grabbed;
    grabbed.start ??= this.panel.weight(this.panel.row, found);
    this.dragged = held ? found : null;
    const value = Number((grabbed.start + (x - from.x + from.y - y) / PIXELS_A_UNIT).toFixed(2));
    const edits = [[found.layer, found.unit, found.source, value]];
    this.panel.player.actHere({ action: "set-weight", edits, held });
  }

  get isOpen() {
    return !this.form.hidden;
  }

  get #hidden() {
    return this.panel.lane.sizes.slice(1, -1);
  }

  configure() {
    const { spec, lane, tools } = this.panel;
    const shape = String([lane.sizes.length, spec.canEdit, spec.canResize]);
    if (String(lane.sizes) !== this.sizes) this.form.hidden = true;
    this.sizes = String(lane.sizes);
    if (shape !== this.shape) {
      // Buttons are kept while they can be, so that the one with the keyboard's focus keeps it.
      this.shape = shape;
      this.counts.replaceChildren(...this.#hidden.map((_, layer) => this.#counter(layer)));
      this.layerButtons ??= [
        button("− layer", () => this.#act("remove-layer")),
        button("+ layer", () => this.#act("add-layer")),
      ];
      const wanted = [
        ...(spec.canResize ? this.layerButtons : []),
        ...(spec.canEdit ? [this.opener] : []),
      ];
      if (wanted.length !== tools.children.length) tools.replaceChildren(...wanted);
    }
    const offer = (buttons, possible) =>
      buttons.forEach((one, i) => setAttribute(one, "aria-disabled", !possible[i]));
    offer(this.layerButtons, spec.layerSteps);
    this.#hidden.forEach((units, layer) => {
      const counter = this.counts.children[layer];
      setText(counter.querySelector("span"), String(units));
      offer(counter.querySelectorAll("button"), spec.unitSteps[layer]);
    });
  }

  #counter(layer) {
    if (!this.panel.spec.canResize) return element("div", {}, element("span"));
    const [fewer, more] = [
      button("−", () => this.#act("remove-unit", layer), `Fewer units in layer ${layer + 1}`),
      button("+", () => this.#act("add-unit", layer), `More units in layer ${layer + 1}`),
    ];
    [fewer.dataset.testid, more.dataset.testid] = ["remove-unit", "add-unit"];
    return element("div", {}, fewer, element("span"), more);
  }

  /** The height that the counters take over layers `pitch` apart. Where that is tight, they stand. */
  roomFor(pitch) {
    const { counts } = this;
    counts.dataset.tight = false;
    counts.dataset.tight = [...counts.children].some(({ offsetWidth }) => offsetWidth > pitch);
    return 8 + Math.max(24, counts.firstChild?.offsetHeight ?? 0);
  }

  place({ columns }) {
    [...this.counts.children].forEach((counter, layer) => {
      counter.style.left = `${columns[layer + 1].left + columns[layer + 1].width / 2}px`;
    });
  }

  #act(action, layer) {
    this.panel.player.act({ action, layer });
  }

  get #chosen() {
    const [layer, unit] = this.to.value.split(" ").map(Number);
    return { layer, unit, source: Number(this.from.value) };
  }

  #open({ layer, unit, source }) {
    const { panel } = this;
    const { sizes } = panel.lane;
    const units = (column, count) =>
      Array.from({ length: count }, (_, i) => [i, panel.unitName(column, i)]);
    const targets = sizes
      .slice(1)
      .flatMap((size, l) => units(l + 1, size).map(([i, name]) => [`${l} ${i}`, name]));
    setChoices(this.to, targets, `${layer} ${unit}`);
    setChoices(this.from, units(layer, sizes[layer] + 1), source);
    panel.player.command((playback) => playback.pause());
    this.#fill();
    if (document.activeElement === this.to) return;
    this.form.hidden = false;
    this.value.focus();
    this.value.select();
  }

  #fill() {
    this.value.value = Number(this.panel.weight(this.panel.row, this.#chosen).toPrecision(4));
  }

  #submit(event) {
    event.preventDefault();
    const { layer, unit, source } = this.#chosen;
    this.panel.player.actHere({
      action: "set-weight",
      edits: [[layer, unit, source, this.value.valueAsNumber]],
    });
    this.#close();
  }

  #close() {
    this.form.hidden = true;
    this.opener.focus({ preventScroll: true });
  }
}
