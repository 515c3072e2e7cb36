// Markers in the shapes of Plotly's symbols, copied pixel by pixel into one picture. A canvas
// without a graphics card takes ten times as long to draw them one at a time.
import { Bitmap } from "../colors.js";
import { element } from "../dom.js";

// Corners (none for a circle), a share of a turn, and how far out every other corner is. They are
// in the order of theme.py's symbols.
const SHAPES = {
  circle: [0, 0],
  square: [4, 0.125],
  diamond: [4, 0],
  "triangle-up": [3, 0],
  "triangle-down": [3, 0.5],
  pentagon: [5, 0],
  star: [10, 0, 0.45],
};
export const SYMBOLS = Object.keys(SHAPES);
const RIM = 12; // pixels around the panel, for markers that lie across its edge
const MOST_STAMPS = 500;
const stamps = new Map();

export class Markers {
  #bitmap = new Bitmap();
  #pixels = null; // the bitmap's, a number each
  #changed = false;

  /** `plot` is the panel that they are for. */
  constructor(plot) {
    this.plot = plot;
  }

  clear() {
    const { width, height, density } = this.plot;
    this.#bitmap.resize(...[width, height].map((side) => Math.round((side + 2 * RIM) * density)));
    this.#pixels = new Uint32Array(this.#bitmap.image.data.buffer).fill(0);
    this.#changed = true;
  }

  /** One marker's pixels. `look` is { symbol, radius, lineWidth, stroke, fill, alpha }. */
  stamp(look) {
    const { density } = this.plot;
    const key = JSON.stringify([look, density]);
    if (stamps.size > MOST_STAMPS) stamps.clear();
    if (!stamps.has(key)) stamps.set(key, pixelsOf(look, density));
    return stamps.get(key);
  }

  /** Lays a stamp over what is there, unless it is out of sight. */
  put(stamp, x, y) {
    const { data, width, height } = this.#bitmap.image;
    const { side, data: from } = stamp;
    const left = Math.round((x + RIM) * this.plot.density - side / 2);
    const top = Math.round((y + RIM) * this.plot.density - side / 2);
    if (!(left >= 0 && top >= 0 && left + side <= width && top + side <= height)) return;
    const pixels = this.#pixels;
    for (let row = 0, at = 0; row < side; row++) {
      for (let n = 0, to = (top + row) * width + left; n < side; n++, at++, to++) {
        const over = from[4 * at + 3];
        if (!over) continue;
        if (over === 255 || !pixels[to]) pixels[to] = stamp.pixels[at];
        else blend(from, 4 * at, data, 4 * to);
      }
    }
  }

  draw(context) {
    const { plot } = this;
    if (this.#changed) this.#bitmap.flush();
    this.#changed = false;
    context.save();
    plot.clip(context);
    context.drawImage(this.#bitmap.canvas, -RIM, -RIM, plot.width + 2 * RIM, plot.height + 2 * RIM);
    context.restore();
  }
}

/** One see-through pixel over another, each as red, green, blue and opacity. */
function blend(from, at, data, to) {
  const over = from[at + 3];
  const both = over + data[to + 3] * (1 - over / 255);
  for (let c = 0; c < 3; c++) data[to + c] += (over / both) * (from[at + c] - data[to + c]);
  data[to + 3] = both;
}

function pixelsOf({ symbol, radius, lineWidth, stroke, fill, alpha = 1 }, density) {
  const side = Math.ceil((2.5 * radius + 2 * lineWidth) * density);
  const canvas = element("canvas", { width: side, height: side });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.setTransform(density, 0, 0, density, side / 2, side / 2);
  const [corners, turn, inner = 1] = SHAPES[symbol];
  if (!corners) context.arc(0, 0, radius, 0, 2 * Math.PI);
  for (let corner = 0; corner < corners; corner++) {
    const angle = 2 * Math.PI * (corner / corners + turn);
    const reach = 1.25 * radius * (corner % 2 ? inner : 1);
    context.lineTo(reach * Math.sin(angle), -reach * Math.cos(angle));
  }
  context.closePath();
  Object.assign(context, { fillStyle: fill, strokeStyle: stroke, lineWidth, globalAlpha: alpha });
  if (fill) context.fill();
  if (stroke) context.stroke();
  const { data } = context.getImageData(0, 0, side, side);
  return { side, data, pixels: new Uint32Array(data.buffer) };
}
