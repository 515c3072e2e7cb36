// The shapes of Plotly's symbols, for points that are drawn on a canvas.
import { element } from "../dom.js";

// Corners (none for a circle) and a share of a turn, in the order of theme.py's symbols.
const SHAPES = {
  circle: [0, 0],
  square: [4, 0.125],
  diamond: [4, 0],
  "triangle-up": [3, 0],
  "triangle-down": [3, 0.5],
  pentagon: [5, 0],
  star: [5, 0.5],
};
export const SYMBOLS = Object.keys(SHAPES);

/** Markers that are drawn once and then copied, which is several times faster. */
export class Stamps {
  #made = new Map();

  constructor(density) {
    this.density = density;
  }

  /** `look` returns { symbol, radius, lineWidth, stroke, fill, alpha }, and is asked once a key. */
  put(context, x, y, key, look) {
    const { density } = this;
    if (!this.#made.has(key)) this.#made.set(key, this.#make(look()));
    const stamp = this.#made.get(key);
    const corner = (middle) => Math.round(middle * density - stamp.width / 2) / density;
    context.drawImage(stamp, corner(x), corner(y), stamp.width / density, stamp.width / density);
  }

  #make({ symbol, radius, lineWidth, stroke, fill, alpha = 1 }) {
    const { density } = this;
    const side = Math.ceil((2.5 * radius + 2 * lineWidth) * density);
    const stamp = element("canvas", { width: side, height: side });
    const context = stamp.getContext("2d");
    context.setTransform(density, 0, 0, density, side / 2, side / 2);
    traceMarker(context, 0, 0, radius, symbol);
    Object.assign(context, { fillStyle: fill, strokeStyle: stroke, lineWidth, globalAlpha: alpha });
    if (fill) context.fill();
    if (stroke) context.stroke();
    return stamp;
  }
}

function traceMarker(context, x, y, radius, symbol) {
  const [corners, turn] = SHAPES[symbol] ?? SHAPES.circle;
  context.beginPath();
  if (!corners) context.arc(x, y, radius, 0, 2 * Math.PI);
  for (let corner = 0; corner < corners; corner++) {
    const angle = 2 * Math.PI * (corner / corners + turn);
    context.lineTo(x + 1.25 * radius * Math.sin(angle), y - 1.25 * radius * Math.cos(angle));
  }
  context.closePath();
}
