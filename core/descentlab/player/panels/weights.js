// Learned weights as bars, under Plotly's marks for the truth and the closed form.
import { element, setText } from "../dom.js";
import { number } from "../format.js";
import { Plot } from "./plot.js";

export class WeightsPanel extends Plot {
  configure(spec) {
    super.configure(spec);
    this.cells = spec.readout.map(() => element("span", { class: "dl-value" }));
    const entry = ({ name }, i) =>
      element("div", {}, element("span", { class: "dl-name" }, name), this.cells[i]);
    this.readout.replaceChildren(...spec.readout.map(entry));
  }

  paint(context, row, { reading }) {
    const { spec, palette } = this;
    const { bars, weights } = this.lane.columns;
    const count = spec.labels.length;
    const heights = row.subarray(bars, bars + count);
    this.include(1, Math.min(...heights), Math.max(...heights));
    const { x, y } = this.scales();
    const slot = x(1) - x(0);
    const wide = Math.max(1, Math.min(0.62 * slot, 44));
    const [truth] = Object.values(spec.known);
    const line = 15 * palette.scale;
    this.clip(context);
    Object.assign(context, { font: palette.font(13), textAlign: "center", textBaseline: "middle" });
    heights.forEach((height, i) => {
      context.fillStyle = palette.classColor(Math.floor(i / spec.perClass));
      context.fillRect(x(i) - wide / 2, y(0), wide, y(height) - y(0));
      if (slot < 64 * palette.scale) return;
      // The numbers stand on the empty side of the zero line, where they hold still.
      const side = truth && Math.abs(height) < 2 * Math.abs(truth[i]) ? truth[i] : height;
      const away = side < 0 ? -line * (truth ? 1.9 : 0.9) : line * 0.9;
      context.fillStyle = palette.text;
      context.fillText(number(row[weights + i], 5), x(i), y(0) + away, slot);
      if (truth) {
        context.fillText(
          `off ${number(Math.abs(row[weights + i] - truth[i]), 3)}`,
          x(i),
          y(0) + away + line,
          slot,
        );
      }
    });
    if (reading) {
      spec.readout.forEach(({ column }, i) => setText(this.cells[i], number(row[column])));
    }
  }

  #describe(row, i, joint) {
    const known = Object.entries(this.spec.known).map(
      ([name, values]) => `${name} ${number(values[i], 5)}`,
    );
    return [
      this.spec.labels[i],
      `learned ${number(row[this.lane.columns.weights + i], 5)}`,
      ...known,
    ].join(joint);
  }

  hover(context, row) {
    const index = Math.round(this.scales().atX(this.pointer.x));
    return this.contains(this.pointer) && index in this.spec.labels
      ? this.#describe(row, index, "\n")
      : null;
  }

  summary(row) {
    return this.spec.labels
      .slice(0, 12)
      .map((_, i) => this.#describe(row, i, ", "))
      .join("; ");
  }
}
