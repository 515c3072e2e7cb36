// Curves of two classes: one ratio of counts against another as the cut moves, and calibration.
import { FORMS } from "../format.js";
import { Plot } from "./plot.js";
import { area, ratio, weighed } from "../ranking.js";

class UnitPlot extends Plot {
  line(context, points, stepped) {
    const { x, y } = this.scales();
    context.beginPath();
    points.forEach(([across, up], i) => {
      if (stepped && i) context.lineTo(x(points[i - 1][0]), y(up));
      context.lineTo(x(across), y(up));
    });
    const color = this.palette.classColor(this.cut.positive);
    Object.assign(context, { strokeStyle: color, fillStyle: color, lineWidth: 2.5 });
    context.stroke();
  }

  dot(context, [across, up], radius) {
    const { x, y } = this.scales();
    context.beginPath();
    context.arc(x(across), y(up), radius, 0, 2 * Math.PI);
    context.fill();
  }
}

export class TradeoffPanel extends UnitPlot {
  paint(context, row) {
    const { spec, palette, box } = this;
    const ranking = this.player.cuts.ranking(this.laneIndex, row);
    const ratios = Object.values(spec.ratios);
    const defined = (counts) => ratios.every(([, below]) => weighed(counts, below));
    const place = (counts) => ratios.map((parts) => ratio(counts, parts));
    const points = ranking.sweep().filter(defined).map(place);
    this.point = place(ranking.countsAt(this.cut.threshold));
    this.area = spec.area && `${spec.area} ${FORMS.fixed(points.length ? area(points) : NaN)}`;
    this.clip(context);
    // A step reaches back to the one before it, and the first to the axis.
    const start = spec.stepped && points.length ? [[0, points[0][1]]] : [];
    this.line(context, [...start, ...points], spec.stepped);
    context.fillStyle = palette.text;
    this.dot(context, this.point, 5);
    if (!this.area) return;
    Object.assign(context, { font: palette.font(14, 600), textAlign: "right" });
    context.fillText(this.area, box.left + box.width - 6, box.top + box.height - 8);
  }

  summary() {
    const names = Object.keys(this.spec.ratios);
    const parts = names.map((name, i) => `${name} ${FORMS.percent(this.point[i])}`);
    return [...parts, this.area].filter(Boolean).join(", ");
  }
}

export class CalibrationPanel extends UnitPlot {
  paint(context, row) {
    const bins = this.player.cuts.ranking(this.laneIndex, row).bins(this.spec.bins);
    this.points = bins.flatMap(({ rows: [negative, positive], sum }) => {
      const rows = negative + positive;
      return rows ? [[sum / rows, positive / rows, rows]] : [];
    });
    const fullest = Math.max(...this.points.map((point) => point[2]));
    this.clip(context);
    context.globalAlpha = 0.4;
    this.line(context, this.points);
    context.globalAlpha = 1;
    for (const point of this.points) {
      this.dot(context, point, 2 + 5 * Math.sqrt(point[2] / fullest));
    }
  }

  #describe(point, joint) {
    const shares = this.spec.axes.map((name, i) => `${name} ${FORMS.percent(point[i])}`);
    return [`rows ${point[2]}`, ...shares].join(joint);
  }

  hover() {
    if (!this.contains(this.pointer)) return null;
    const gap = ([across]) => Math.abs(across - this.scales().atX(this.pointer.x));
    return this.#describe(
      this.points.reduce((a, b) => (gap(b) < gap(a) ? b : a)),
      "\n",
    );
  }

  summary() {
    return this.points.map((point) => this.#describe(point, ", ")).join("; ");
  }
}
