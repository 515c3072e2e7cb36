// The data's points in a plot. Plotly would take several frames to draw them after each change.
import { number } from "../format.js";
import { unpack } from "../wire.js";
import { Markers } from "./marker.js";

const REACH = 8; // pixels within which the pointer finds a point
const SHADES = 16; // of a fill that stands for a value, on each side of the middle

export class Points {
  #traces = null;
  #state = "";

  constructor(plot) {
    this.plot = plot;
    this.markers = new Markers(plot);
  }

  /** `traces` are in Plotly's form. */
  configure(traces) {
    if (traces === this.#traces) return;
    [this.#traces, this.#state] = [traces, ""];
    this.groups = traces.map(({ x, y, marker, meta }) => ({
      xs: unpack(x),
      ys: unpack(y),
      values: marker.color.bdata && unpack(marker.color),
      marker,
      name: meta,
    }));
  }

  draw(context) {
    const { width, height, box, ranges, palette, density } = this.plot;
    const state = JSON.stringify([width, height, box, density, ranges, palette.text]);
    if (state !== this.#state) this.#place();
    this.#state = state;
    this.markers.draw(context);
  }

  #place() {
    const { markers } = this;
    const { x, y } = this.plot.scales();
    markers.clear();
    for (const { xs, ys, values, marker } of this.groups) {
      const stamps = {};
      xs.forEach((across, i) => {
        const place = values ? (values[i] - marker.cmin) / (marker.cmax - marker.cmin) : 0.5;
        const shade = Math.round(SHADES * Math.max(-1, Math.min(1, 2 * place - 1)));
        stamps[shade] ??= markers.stamp(this.#look(marker, shade / SHADES));
        markers.put(stamps[shade], x(across), y(ys[i]));
      });
    }
  }

  /** A fill that stands for a value goes from the negative colour, at -1, to the positive one. */
  #look({ size, symbol, color, line }, signed) {
    const { palette, height } = this.plot;
    const radius = Math.round(Math.max(4, size * Math.min(1, 0.4 + height / 750))) / 2;
    const look = { symbol, radius, lineWidth: Math.min(line.width, radius / 2) };
    if (symbol.endsWith("-open")) return { ...look, symbol: symbol.slice(0, -5), stroke: color };
    const strongest = signed < 0 ? palette.negative : palette.positive;
    const mixed = `color-mix(in srgb, ${strongest} ${100 * Math.abs(signed)}%, ${palette.paper})`;
    return { ...look, stroke: palette.text, fill: color.bdata ? mixed : color };
  }

  /** Rings the point under the pointer, if there is one, and returns its name and values. */
  point(context) {
    const { pointer, palette } = this.plot;
    const { x, y } = this.plot.scales();
    let [found, nearest] = [null, REACH];
    for (const group of this.plot.contains(pointer) ? this.groups : []) {
      group.xs.forEach((across, i) => {
        const distance = Math.hypot(x(across) - pointer.x, y(group.ys[i]) - pointer.y);
        if (distance <= nearest) [found, nearest] = [{ ...group, i }, distance];
      });
    }
    if (!found) return null;
    const { xs, ys, values, name, i } = found;
    Object.assign(context, { strokeStyle: palette.text, lineWidth: 1.5 });
    context.beginPath();
    context.arc(x(xs[i]), y(ys[i]), REACH, 0, 2 * Math.PI);
    context.stroke();
    return `${name}: ${number(xs[i])}, ${number(ys[i])}${values ? ` → ${number(values[i])}` : ""}`;
  }
}
