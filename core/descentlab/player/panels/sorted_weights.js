// One logit's weights as named bars, sorted, in the colour of the class that each speaks for.
import { setText } from "../dom.js";
import { number } from "../format.js";
import { Panel } from "./panel.js";

const LINE = [13, 34]; // the least and the most height of a bar's line, in pixels

export class SortedWeightsPanel extends Panel {
  showsModel = true;

  configure(spec) {
    super.configure(spec);
    this.cells = this.layOutReadout(spec.readout);
  }

  read(row) {
    this.spec.readout.forEach(({ column }, i) => setText(this.cells[i], number(row[column], 3)));
  }

  paint(context, row) {
    const { spec, palette, width } = this;
    const bars = row.subarray(this.lane.columns.bars);
    this.top = 20 * palette.scale;
    const room = Math.max(2, Math.floor((this.height - this.top) / (LINE[0] * palette.scale)));
    const all = [...spec.labels.keys()].sort((a, b) => Math.abs(bars[b]) - Math.abs(bars[a]));
    const hidden = all.length > room ? all.length - room + 1 : 0;
    this.order = all.slice(0, all.length - hidden).sort((a, b) => bars[b] - bars[a]);
    const lines = Math.min(all.length, room);
    this.line = Math.min(LINE[1] * palette.scale, (this.height - this.top) / lines);

    const size = Math.min(14, this.line / palette.scale - 1.5);
    Object.assign(context, { font: palette.font(size), textBaseline: "middle" });
    const widest = Math.max(...this.order.map((i) => context.measureText(spec.labels[i]).width));
    const left = Math.min(widest, 0.45 * width) + 8;
    const right = width - 4 * size * palette.scale;
    const ends = [...this.order.map((i) => bars[i]), ...(spec.truth ?? [])];
    const reach = Math.max(0.1, ...ends.map(Math.abs));
    const x = (value) => (left + right) / 2 + ((right - left - 12) / 2) * (value / reach);

    this.order.forEach((i, place) => {
      const y = this.top + (place + 0.5) * this.line;
      const { positive } = this.cut;
      context.fillStyle = palette.classColor(bars[i] > 0 ? positive : 1 - positive);
      context.fillRect(x(0), y - 0.36 * this.line, x(bars[i]) - x(0), 0.72 * this.line);
      Object.assign(context, { fillStyle: palette.text, strokeStyle: palette.text, lineWidth: 2 });
      context.textAlign = "right";
      context.fillText(spec.labels[i], left - 8, y, left - 8);
      context.fillText(number(bars[i], 3), width - 2, y);
      if (spec.truth) context.stroke(new Path2D(`M${x(spec.truth[i])} ${y - 6}l6 6l-6 6l-6-6z`));
    });
    const bottom = this.top + this.order.length * this.line;
    context.textAlign = "center";
    if (hidden) context.fillText(`and ${hidden} nearer to 0`, x(0), bottom + this.line / 2);
    context.font = palette.font(13);
    spec.sides.forEach((text, k) => {
      context.textAlign = k ? "left" : "right";
      context.fillText(text, x(0) + (k ? 6 : -6), this.top / 2, (width - left) / 2);
    });
    context.fillStyle = palette.muted;
    context.fillRect(x(0) - 0.5, 2, 1, bottom - 2);
  }

  #describe(row, i, joint) {
    const { labels, unit, truth } = this.spec;
    const learned = `${unit} ${number(row[this.lane.columns.weights + i], 5)}`;
    return [labels[i], learned, ...(truth ? [`true ${number(truth[i], 5)}`] : [])].join(joint);
  }

  hover(context, row) {
    const i = this.order[Math.floor((this.pointer.y - this.top) / this.line)];
    return i === undefined ? null : this.#describe(row, i, "\n");
  }

  summary(row) {
    return this.order.map((i) => this.#describe(row, i, ", ")).join("; ");
  }
}
