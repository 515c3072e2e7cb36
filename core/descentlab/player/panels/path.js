// Each run's path over the contours of the objective.
import { number } from "../format.js";
import { dragging } from "./dragging.js";
import { Plot } from "./plot.js";

const REACH = 30; // pixels

export class PathPanel extends Plot {
  constructor(...parts) {
    super(...parts);
    const move = (_, place, held = false) => this.#setStart(place, held);
    dragging(this, { grab: (...press) => this.#grab(...press), move, click: move });
  }

  /** With Shift a drag zooms, and a finger away from the dot scrolls the page. */
  #grab(place, { shiftKey, pointerType }) {
    const onDot = Math.hypot(place.x - this.dot?.[0], place.y - this.dot?.[1]) < REACH;
    const meant = pointerType === "touch" ? onDot : !shiftKey;
    return this.spec.movable && this.contains(place) && meant;
  }

  #setStart({ x, y }, held) {
    const { atX, atY } = this.scales();
    const inside = ([low, high], value) => Math.max(low, Math.min(high, value));
    const values = [atX(x), atY(y)].map((value, axis) => inside(this.ranges[axis], value));
    const edits = this.spec.pair.map((source, axis) => [0, 0, source, values[axis]]);
    this.player.act({ action: "set-start", edits, held });
  }

  /** An arrow of a fixed length: only its direction is of use at every size of gradient. */
  #drawDownhill(context, [across, up], [px, py]) {
    const { box, ranges, palette } = this;
    const span = (axis) => ranges[axis][1] - ranges[axis][0];
    if (!(Math.hypot(across, up) > 1e-6)) return;
    const length = 46 * palette.scale;
    context.save();
    context.translate(px, py);
    context.rotate(Math.atan2((-up * box.height) / span(1), (across * box.width) / span(0)));
    Object.assign(context, { strokeStyle: palette.text, lineWidth: 2.5, lineJoin: "miter" });
    context.stroke(new Path2D(`M0 0H${length}m-9 -6l9 6l-9 6`));
    context.restore();
  }

  #place(rows, lane) {
    const { parameters } = this.player.reel.show.lanes[lane].columns;
    return this.spec.pair.map((index) => rows[lane][parameters + index]);
  }

  paint(context, row, { frame }) {
    const { reel } = this.player;
    const { x, y } = this.scales();
    const last = reel.indexAt(frame.tick);
    this.clip(context);
    frame.rows.forEach((_, lane) => {
      context.fillStyle = context.strokeStyle = this.palette.classColor(lane);
      context.beginPath();
      let [px, py] = [Infinity, Infinity];
      for (let index = 0; index <= last; index++) {
        const [across, up] = this.#place(reel.frames[index].rows, lane);
        if (index < last && Math.abs(x(across) - px) + Math.abs(y(up) - py) < 2) continue;
        context.lineTo((px = x(across)), (py = y(up)));
      }
      Object.assign(context, { lineWidth: 2, lineJoin: "bevel" });
      context.stroke();
      const { downhill } = reel.show.lanes[lane].columns;
      const slopes = downhill && this.spec.pair.map((index) => row[downhill + index]);
      if (slopes) this.#drawDownhill(context, slopes, [px, py]);
      if (lane === 0) this.dot = [px, py];
      context.beginPath();
      context.arc(px, py, this.spec.movable ? 8 : 6, 0, 2 * Math.PI);
      context.fill();
    });
  }

  summary(row, { frame }) {
    const places = frame.rows.map((_, lane) =>
      this.#place(frame.rows, lane)
        .map((value) => number(value))
        .join(", "),
    );
    return `the path has reached ${places.join("; ")}.`;
  }
}
