// A straight line through points, with its residuals, and handles to move it by.
import { element, setText } from "../dom.js";
import { number } from "../format.js";
import { unpack } from "../wire.js";
import { dragging } from "./dragging.js";
import { FitPanel } from "./field.js";

const REACH = 22; // pixels

export class LinePanel extends FitPanel {
  #cells = ["weight", "bias", "loss"].map(() => element("span", { class: "dl-value" }));

  constructor(...parts) {
    super(...parts);
    dragging(this, { grab: (place) => this.#grab(place), move: (...drag) => this.#move(...drag) });
  }

  configure(spec) {
    super.configure(spec);
    this.residuals = [unpack(spec.residuals.x), unpack(spec.residuals.y)];
    const [weight, bias, loss] = this.#cells;
    this.readout.replaceChildren(
      element("div", {}, `prediction = weight × ${spec.input} + bias`),
      element("div", {}, "weight", weight),
      element("div", {}, "bias", bias),
      element("div", {}, "loss", loss),
    );
  }

  read(row) {
    const { weights, train_loss: loss } = this.lane.columns;
    [weights, weights + 1, loss].forEach((at, i) => setText(this.#cells[i], number(row[at], 3)));
  }

  paint(context, row, moment) {
    const { palette } = this;
    const { x, y } = this.scales();
    const [weight, bias] = row.subarray(this.lane.columns.weights);
    this.heightAt = (across) => weight * across + bias;
    this.clip(context);
    context.beginPath();
    const [xs, ys] = this.residuals;
    xs.forEach((across, i) => {
      context.moveTo(x(across), y(ys[i]));
      context.lineTo(x(across), y(this.heightAt(across)));
    });
    Object.assign(context, { strokeStyle: palette.classColor(4), lineWidth: 1.2 });
    context.stroke();
    super.paint(context, row, moment);
    context.fillStyle = palette.paper;
    for (const across of this.spec.handles) {
      context.beginPath();
      context.arc(x(across), y(this.heightAt(across)), 9 * palette.scale, 0, 2 * Math.PI);
      context.fill();
      context.stroke();
    }
  }

  hover(context) {
    const grab = Boolean(this.#grab(this.pointer));
    this.body.dataset.grab = grab;
    return grab ? null : this.points.point(context);
  }

  /** The handles as they are now, and which of them the pointer takes along. */
  #grab(place) {
    const { x, y, atX, atY } = this.scales();
    const points = this.spec.handles.map((across) => [across, this.heightAt(across)]);
    const near = ([across, up]) => Math.hypot(x(across) - place.x, y(up) - place.y) < REACH;
    const onHandle = points.some(near);
    if (!points.length || !(onHandle || near([atX(place.x), this.heightAt(atX(place.x))]))) {
      return null;
    }
    return { points, moved: points.map((point) => !onHandle || near(point)), from: atY(place.y) };
  }

  #move({ points, moved, from }, place, held) {
    const { top, height } = this.box;
    const rise = this.scales().atY(Math.max(top, Math.min(top + height, place.y))) - from;
    const point = points.flatMap(([across, up], i) => [across, up + rise * moved[i]]);
    this.player.act({ action: "set-line", point, held });
  }
}
