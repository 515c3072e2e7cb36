// Rows as moving points: predicted against actual, and in the last hidden layer.
import { FORMS } from "../format.js";
import { Layers } from "../forward.js";
import { SYMBOLS, Stamps } from "./marker.js";
import { Plot } from "./plot.js";
import { unpack } from "../wire.js";

class RowsPlot extends Plot {
  configure(spec) {
    super.configure(spec);
    this.layers = Layers.ofRows(this.lane.sizes, spec.rows);
    this.targets = unpack(spec.rows.targets);
    this.stamps = new Stamps(this.density);
  }

  resized() {
    super.resized();
    this.stamps = new Stamps(this.density);
  }

  /** Training rows are filled and test rows hollow. */
  mark(context, x, y, p, color, shape = 0) {
    const hollow = p >= this.spec.rows.trainRows;
    this.stamps.put(context, x, y, color + shape + hollow, () => ({
      symbol: SYMBOLS[shape % SYMBOLS.length],
      radius: this.targets.length > 800 ? 2.4 : 3.6,
      lineWidth: 1.4,
      alpha: 0.85,
      [hollow ? "stroke" : "fill"]: color,
    }));
  }
}

export class PredictedPanel extends RowsPlot {
  paint(context, row) {
    const { x, y } = this.scales();
    const [scale, offset] = this.spec.output;
    const { muted, test } = this.palette;
    this.node.dataset.testid ??= "field";
    this.clip(context);
    this.layers.run(this.lane, row).forEach((output, p) => {
      this.mark(
        context,
        x(this.targets[p]),
        y(output * scale + offset),
        p,
        p < this.spec.rows.trainRows ? muted : test,
      );
    });
  }

  summary(row) {
    return `R² on the training rows is ${FORMS.fixed(row[this.lane.columns.train_score])}.`;
  }
}

export class HiddenPanel extends RowsPlot {
  paint(context, row) {
    const { layers, lane, palette, targets } = this;
    const { count } = layers;
    const units = lane.sizes.at(-2);
    layers.run(lane, row);
    const hidden = layers.values.at(-2);
    const places = [0, 1].map((axis) => {
      const along = new Float32Array(count);
      for (let unit = 0; unit < units; unit++) {
        const weight = row[lane.columns.projection + axis * units + unit];
        for (let p = 0; p < count; p++) along[p] += weight * hidden[unit * count + p];
      }
      this.include(axis, Math.min(...along), Math.max(...along));
      return along;
    });
    const { x, y } = this.scales();
    const [middle, reach] = this.spec.values ?? [];
    const byValue = (target) => {
      if (Math.abs(target - middle) < reach / 4) return palette.muted;
      return target < middle ? palette.negative : palette.positive;
    };
    this.clip(context);
    targets.forEach((target, p) => {
      const look = this.spec.values ? [byValue(target)] : [palette.classColor(target), target];
      this.mark(context, x(places[0][p]), y(places[1][p]), p, ...look);
    });
  }

  summary() {
    return `${this.targets.length} rows, placed by the values of ${this.lane.sizes.at(-2)} units.`;
  }
}
