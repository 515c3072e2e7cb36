// Rows as moving points: predicted against actual, and in the last hidden layer.
import { FORMS } from "../format.js";
import { Layers } from "../forward.js";
import { Markers, SYMBOLS } from "./marker.js";
import { Plot } from "./plot.js";
import { unpack } from "../wire.js";

class RowsPlot extends Plot {
  #markers = new Markers(this);

  configure(spec) {
    super.configure(spec);
    this.layers = Layers.ofRows(this.lane.sizes, spec.rows);
    this.targets = unpack(spec.rows.targets);
  }

  /** `look(p)` is a row's [colour, shape]. Training rows are filled and test rows hollow. */
  mark(context, xs, ys, look) {
    const markers = this.#markers;
    const { x, y } = this.scales();
    const stamps = {};
    markers.clear();
    xs.forEach((across, p) => {
      const [color, shape = 0] = look(p);
      const paint = p < this.spec.rows.trainRows ? "fill" : "stroke";
      const stamp = ((stamps[color] ??= {})[paint + shape] ??= markers.stamp({
        symbol: SYMBOLS[shape % SYMBOLS.length],
        radius: xs.length > 800 ? 2.4 : 3.6,
        lineWidth: 1.4,
        alpha: 0.85,
        [paint]: color,
      }));
      markers.put(stamp, x(across), y(ys[p]));
    });
    markers.draw(context);
  }
}

export class PredictedPanel extends RowsPlot {
  showsModel = true;

  paint(context, row) {
    const [scale, offset] = this.spec.output;
    const { muted, test } = this.palette;
    this.node.dataset.testid ??= "field";
    const outputs = Float64Array.from(this.layers.run(this.lane, row), (o) => o * scale + offset);
    const look = (p) => [p < this.spec.rows.trainRows ? muted : test];
    this.mark(context, this.targets, outputs, look);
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
    const [middle, reach] = this.spec.values ?? [];
    const byValue = (target) => {
      if (Math.abs(target - middle) < reach / 4) return palette.muted;
      return target < middle ? palette.negative : palette.positive;
    };
    const look = (target) =>
      this.spec.values ? [byValue(target)] : [palette.classColor(target), target];
    this.mark(context, ...places, (p) => look(targets[p]));
  }

  summary() {
    return `${this.targets.length} rows, placed by the values of ${this.lane.sizes.at(-2)} units.`;
  }
}
