// The data's points in a plot. Plotly would take several frames to draw them after each change.
import { element } from "../dom.js";
import { number } from "../format.js";
import { unpack } from "../wire.js";
import { Stamps } from "./marker.js";

const REACH = 8; // pixels within which the pointer finds a point
const SHADES = 16; // of a fill that stands for a value, on each side of the middle

export class Points {
  #picture = element("canvas");
  #state = "";

  /** `traces` are in Plotly's form. */
  constructor(plot, traces) {
    Object.assign(this, { plot, traces });
    this.groups = traces.map(({ x, y, marker, meta }) => ({
      xs: unpack(x),
      ys: unpack(y),
      values: marker.color.bdata && unpack(marker.color),
      marker,
      name: meta,
    }));
  }

  draw(context) {
    const { width, height, ranges, palette, density } = this.plot;
    const state = String([width, height, density, ranges, palette.text, palette.scale]);
    if (state !== this.#state) this.#paint();
    this.#state = state;
    context.drawImage(this.#picture, 0, 0, width, height);
  }

  #paint() {
    const { plot } = this;
    const { palette, density, canvas } = plot;
    Object.assign(this.#picture, { width: canvas.width, height: canvas.height });
    const context = this.#picture.getContext("2d");
    context.scale(density, density);
    plot.clip(context);
    const { x, y } = plot.scales();
    const stamps = new Stamps(density);
    this.groups.forEach(({ xs, ys, values, marker }, group) => {
      const { symbol, color, cmin, cmax, line } = marker;
      const size = Math.max(4, marker.size * Math.min(1, 0.4 + plot.height / 750));
      const shape = { symbol: symbol.replace("-open", ""), radius: size / 2 };
      const look = (shade) => {
        const lineWidth = Math.min(line.width, size / 4);
        if (symbol !== shape.symbol) return { ...shape, lineWidth, stroke: color };
        const fill = values ? shaded(shade / SHADES, palette) : color;
        return { ...shape, lineWidth, stroke: palette.text, fill };
      };
      xs.forEach((across, i) => {
        const signed = values ? (2 * (values[i] - cmin)) / (cmax - cmin) - 1 : 0;
        const shade = Math.round(SHADES * Math.max(-1, Math.min(1, signed)));
        stamps.put(context, x(across), y(ys[i]), `${group} ${shade}`, () => look(shade));
      });
    });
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

/** From the negative colour at -1, through the paper's, to the positive colour at 1. */
function shaded(signed, { negative, positive, paper }) {
  const color = signed < 0 ? negative : positive;
  return `color-mix(in srgb, ${color} ${100 * Math.abs(signed)}%, ${paper})`;
}
