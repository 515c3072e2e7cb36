// A distribution for each layer, side by side: the units' values, and the gradient's size.
import { element, setText } from "../dom.js";
import { number } from "../format.js";
import { Layers } from "../forward.js";
import { Plot } from "./plot.js";

const BINS = 32;
const LOWEST_DECADE = -30;

/** Short enough to stand above a narrow column. */
function brief(value, digits) {
  if (!Number.isFinite(value) || value === 0) return number(value);
  const plain = value >= 0.01 && value < 100;
  return plain ? value.toPrecision(2) : value.toExponential(digits - 1).replace("+", "");
}

class LayersPanel extends Plot {
  figures = []; // the number above each column

  get names() {
    return this.spec.figure.layout.xaxis.ticktext;
  }

  /** Half the width of a column's marks, in pixels. */
  get half() {
    return Math.min((0.42 * this.box.width) / this.names.length, 70);
  }

  label(context, figures, reading) {
    if (reading || figures.length !== this.figures.length) this.figures = figures;
    const { x } = this.scales();
    const roomy = this.half > 22 * this.palette.scale;
    Object.assign(context, {
      font: this.palette.font(roomy ? 13 : 11),
      fillStyle: this.palette.text,
      textAlign: "center",
    });
    this.figures.forEach((value, i) => {
      context.fillText(brief(value, roomy ? 2 : 1), x(i), this.box.top - 6);
    });
  }

  hover() {
    const layer = Math.round(this.scales().atX(this.pointer.x));
    return this.contains(this.pointer) && layer in this.names ? this.#tell(layer, "\n") : null;
  }

  summary() {
    return this.names.map((_, layer) => this.#tell(layer, ", ")).join("; ");
  }

  #tell(layer, joint) {
    const facts = this.facts(layer).map(([name, value]) => `${name} ${number(value, 3)}`);
    return [`layer ${this.names[layer]}`, ...facts].join(joint);
  }
}

function spreadOf(values) {
  let [sum, squares, low, high] = [0, 0, Infinity, -Infinity];
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    sum += value;
    squares += value * value;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  const mean = sum / values.length;
  return { mean, low, high, spread: Math.sqrt(Math.max(0, squares / values.length - mean ** 2)) };
}

/** The mean over the units of each one's standard deviation. At 0 a layer ignores its input. */
function variationOf(values, rows) {
  let total = 0;
  for (let at = 0; at < values.length; at += rows) {
    total += spreadOf(values.subarray(at, at + rows)).spread;
  }
  return (total * rows) / values.length;
}

export class ActivationsPanel extends LayersPanel {
  #stretch = 1; // how many times the axis is as long as the figure's
  #spreads = [];

  configure(spec) {
    super.configure(spec);
    this.layers = Layers.ofRows(this.lane.sizes, spec.rows);
  }

  /** The axis doubles to hold nearly all values, and shrinks only well after, so as not to flicker. */
  #fit() {
    const [from, to] = this.spec.figure.layout.yaxis.range;
    const reaches = this.#spreads.map(({ mean, spread, low, high }) =>
      Math.min(Math.max(high, -low), Math.abs(mean) + 3 * spread),
    );
    const needed = (0.99 * Math.max(to, ...reaches.filter(Number.isFinite))) / to;
    if (needed > this.#stretch || needed < Math.max(1, this.#stretch / 3) - 0.005) {
      this.#stretch = 2 ** Math.ceil(Math.log2(needed));
    }
    const [low, high] = [from * this.#stretch, to * this.#stretch];
    const bin = (high - low) / BINS;
    this.setHome(1, [low - bin, high + bin]);
    return [low, bin];
  }

  paint(context, row, { reading }) {
    this.layers.run(this.lane, row);
    const hidden = this.layers.values.slice(1, -1);
    this.#spreads = hidden.map(spreadOf);
    const [low, bin] = this.#fit();
    const { x, y } = this.scales();
    const figures = hidden.map((values) => variationOf(values, this.layers.count));
    this.label(context, figures, reading);
    this.clip(context);
    context.fillStyle = this.palette.muted;
    context.beginPath();
    hidden.forEach((values, layer) => {
      const counts = new Uint32Array(BINS + 1); // the first and last are centred on the ends
      for (let i = 0; i < values.length; i++) {
        const at = Math.round((values[i] - low) / bin);
        if (at >= 0 && at <= BINS) counts[at]++;
      }
      // A spike, such as ReLU's at 0, would leave the rest too thin to see.
      const [first, second] = Array.from(counts).sort((a, b) => b - a);
      const full = Math.min(first, 3 * second || first);
      const half = this.half;
      counts.forEach((count, at) => {
        if (!count) return;
        const wide = Math.max(0.5, half * Math.min(1, count / full));
        const [top, bottom] = [y(low + (at + 0.5) * bin), y(low + (at - 0.5) * bin)];
        context.rect(x(layer) - wide, top, 2 * wide, bottom - top);
      });
    });
    context.fill();
  }

  facts(layer) {
    const { mean, low, high } = this.#spreads[layer];
    const varies = { "a unit's standard deviation": this.figures[layer] };
    return Object.entries({ mean, lowest: low, highest: high, ...varies });
  }
}

export class GradientsPanel extends LayersPanel {
  log = true;
  #ratio = element("span", { class: "dl-value" });
  #boxes = [];

  configure(spec) {
    super.configure(spec);
    const name = element("span", { class: "dl-name" }, spec.ratio);
    this.readout.replaceChildren(element("div", {}, name, this.#ratio));
  }

  /** A busy server measures the gradients of only some frames, and the next of those stands in. */
  #measured(row, tick) {
    const { reel } = this.player;
    const has = (numbers) => !Number.isNaN(numbers[this.lane.columns.gradients]);
    if (has(row)) return row;
    return reel.frames.find((frame) => frame.tick >= tick && has(frame.rows[0]))?.rows[0] ?? row;
  }

  /** Widens the axis by whole decades, until it holds every box. */
  #fit() {
    const ends = this.#boxes.flatMap((box) => [...box.subarray(1, 4)].map(Math.log10));
    const known = ends.filter(Number.isFinite);
    const low = Math.max(LOWEST_DECADE, Math.floor(Math.min(this.home[1][0], ...known)));
    this.setHome(1, [low, Math.ceil(Math.max(this.home[1][1], ...known))]);
  }

  paint(context, row, { frame, reading }) {
    const { palette, half } = this;
    const [first, each] = [this.lane.columns.gradients, this.spec.quantiles.length];
    const sizes = this.#measured(row, frame.tick).subarray(first);
    this.#boxes = this.names.map((_, i) => sizes.subarray(i * each, (i + 1) * each));
    this.#fit();
    const medians = this.#boxes.map((box) => box[2]);
    if (reading) setText(this.#ratio, number(medians[0] / medians.at(-1), 3));
    this.label(context, medians, reading);

    const { x, y } = this.scales();
    const floor = this.box.top + this.box.height - 2; // where a gradient of 0 lies
    const boxes = this.#boxes.map((box) => Array.from(box, (size) => Math.min(y(size), floor)));
    const wide = Math.min(0.7 * half, 30);
    this.clip(context);
    Object.assign(context, { strokeStyle: palette.muted, lineWidth: 1.5 });
    context.beginPath();
    boxes.forEach((box, layer) => context.lineTo(x(layer), box[2]));
    context.stroke();
    boxes.forEach(([least, lower, median, upper, most], layer) => {
      context.fillStyle = palette.muted;
      context.fillRect(x(layer) - 1, most, 2, least - most);
      context.fillRect(x(layer) - wide, upper, 2 * wide, lower - upper);
      context.fillStyle = palette.text;
      context.fillRect(x(layer) - wide, median - 1, 2 * wide, 2);
    });
  }

  facts(layer) {
    return this.spec.quantiles.map((share, i) => [`${share} are at most`, this.#boxes[layer][i]]);
  }
}
