// All that is known of a panel's curves, drawn once a batch. A frame copies the part that has played.

export const CURVES = 0;
export const BACKDROP = 1; // the noise floor, the marks of changes, and the ghost
const DASHES = { solid: [], dash: [7, 4], dot: [2, 3] };

export class CurveSheet {
  #canvas = document.createElement("canvas"); // the two pictures, one above the other
  #state = "";

  constructor(panel) {
    this.panel = panel;
  }

  forget() {
    this.#state = "";
  }

  update(scales) {
    const { panel } = this;
    const { width, height, density, ranges, log, canvas } = panel;
    const state = JSON.stringify([panel.player.reel.edition, ranges, width, height, density, log]);
    if (state === this.#state) return;
    this.#state = state;
    Object.assign(this.#canvas, { width: canvas.width, height: 2 * canvas.height });
    const context = this.#canvas.getContext("2d");
    context.scale(density, density);
    for (const draw of [this.#drawCurves, this.#drawBackdrop]) {
      context.save();
      panel.clip(context);
      draw.call(this, context, scales);
      context.restore();
      context.translate(0, height);
    }
  }

  /** Copies the columns of pixels from `from` to `to` of one picture. */
  copy(context, picture, from, to) {
    const { width, height, density, canvas } = this.panel;
    const x = Math.max(0, Math.round(from));
    const wide = Math.min(width, Math.round(to)) - x;
    const source = [x * density, picture * canvas.height, wide * density, canvas.height];
    if (wide > 0) context.drawImage(this.#canvas, ...source, x, 0, wide, height);
  }

  #drawCurves(context, scales) {
    const { spec, palette, player } = this.panel;
    for (const { lane, column, color, dash } of spec.series.toReversed()) {
      trace(context, scales, player.reel.curves[lane], column);
      stroke(context, palette.resolve(color), dash, 2.2);
    }
  }

  #drawBackdrop(context, scales) {
    const { palette, spec, ghost, box } = this.panel;
    const { left, top } = box;
    const right = left + box.width;
    context.beginPath();
    for (const epoch of spec.marks ?? []) {
      context.moveTo(scales.x(epoch), top);
      context.lineTo(scales.x(epoch), top + box.height);
    }
    if (spec.floor) {
      const y = scales.y(spec.floor);
      context.moveTo(left, y);
      context.lineTo(right, y);
    }
    stroke(context, palette.muted, "solid", 1);
    if (!ghost) return;
    context.globalAlpha = 0.28;
    for (const { column, color, dash } of ghost.series) {
      trace(context, scales, ghost.points, column);
      stroke(context, palette.resolve(color), dash, 2);
    }
  }
}

/** Where many points fall in one column of pixels, only the highest and the lowest are drawn. */
function trace(context, scales, points, column) {
  let [at, low, high] = [-Infinity, 0, 0];
  const endColumn = () => {
    if (high - low <= 1) return;
    context.lineTo(at, low);
    context.lineTo(at, high);
  };
  context.beginPath();
  for (const point of points) {
    if (!Number.isFinite(point[column])) continue;
    const x = scales.x(point[0]);
    const y = scales.y(point[column]);
    if (x - at < 1) {
      [low, high] = [Math.min(low, y), Math.max(high, y)];
    } else {
      endColumn();
      context.lineTo(x, y);
      [at, low, high] = [x, y, y];
    }
  }
  endColumn();
}

function stroke(context, strokeStyle, dash, lineWidth) {
  Object.assign(context, { strokeStyle, lineWidth, lineJoin: "bevel" });
  context.setLineDash(DASHES[dash]);
  context.stroke();
}
