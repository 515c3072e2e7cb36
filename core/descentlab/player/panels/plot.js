// A panel whose canvas lies under Plotly's axes. Python builds the figure; zooming moves both.
import { element } from "../dom.js";
import { DRAG_MODE, turnToPlot } from "../plotting.js";
import { Panel } from "./panel.js";

const AXES = ["xaxis", "yaxis"];
const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false };

/** Plotly's settings for a log axis over a range in decades, with room for so many labels. */
function logAxis([low, high], room) {
  const decades = high - low;
  const plain = low >= -3 && high < 5; // numbers short enough to write out
  const axis = { type: "log", minorloglabels: "complete", tickformat: plain ? "~g" : undefined };
  if (decades < 1) return axis;
  const between = decades <= 1 || (plain && decades <= 2 && room > 2 * decades);
  return { ...axis, dtick: between ? "D2" : Math.ceil(decades / Math.max(2, room)) };
}

export class Plot extends Panel {
  home = []; // each axis's range when it is not zoomed; in decades on a log axis
  zoom = [null, null];
  log = false;
  #queued = false;

  constructor(...parts) {
    super(...parts);
    this.chart = element("div", { class: "dl-chart", "aria-hidden": "true" });
    this.canvas.after(this.chart);
  }

  get ranges() {
    return this.home.map((range, axis) => this.zoom[axis] ?? range);
  }

  /** Where the axes are, in pixels. */
  get box() {
    const { l, r, t, b } = this.#margin;
    return {
      left: l,
      top: t,
      width: Math.max(1, this.width - l - r),
      height: Math.max(1, this.height - t - b),
    };
  }

  get #margin() {
    const { margin, xaxis, yaxis } = this.spec.figure.layout;
    const [l, r, t, b] = [..."lrtb"].map((side) => Math.round(margin[side] * this.palette.scale));
    if (!this.spec.toScale) return { l, r, t, b, autoexpand: false };
    // Both axes get the same pixels a unit, so that a circle is round.
    const shape = (xaxis.range[1] - xaxis.range[0]) / (yaxis.range[1] - yaxis.range[0]);
    const [width, height] = [this.width - l - r, this.height - t - b];
    const beside = Math.round(Math.max(0, width - height * shape) / 2);
    const below = Math.round(Math.max(0, height - width / shape));
    return { l: l + beside, r: r + beside, t, b: b + below, autoexpand: false };
  }

  configure(spec) {
    const given = (figure) => JSON.stringify(AXES.map((axis) => figure?.layout[axis].range));
    if (given(spec.figure) !== given(this.spec?.figure)) this.zoom = [null, null];
    super.configure(spec);
    this.home = AXES.map((axis) => spec.figure.layout[axis].range);
    this.replot();
  }

  resized() {
    this.replot();
  }

  setHome(axis, range) {
    if (String(range) === String(this.home[axis])) return;
    this.home[axis] = range;
    this.replot();
  }

  /** Widens an axis, with room to spare, once marks leave it. */
  include(axis, low, high) {
    const [from, to] = this.home[axis];
    if (!Number.isFinite(high - low) || (low >= from && high <= to)) return;
    const spare = 0.3 * (Math.max(high, to) - Math.min(low, from));
    this.setHome(axis, [low < from ? low - spare : from, high > to ? high + spare : to]);
  }

  /** Functions between values and pixels. */
  scales() {
    const { left, top, width, height } = this.box;
    const [[x0, x1], [y0, y1]] = this.ranges;
    const clamp = (pixel) => Math.max(-1e5, Math.min(1e5, pixel));
    const lift = this.log ? (value) => Math.log10(Math.max(value, 1e-40)) : (value) => value;
    return {
      x: (value) => clamp(left + ((value - x0) / (x1 - x0)) * width),
      y: (value) => clamp(top + ((y1 - lift(value)) / (y1 - y0)) * height),
      atX: (pixel) => x0 + ((pixel - left) / width) * (x1 - x0),
      atY: (pixel) => y1 - ((pixel - top) / height) * (y1 - y0),
    };
  }

  contains({ x, y }) {
    const { left, top, width, height } = this.box;
    return x >= left && x <= left + width && y >= top && y <= top + height;
  }

  clip(context) {
    const { left, top, width, height } = this.box;
    context.beginPath();
    context.rect(left, top, width, height);
    context.clip();
  }

  /** Plotly draws after the frame that is under way, and only if something has changed. */
  async replot() {
    if (this.#queued || this.spec.noAxes) return;
    this.#queued = true;
    this.library = await this.player.plotly();
    await turnToPlot();
    this.#queued = false;
    const { palette, width, height, ranges, log, spec } = this;
    if (!palette) return;
    const state = JSON.stringify([width, height, ranges, log, palette.text, palette.scale]);
    const figure =
      spec.figure === this.plotted?.figure ? this.plotted.text : JSON.stringify(spec.figure);
    if (
      Math.min(this.box.width, this.box.height) <= 1 || // the margins leave no room
      !this.node.isConnected ||
      (state === this.plotted?.state && figure === this.plotted.text)
    ) {
      return;
    }
    const first = !this.plotted;
    this.plotted = { state, figure: spec.figure, text: figure };
    const { data, layout } = JSON.parse(
      figure.replaceAll(palette.ink, palette.text).replaceAll(palette.blank, palette.paper),
    );
    Object.assign(layout, {
      width,
      height,
      margin: this.#margin,
      dragmode: DRAG_MODE,
    });
    Object.assign(layout.font, {
      family: palette.fontFamily,
      size: layout.font.size * palette.scale,
    });
    AXES.forEach((axis, i) =>
      Object.assign(layout[axis], { range: [...ranges[i]], autorange: false }),
    );
    const { tickangle, tickvals, ticktext } = layout.xaxis;
    if (tickangle) {
      // Slanted labels must not touch each other.
      const room = (this.box.width / tickvals.length) * Math.sin((-tickangle * Math.PI) / 180);
      layout.xaxis.tickfont = { size: Math.max(9, Math.min(layout.font.size, room)) };
    } else if (tickangle === 0 && ticktext) {
      // Nor must level ones. A letter is about 0.6 of the font's size wide.
      const letters = ticktext.slice(1).map((text, i) => (text.length + ticktext[i].length) / 2);
      const room = this.box.width / ticktext.length / (0.6 * Math.max(1, ...letters));
      layout.xaxis.tickfont = { size: Math.max(9, Math.min(layout.font.size, room)) };
    }
    if (log) {
      Object.assign(layout.yaxis, logAxis(ranges[1], this.box.height / (30 * palette.scale)));
    }
    this.library.react(this.chart, data, layout, CONFIG);
    if (!first) return;
    this.#listen();
    this.redraw();
  }

  /** A frame stands in for the axes until Plotly has drawn them. */
  overlay(context) {
    if (this.plotted) return;
    const { left, top, width, height } = this.box;
    Object.assign(context, { strokeStyle: `${this.palette.muted}80`, lineWidth: 1 });
    context.strokeRect(left, top, width, height);
  }

  #listen() {
    const zoomed = (change) => {
      AXES.forEach((axis, i) => {
        const ends = [0, 1].map((end) => change[`${axis}.range[${end}]`]);
        if (ends.some((end) => end !== undefined)) {
          this.zoom[i] = ends.map((end, k) => end ?? this.ranges[i][k]);
        }
      });
      this.redraw();
    };
    this.chart.on("plotly_relayouting", zoomed);
    this.chart.on("plotly_relayout", (change) => {
      zoomed(change);
      this.replot();
    });
    this.chart.on("plotly_doubleclick", () => {
      this.zoom = [null, null];
      this.replot();
      this.redraw();
    });
  }

  destroy() {
    super.destroy();
    if (this.plotted) this.library.purge(this.chart);
  }
}
