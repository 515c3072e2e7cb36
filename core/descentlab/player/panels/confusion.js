// Counts of actual against predicted classes.
import { tilted } from "../cuts.js";
import { FORMS } from "../format.js";
import { Layers, classScores, judge } from "../forward.js";
import { Plot } from "./plot.js";
import { unpack } from "../wire.js";

export class ConfusionPanel extends Plot {
  configure(spec) {
    super.configure(spec);
    this.node.dataset.testid = "field";
    this.layers = Layers.ofRows(this.lane.sizes, spec.rows);
    this.targets = unpack(spec.rows.targets);
  }

  paint(context, row) {
    const { palette, targets } = this;
    const { classes } = this.spec.rows;
    const { x, y } = this.scales();
    const scores = classScores(this.layers, this.lane, row, this.cut);
    const { best } = judge(tilted(scores, targets.length, this.cut), targets.length);
    this.counts = classes.map(() => new Uint32Array(classes.length));
    targets.forEach((actual, p) => this.counts[actual][best[p]]++);
    const wide = x(1) - x(0);
    const tall = y(1) - y(0);
    const size = Math.min(20, 0.5 * tall, 0.42 * wide);
    Object.assign(context, {
      font: palette.font(size / palette.scale),
      textAlign: "center",
      textBaseline: "middle",
    });
    this.counts.forEach((counts, actual) => {
      const total = counts.reduce((a, b) => a + b);
      counts.forEach((count, predicted) => {
        if (!count) return;
        context.globalAlpha = 0.14 + (0.55 * count) / total;
        context.fillStyle = actual === predicted ? palette.classColor(actual) : palette.muted;
        context.fillRect(x(predicted - 0.5) + 0.5, y(actual - 0.5) + 0.5, wide - 1, tall - 1);
        context.globalAlpha = 1;
        context.fillStyle = palette.text;
        if (size >= 7) context.fillText(count, x(predicted), y(actual));
      });
    });
    if (!this.spec.margins) return;
    const end = classes.length;
    context.fillStyle = palette.muted;
    context.fillRect(x(end - 0.5), y(-0.5), 1, y(end + 0.5) - y(-0.5));
    context.fillRect(x(-0.5), y(end - 0.5), x(end + 0.5) - x(-0.5), 1);
    const small = Math.min(15, 0.6 * tall, 0.36 * wide);
    Object.assign(context, { fillStyle: palette.text, font: palette.font(small / palette.scale) });
    for (let k = 0; k < end && small >= 7; k++) {
      const [ofColumn, ofRow] = this.#shares(k).map((share) => `${Math.round(100 * share)}%`);
      context.fillText(ofColumn, x(k), y(end));
      context.fillText(ofRow, x(end), y(k));
    }
  }

  /** A class's right answers as a share of its column, and of its row. */
  #shares(k) {
    const lines = [this.counts.map((counts) => counts[k]), this.counts[k]];
    return lines.map((line) => line[k] / line.reduce((a, b) => a + b) || 0);
  }

  hover() {
    const { atX, atY } = this.scales();
    const { classes } = this.spec.rows;
    const [actual, predicted] = [atY(this.pointer.y), atX(this.pointer.x)].map(Math.round);
    const count = this.counts[actual]?.[predicted];
    if (count === undefined) return null;
    const text = `${count} of ${classes[actual]}\ntaken for ${classes[predicted]}`;
    return actual === predicted ? `${text}\n${this.#measures(actual)}` : text;
  }

  #measures(k) {
    return this.#shares(k)
      .map((share, i) => `${this.spec.shares[i]} ${FORMS.percent(share)}`)
      .join(", ");
  }

  summary() {
    const right = this.counts.reduce((sum, counts, k) => sum + counts[k], 0);
    const classes = this.spec.margins ? this.spec.rows.classes : [];
    const each = classes.map((name, k) => ` ${name}: ${this.#measures(k)}.`);
    return `${right} of ${this.targets.length} rows are right.${each.join("")}`;
  }
}
