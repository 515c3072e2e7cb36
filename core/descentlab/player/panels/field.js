// The model over data with two inputs (a coloured field) or one (curves), under the points.
import { traceBoundary } from "./boundary.js";
import { Brush } from "./brush.js";
import { Bitmap } from "../colors.js";
import { tilted } from "../cuts.js";
import { setText } from "../dom.js";
import { FORMS, number } from "../format.js";
import { classScores, gridLayers, judge, share } from "../forward.js";
import { Plot } from "./plot.js";
import { Points } from "./points.js";

const SIDES = [12, 16, 22, 30, 40, 52, 68, 88, 120, 160];
const MOVING_MS = [2, 1]; // on a quick and on a slow device
const STILL_MS = 60; // for all fields together
const STRONGEST = 0.38; // opacity, so that the points stand out

class ModelPlot extends Plot {
  showsModel = true;
  brush = new Brush(this);
  points = new Points(this);

  configure(spec) {
    super.configure(spec);
    this.node.dataset.testid = "field";
    this.brush.configure(spec.brushes);
    this.points.configure(spec.points);
    const inputs = [spec.features, String(this.lane.sizes)];
    if (inputs.some((input, i) => input !== this.gridInputs?.[i])) this.gridState = "";
    this.gridInputs = inputs;
  }

  /** The layers on a grid over what is in view. */
  grid(width, height) {
    const state = String([width, height, this.ranges]);
    if (state !== this.gridState) {
      this.gridState = state;
      this.layers = gridLayers(this.lane.sizes, this.spec, this.ranges, width, height);
      this.verdict = {
        best: new Uint8Array(width * height),
        sure: new Float32Array(width * height),
      };
    }
    return this.layers;
  }

  /** The network shows the example under the pointer. */
  overlay(context) {
    super.overlay(context);
    this.points.draw(context);
    const { pointer, player } = this;
    const { atX, atY } = this.scales();
    const inside = pointer && !this.named && this.contains(pointer);
    const place = inside
      ? [atX(pointer.x), atY(pointer.y)].slice(0, this.spec.extent.length)
      : null;
    if (String(place) === String(player.example)) return;
    player.example = place;
    player.grid.redrawAround(this);
  }

  destroy() {
    this.player.example = null;
    super.destroy();
  }

  summary(row, { frame }) {
    const { classes } = this.spec;
    const score = this.player.cuts.score(this.laneIndex, frame, this.lane.columns.train_score);
    return classes.length
      ? `${classes.length} classes, and ${FORMS.percent(score)} of the training points are on the right side.`
      : `R² on the training points is ${FORMS.fixed(score)}.`;
  }
}

export class FieldPanel extends ModelPlot {
  bitmap = new Bitmap();
  msAProduct = 1.5e-6; // measured as frames go by
  side = 0;

  /** As fine a grid as there is time for: coarse while a large net plays, fine when it rests. */
  #chooseSide(products, { moving, slow }) {
    const ms = (moving ? MOVING_MS[Number(slow)] : STILL_MS) / this.player.reel.show.lanes.length;
    const affordable = Math.min(
      Math.sqrt(ms / (this.msAProduct * products)),
      this.box.width / (moving ? 5 : 2.5),
    );
    if (!moving || this.side > 1.2 * affordable || this.side < 0.6 * affordable) {
      this.side = SIDES.findLast((side) => side <= affordable) ?? SIDES[0];
    }
    return this.side;
  }

  paint(context, row, moment) {
    const { spec, palette, bitmap, lane } = this;
    const { focus } = this.player;
    const products = row.length - lane.columns.parameters + 8 * lane.sizes.reduce((a, b) => a + b);
    const side = this.#chooseSide(products, moment);
    const count = side * side;
    const layers = this.grid(side, side);
    const started = performance.now();
    this.scores = classScores(layers, lane, row, this.cut);
    const scores = tilted(this.scores, count, this.cut);
    this.msAProduct +=
      0.1 *
      (Math.min((performance.now() - started) / (count * products), 3 * this.msAProduct) -
        this.msAProduct);

    bitmap.resize(side, side);
    const classes = focus ? 0 : spec.classes.length;
    if (focus) {
      const values = layers.values[focus.layer].subarray(
        focus.unit * count,
        (focus.unit + 1) * count,
      );
      const reach = values.reduce((most, value) => Math.max(most, Math.abs(value)), 1);
      for (let p = 0; p < count; p++) bitmap.setSigned(p, values[p] / reach, palette, 0.8);
    } else if (classes) {
      const { best, sure } = judge(scores, count, this.verdict.best, this.verdict.sure);
      for (let p = 0; p < count; p++) {
        bitmap.set(
          p,
          palette.classRgb(best[p]),
          0.04 + ((STRONGEST - 0.04) * (classes * sure[p] - 1)) / (classes - 1),
        );
      }
    } else {
      const [scale, offset] = spec.output;
      const [middle, reach] = spec.values;
      for (let p = 0; p < count; p++) {
        bitmap.setSigned(p, (scores[p] * scale + offset - middle) / reach, palette, 0.7);
      }
    }
    const { left, top, width, height } = this.box;
    // The grid's outer points lie on the axes, so half of each outer pixel is cut off.
    context.drawImage(bitmap.flush(), 0.5, 0.5, side - 1, side - 1, left, top, width, height);
    if (classes) {
      traceBoundary(context, scores, this.verdict.best, side, this.box);
      Object.assign(context, { strokeStyle: palette.text, lineWidth: this.named ? 1 : 1.6 });
      context.stroke();
    }
    if (!this.named) setText(this.title, focus ? focus.name : spec.title);
  }

  hover(context) {
    if (!this.contains(this.pointer) || this.player.focus) return null;
    return [this.points.point(context), this.#prediction()].filter(Boolean).join("\n");
  }

  #prediction() {
    const { left, top, width, height } = this.box;
    const { side, spec } = this;
    const cell = (share) => Math.round(share * (side - 1));
    const p = cell((this.pointer.y - top) / height) * side + cell((this.pointer.x - left) / width);
    if (spec.classes.length) {
      const here = spec.classes.map((_, k) => this.scores[k * side * side + p]);
      const k = this.verdict.best[p];
      return `${spec.classes[k]}: ${FORMS.percent(share(here, 1, judge(here, 1), k, 0))}`;
    }
    return `predicts ${number(this.layers.values.at(-1)[p] * spec.output[0] + spec.output[1], 3)}`;
  }
}

export class FitPanel extends ModelPlot {
  /** The points go under the curve, which many of them would hide. */
  overlay(context) {
    context.globalCompositeOperation = "destination-over";
    super.overlay(context);
    context.globalCompositeOperation = "source-over";
  }

  hover(context) {
    if (!this.contains(this.pointer)) return null;
    context.fillStyle = this.palette.muted;
    context.fillRect(this.pointer.x, this.box.top, 1, this.box.height);
    return this.points.point(context);
  }

  /** Each class's stretch of the input, and the threshold that the curve crosses between them. */
  #paintCut(context, best) {
    const { left, top, width, height } = this.box;
    const step = width / (best.length - 1);
    context.globalAlpha = 0.13;
    for (let from = 0, to = 1; from < best.length; to++) {
      if (best[to] === best[from]) continue;
      context.fillStyle = this.palette.classColor(best[from]);
      context.fillRect(left + (from - 0.5) * step, top, (to - from) * step, height);
      from = to;
    }
    Object.assign(context, { globalAlpha: 1, fillStyle: this.palette.text });
    const level = this.scales().y(this.cut.threshold);
    context.fillRect(left, level - 0.5, width, 1);
    context.font = this.palette.font(12);
    if (!this.named) context.fillText(`threshold ${this.cut.threshold}`, left + 4, level - 4);
  }

  paint(context, row) {
    const { spec, palette, cut } = this;
    const count = 240;
    const { left, width } = this.box;
    const { y } = this.scales();
    const scores = classScores(this.grid(count, 1), this.lane, row, cut);
    const verdict =
      spec.classes.length && judge(scores, count, this.verdict.best, this.verdict.sure);
    this.clip(context);
    if (cut) this.#paintCut(context, judge(tilted(scores, count, cut), count).best);
    for (let k = 0; k < scores.length / count; k++) {
      if (cut && k !== cut.positive) continue;
      context.beginPath();
      for (let p = 0; p < count; p++) {
        const value = verdict
          ? share(scores, count, verdict, k, p)
          : scores[p] * spec.output[0] + spec.output[1];
        context.lineTo(left + (width * p) / (count - 1), y(value));
      }
      Object.assign(context, {
        strokeStyle: palette.classColor(verdict ? k : this.laneIndex),
        lineWidth: 3.5,
      });
      context.stroke();
    }
  }
}
