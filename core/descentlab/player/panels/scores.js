// The two classes' scores as histograms, one above the other, with a cut to drag through them.
import { element, setAttribute, setText } from "../dom.js";
import { FORMS, whole } from "../format.js";
import { Plot } from "./plot.js";
import { ratio, weighed } from "../ranking.js";

const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 };
const ENDS = { Home: -Infinity, End: Infinity };
const TALLEST = 0.7; // of a half's height, which leaves room for the counts

export class ScoresPanel extends Plot {
  #costs = [];
  #cheapest = element("button", { type: "button", onclick: () => this.#set(this.#best) });
  #cost = element("span", { class: "dl-value" });
  #footer = element("div", { class: "dl-costs" });
  #best = 0.5;
  #handle = element("div", {
    class: "dl-cut",
    role: "slider",
    tabindex: 0,
    "data-testid": "cut",
    "aria-label": "Cut",
    "aria-valuemin": 0,
    "aria-valuemax": 1,
    onpointerdown: (event) => this.#press(event),
    onpointermove: (event) => this.player.cuts.dragging && this.#follow(event),
    onpointerup: () => this.#release(this.cut.threshold),
    onpointercancel: () => this.#release(this.#before), // the finger was scrolling the page
    onkeydown: (event) => this.#key(event),
  });
  #before = 0.5;

  configure(spec) {
    const first = !this.spec;
    super.configure(spec);
    const { connection } = this.player;
    this.#handle.hidden = this.#cheapest.disabled = !spec.movable;
    if (first) this.#build(spec);
    if (!first && (!connection || connection.awaits(({ kind }) => kind === "view"))) return;
    spec.costs.forEach(({ value }, i) => {
      if (this.#costs[i].valueAsNumber !== value) this.#costs[i].value = value;
    });
  }

  #build({ ratios, costs, mostCost }) {
    const named = (name, cell) => [element("span", { class: "dl-name" }, name), cell];
    this.cells = Object.keys(ratios).map((name) =>
      element("span", { class: "dl-value", "data-measure": name }),
    );
    this.readout.replaceChildren(
      ...Object.keys(ratios).map((name, i) => element("div", {}, ...named(name, this.cells[i]))),
    );
    this.#costs = costs.map(({ option }, i) => {
      const input = element("input", { type: "number", min: 0, max: mostCost, step: "any" });
      Object.assign(input, { name: option, required: true, oninput: () => this.redraw() });
      input.onchange = () => {
        if (input.reportValidity()) this.player.setOptions({ [option]: input.valueAsNumber });
        else input.value = this.spec.costs[i].value;
      };
      return input;
    });
    this.#footer.append(
      ...costs.map(({ label }, i) => element("label", {}, label, this.#costs[i])),
      element("div", {}, ...named("Total", this.#cost)),
      this.#cheapest,
    );
    this.body.append(this.#handle);
    this.body.after(this.#footer);
  }

  #press(event) {
    if (event.button) return;
    this.#handle.setPointerCapture(event.pointerId);
    this.#before = this.cut.threshold;
    this.player.cuts.dragging = true;
    this.#follow(event);
  }

  #follow(event) {
    const stop = this.spec.stops[this.#nearest(this.scales().atX(this.placeOf(event).x))];
    if (stop !== this.cut.threshold) this.player.cuts.move(stop);
  }

  #release(threshold) {
    if (!this.player.cuts.dragging) return;
    this.player.cuts.dragging = false;
    this.#set(threshold);
  }

  #key(event) {
    const { stops } = this.spec;
    const by = KEYS[event.key] ?? ENDS[event.key];
    if (!by) return;
    event.preventDefault();
    const index = this.#nearest(this.cut.threshold) + by;
    this.#set(stops[Math.max(0, Math.min(stops.length - 1, index))]);
  }

  #nearest(value) {
    const gaps = this.spec.stops.map((stop) => Math.abs(stop - value));
    return gaps.indexOf(Math.min(...gaps));
  }

  #set(threshold) {
    const { cuts, connection } = this.player;
    cuts.move(threshold);
    if (connection) this.player.act({ action: "set-threshold", point: [threshold] });
  }

  /** What each count costs. A box that holds no usable number keeps its last one. */
  get #weights() {
    const weights = [0, 0, 0, 0];
    this.spec.costs.forEach(({ count, value }, i) => {
      weights[count] = this.#costs[i].validity.valid ? this.#costs[i].valueAsNumber : value;
    });
    return weights;
  }

  read(row) {
    const { threshold } = this.cut;
    const ranking = this.player.cuts.ranking(this.laneIndex, row);
    const counts = ranking.countsAt(threshold);
    Object.values(this.spec.ratios).forEach((parts, i) =>
      setText(this.cells[i], FORMS.percent(ratio(counts, parts))),
    );
    const cheapest = ranking.cheapest(this.spec.stops, this.#weights);
    this.#best = cheapest.threshold;
    setText(this.#cost, whole(weighed(counts, this.#weights)));
    setText(this.#cheapest, `▲ Cheapest: ${whole(cheapest.cost)}, at ${this.#best.toFixed(2)}`);
    setAttribute(this.#handle, "aria-valuenow", threshold);
  }

  paint(context, row) {
    const { spec, palette, cut, box } = this;
    const { x, y } = this.scales();
    const ranking = this.player.cuts.ranking(this.laneIndex, row);
    this.counts = ranking.countsAt(cut.threshold);
    this.bins = ranking.bins(spec.bins);
    const at = x(cut.threshold);
    // The positive class stands above the line. Each class's wrong side of the cut is shaded.
    Object.assign(context, { fillStyle: palette.muted, globalAlpha: 0.16 });
    context.fillRect(x(0), y(1), at - x(0), box.height / 2);
    context.fillRect(at, y(0), x(1) - at, box.height / 2);
    context.globalAlpha = 1;
    [-1, 1].forEach((direction, k) => {
      context.fillStyle = palette.classColor(k ? cut.positive : 1 - cut.positive);
      const fullest = Math.max(1, ...this.bins.map(({ rows }) => rows[k]));
      this.bins.forEach(({ rows }, i) => {
        const height = y(direction * TALLEST * Math.sqrt(rows[k] / fullest)) - y(0);
        context.fillRect(x(i / spec.bins) + 0.5, y(0), box.width / spec.bins - 1, height);
      });
    });
    context.fillStyle = palette.muted;
    context.fillRect(x(0), y(0) - 0.5, box.width, 1);
    context.fillStyle = palette.text;
    context.fillRect(at - 1, y(TALLEST + 0.04), 2, (TALLEST + 0.04) * box.height);
    context.globalAlpha = 0.25; // faint where it crosses the counts
    context.fillRect(at - 1, y(1), 2, box.height);
    context.globalAlpha = 1;
    context.beginPath();
    context.arc(at, y(0), spec.movable ? 7 : 0, 0, 2 * Math.PI);
    context.fill();
    const cheap = x(ranking.cheapest(spec.stops, this.#weights).threshold);
    context.fill(new Path2D(`M${cheap} ${y(-1) - 5}l6 10h-12z`));
    this.#label(context, at);
  }

  #label(context, at) {
    const { spec, palette, box, counts } = this;
    Object.assign(context, { font: palette.font(13, 600), textAlign: "center" });
    const text = `threshold ${this.cut.threshold}`;
    const half = context.measureText(text).width / 2;
    context.fillText(text, Math.max(half, Math.min(at, this.width - half)), box.top - 6);
    Object.assign(context, { font: palette.font(13), textBaseline: "middle" });
    const inset = 11 * palette.scale;
    counts.forEach((count, i) => {
      const [right, above] = [i % 2, i > 1];
      const name = right || box.width < 400 * palette.scale ? "" : `${spec.classes[i >> 1]} · `;
      context.textAlign = right ? "right" : "left";
      context.fillText(
        `${name}${spec.counts[i]}: ${whole(count)}`,
        right ? box.left + box.width - 5 : box.left + 5,
        above ? box.top + inset : box.top + box.height - inset - 2,
      );
    });
  }

  hover() {
    if (!this.contains(this.pointer) || this.player.cuts.dragging) return null;
    const { bins, classes } = this.spec;
    const i = Math.min(bins - 1, Math.floor(this.scales().atX(this.pointer.x) * bins));
    const lines = [1, 0].map((k) => `${classes[k]}: ${whole(this.bins[i].rows[k])}`);
    return [`${(i / bins).toFixed(2)} to ${((i + 1) / bins).toFixed(2)}`, ...lines].join("\n");
  }

  summary() {
    const counts = this.counts.map((count, i) => `${this.spec.counts[i]} ${count}`);
    return `threshold ${this.cut.threshold}; ${counts.join(", ")}.`;
  }

  destroy() {
    this.player.cuts.dragging = false;
    super.destroy();
  }
}
