// A pad to draw on, the pixels that Python makes of the drawing, and what the model says of them.
import { Bitmap, rgb } from "../colors.js";
import { button } from "../dom.js";
import { FORMS } from "../format.js";
import { Layers, judge, share } from "../forward.js";
import { unpack } from "../wire.js";
import { dragging } from "./dragging.js";
import { Panel } from "./panel.js";

const STEP = 0.03; // of the pad's side, between two points of a stroke
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class DrawingPanel extends Panel {
  #strokes = null;
  #bitmap = new Bitmap();
  #pen = [0.5, 0.2]; // for the keyboard

  constructor(...parts) {
    super(...parts);
    this.tools.append(button("Clear", () => this.#send((this.#strokes = []))));
    dragging(this, {
      grab: ({ x, y }) =>
        x < this.side && y < this.side && this.#begin([x / this.side, y / this.side]),
      move: (stroke, { x, y }) => this.#extend(stroke, [x / this.side, y / this.side]),
    });
    this.canvas.tabIndex = 0;
    this.canvas.title = "The arrow keys draw. With Shift they move the pen without drawing.";
    this.canvas.onkeydown = (event) => this.#steer(event);
    this.canvas.onfocus = this.canvas.onblur = () => this.redraw();
  }

  configure(spec) {
    super.configure(spec);
    this.#strokes ??= structuredClone(spec.strokes);
    this.layers = spec.rows && Layers.ofRows(this.lane.sizes, spec.rows);
  }

  get side() {
    return Math.min(this.height - 2, 0.55 * this.width);
  }

  #begin(point) {
    this.#strokes.push([point]);
    return this.#strokes.at(-1);
  }

  #extend(stroke, wanted) {
    const point = wanted.map((value) => Number(Math.max(0, Math.min(1, value)).toFixed(3)));
    const [x, y] = stroke.at(-1);
    if (Math.hypot(point[0] - x, point[1] - y) < STEP) return;
    stroke.push(point);
    this.#send();
  }

  #steer(event) {
    const move = MOVES[event.key];
    if (!move) return;
    event.preventDefault();
    const from = this.#pen;
    this.#pen = from.map((value, i) => Math.max(0, Math.min(1, value + 0.1 * move[i])));
    if (!event.shiftKey) this.#extend(this.#begin(from), this.#pen);
    this.redraw();
  }

  #send() {
    this.player.setOptions({ drawing: this.#strokes });
    this.redraw();
  }

  paint(context, row) {
    const { palette, side, spec } = this;
    Object.assign(context, { strokeStyle: palette.muted, lineWidth: 1 });
    context.strokeRect(0.5, 0.5, side, side);
    const [left, small] = [side + 14, Math.min(0.25 * this.height, this.width - side - 16)];
    context.strokeRect(left + 0.5, 0.5, small, small);
    this.#bitmap.resize(spec.side, spec.side);
    unpack(spec.pixels).forEach((ink, p) => this.#bitmap.set(p, rgb(palette.learned), ink));
    context.imageSmoothingEnabled = false;
    context.drawImage(this.#bitmap.flush(), left, 0, small, small);
    this.#paintBars(context, row, left, small + 8);

    context.beginPath();
    for (const stroke of this.#strokes) {
      stroke.forEach(([x, y], i) => context[i ? "lineTo" : "moveTo"](x * side, y * side));
    }
    Object.assign(context, { strokeStyle: palette.text, lineWidth: side / 14 });
    context.lineCap = context.lineJoin = "round";
    context.stroke();
    if (this.canvas.matches(":focus-visible")) {
      context.fillStyle = palette.test;
      context.fillRect(this.#pen[0] * side - 4, this.#pen[1] * side - 4, 8, 8);
    }
  }

  #paintBars(context, row, left, top) {
    const { palette, spec } = this;
    const scores = this.layers?.run(this.lane, row);
    const verdict = scores && judge(scores, 1);
    this.answer = verdict && `${spec.classes[verdict.best[0]]}, ${FORMS.percent(verdict.sure[0])}`;
    const pitch = Math.min(34 * palette.scale, (this.height - top) / spec.classes.length);
    const [start, room] = [left + 16 * palette.scale, this.width - left - 66 * palette.scale];
    context.textBaseline = "middle";
    spec.classes.forEach((name, k) => {
      const probability = verdict ? share(scores, 1, verdict, k, 0) : 0;
      const middle = top + (k + 0.5) * pitch;
      context.fillStyle = palette.learned;
      context.fillRect(start, middle - 0.35 * pitch, room * probability, 0.7 * pitch);
      context.font = palette.font(14, verdict?.best[0] === k ? 700 : 400);
      context.fillStyle = palette.text;
      context.fillText(name, left, middle);
      if (verdict) {
        context.fillText(FORMS.percent(probability), start + room * probability + 4, middle);
      }
    });
  }

  summary() {
    return this.answer ? `the model says ${this.answer}.` : "nothing is drawn yet.";
  }
}
