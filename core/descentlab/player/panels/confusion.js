// Counts of actual against predicted classes.
import { Layers, judge } from "../forward.js";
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
    const { best } = judge(this.layers.run(this.lane, row), targets.length);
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
  }

  hover() {
    const { atX, atY } = this.scales();
    const { classes } = this.spec.rows;
    const [actual, predicted] = [atY(this.pointer.y), atX(this.pointer.x)].map(Math.round);
    const count = this.counts[actual]?.[predicted];
    return count === undefined
      ? null
      : `${count} of ${classes[actual]}\ntaken for ${classes[predicted]}`;
  }

  summary() {
    return `${this.counts.reduce((right, counts, k) => right + counts[k], 0)} of ${this.targets.length} rows are right.`;
  }
}
