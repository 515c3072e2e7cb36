// Curves over the epochs, drawn up to the playhead, with the previous run as a ghost.
import { checkbox, element, setText } from "./dom.js";
import { FORMS, number } from "./format.js";
import { Plot } from "./plot.js";
import { epochOf, lastAtMost } from "./reel.js";

const DASHES = { solid: [], dash: [7, 4], dot: [2, 3] };
const BORDERS = { solid: "solid", dash: "dashed", dot: "dotted" };
const DECADES = 12; // the most that a log axis spans below the starting value

export class CurvesPanel extends Plot {
  // All that is known of the curves, drawn once a batch; a frame copies the part that has played.
  #sheet = document.createElement("canvas");
  #sheetState = "";

  configure(spec) {
    if (spec.log !== this.spec?.log) {
      this.log = spec.log;
      this.tools.replaceChildren(checkbox("Log", this.log, (log) => this.#setLog(log)));
    }
    const height = this.home[1];
    super.configure(spec);
    this.home[1] = height ?? this.home[1];
    const { ghost } = this.player;
    this.ghost = ghost && ghost.id === spec.ghost ? ghost : null;
    this.#sheetState = "";
    this.seen = { epoch: -1, high: 0 };
    this.cells = spec.series.map(() => [
      element("span", { class: "dl-value" }),
      element("span", { class: "dl-value" }),
    ]);
    const entry = (name, color, dash, ...cells) => {
      const swatch = element("i");
      swatch.style.borderTop = `3px ${BORDERS[dash]} ${this.palette.resolve(color)}`;
      return element("div", {}, swatch, element("span", { class: "dl-name" }, name), ...cells);
    };
    const race = spec.series.some(({ lane }) => lane > 0);
    this.readout.classList.toggle("dl-ranks", race);
    this.readout.replaceChildren(
      ...spec.series.map(({ name, color, dash, score }, i) => {
        const scored = score
          ? [element("span", { class: "dl-name" }, score.label), this.cells[i][1]]
          : [];
        return entry(name, color, dash, this.cells[i][0], ...scored);
      }),
    );
  }

  #setLog(log) {
    this.log = log;
    this.zoom[1] = null;
    this.replot();
    this.redraw();
  }

  asGhost() {
    return {
      id: this.spec.ghost,
      points: this.player.reel.curves[0],
      series: this.spec.series.slice(0, 2),
    };
  }

  /** The top follows what has been watched, in steps, so that the axis seldom moves. */
  #fitAxes() {
    const { reel, watched } = this.player,
      { series, floor } = this.spec;
    if (this.seen.edition !== reel.edition) {
      this.seen = { edition: reel.edition, epoch: -1, high: 0, low: floor ?? Infinity, start: 0 };
      for (const { lane, column } of series) {
        this.seen.start = Math.max(this.seen.start, reel.curves[lane][0]?.[column] || 0);
        for (const point of reel.curves[lane])
          if (point[column] > 0) this.seen.low = Math.min(this.seen.low, point[column]);
      }
    }
    const { seen } = this;
    for (const { lane, column } of series) {
      const curve = reel.curves[lane],
        last = lastAtMost(curve, watched + 1e-4, epochOf);
      for (let i = lastAtMost(curve, seen.epoch, epochOf) + 1; i <= last; i++) {
        if (Number.isFinite(curve[i][column])) seen.high = Math.max(seen.high, curve[i][column]);
      }
    }
    seen.epoch = watched;
    // In a race, a run that blows up leaves through the top rather than flatten the others.
    const high =
      (reel.curves.length > 1
        ? Math.min(seen.high, (this.log ? 30 : 2) * seen.start)
        : seen.high) || 1;
    if (this.log) {
      const top = Math.ceil(2 * Math.log10(high) + 0.05) / 2;
      const lowest = Math.max(
        Math.log10(Math.min(seen.low, high)),
        Math.log10(seen.start || high) - DECADES,
      );
      this.setHome(1, [Math.min(Math.floor(2 * lowest - 0.04) / 2, top - 1), top]);
    } else {
      const decade = 10 ** Math.floor(Math.log10(high));
      this.setHome(1, [
        0,
        decade * [1, 1.5, 2.5, 4, 6, 8, 10, 15].find((step) => step * decade >= 1.02 * high),
      ]);
    }
    const cutShort = reel.end?.status === "diverged" && reel.epochAt(reel.end.tick);
    this.setHome(0, [0, cutShort || reel.epochs]);
  }

  #drawSheet(scales) {
    const { reel } = this.player;
    const state = JSON.stringify([reel.edition, this.ranges, this.width, this.height, this.log]);
    if (state === this.#sheetState) return;
    this.#sheetState = state;
    // Two pictures, one above the other: the curves, then what lies behind them.
    Object.assign(this.#sheet, { width: this.canvas.width, height: 2 * this.canvas.height });
    const context = this.#sheet.getContext("2d");
    context.scale(this.density, this.density);
    const layer = (draw) => {
      context.save();
      this.clip(context);
      draw();
      context.restore();
      context.translate(0, this.height);
    };
    layer(() => {
      for (const series of this.spec.series.toReversed()) {
        stroke(
          context,
          scales,
          reel.curves[series.lane],
          series,
          this.palette.resolve(series.color),
          2.2,
        );
      }
    });
    layer(() => this.#drawBackdrop(context, scales));
  }

  #drawBackdrop(context, scales) {
    const { palette, spec, ghost } = this,
      { left, top, width, height } = this.box;
    context.font = palette.font(12);
    context.fillStyle = palette.text;
    const rule = (x0, y0, x1, y1) =>
      stroke(
        context,
        { x: (v) => v, y: (v) => v },
        [
          [x0, y0],
          [x1, y1],
        ],
        { column: 1, dash: "dot" },
        palette.muted,
        1.5,
      );
    for (const epoch of spec.marks ?? []) rule(scales.x(epoch), top, scales.x(epoch), top + height);
    if (spec.floor) {
      rule(left, scales.y(spec.floor), left + width, scales.y(spec.floor));
      context.textAlign = this.log ? "left" : "right"; // where the curves are not
      context.fillText(
        "noise floor",
        this.log ? left + 6 : left + width - 6,
        scales.y(spec.floor) - 4,
      );
    }
    if (!ghost) return;
    context.textAlign = "right";
    context.fillText("faint: the previous run", left + width - 6, top + 16 * palette.scale);
    context.globalAlpha = 0.28;
    for (const series of ghost.series)
      stroke(context, scales, ghost.points, series, palette.resolve(series.color), 2);
  }

  paint(context, row, { frame, epoch, reading }) {
    this.#fitAxes();
    const scales = this.scales(),
      { density, height } = this;
    this.#drawSheet(scales);
    const copy = (from, to, layer) => {
      const [x, wide] = [
        Math.max(0, Math.round(from)),
        Math.min(this.width, Math.round(to)) - Math.max(0, Math.round(from)),
      ];
      if (wide > 0)
        context.drawImage(
          this.#sheet,
          x * density,
          layer * this.canvas.height,
          wide * density,
          this.canvas.height,
          x,
          0,
          wide,
          height,
        );
    };
    if (this.ghost || this.spec.floor || this.spec.marks?.length) copy(0, this.width, 1);
    copy(0, scales.x(epoch), 0);
    context.globalAlpha = 0.45;
    copy(scales.x(epoch), scales.x(this.player.watched), 0);
    context.globalAlpha = 1;
    this.clip(context);
    this.spec.series.forEach(({ lane, column, color, score }, i) => {
      const values = frame.rows[lane];
      context.fillStyle = this.palette.resolve(color);
      context.beginPath();
      context.arc(scales.x(values[0]), scales.y(values[column]), 4, 0, 2 * Math.PI);
      context.fill();
      if (!reading) return;
      setText(this.cells[i][0], number(values[column]));
      if (score) setText(this.cells[i][1], FORMS[score.form](values[score.column]));
    });
  }

  hover(context) {
    const { reel, watched } = this.player,
      scales = this.scales();
    if (!this.contains(this.pointer)) return null;
    const epoch = Math.min(scales.atX(this.pointer.x), watched);
    const found = this.spec.series.map(({ name, lane, column }) => {
      const curve = reel.curves[lane];
      let index = lastAtMost(curve, epoch + 1e-4, epochOf);
      while (index > 0 && curve[index][column] === undefined) index--;
      return { at: curve[index]?.[0] ?? 0, line: `${name}: ${number(curve[index]?.[column], 5)}` };
    });
    const at = Math.max(...found.map((one) => one.at));
    context.fillStyle = this.palette.muted;
    context.fillRect(scales.x(at), this.box.top, 1, this.box.height);
    return [`epoch ${Number(at.toFixed(2))}`, ...found.map((one) => one.line)].join("\n");
  }

  summary() {
    return [...this.readout.children]
      .map((entry) =>
        [...entry.children]
          .map((part) => part.textContent)
          .join(" ")
          .trim(),
      )
      .join("; ");
  }
}

/** Where many points fall in one column of pixels, only the highest and the lowest are drawn. */
function stroke(context, scales, points, { column, dash }, color, lineWidth) {
  context.beginPath();
  let at = -Infinity,
    low = 0,
    high = 0;
  const flush = () => high - low > 1 && (context.lineTo(at, low), context.lineTo(at, high));
  for (const point of points) {
    if (!Number.isFinite(point[column])) continue;
    const x = scales.x(point[0]),
      y = scales.y(point[column]);
    if (x - at < 1) [low, high] = [Math.min(low, y), Math.max(high, y)];
    else {
      flush();
      context.lineTo(x, y);
      [at, low, high] = [x, y, y];
    }
  }
  flush();
  Object.assign(context, { strokeStyle: color, lineWidth, lineJoin: "bevel" });
  context.setLineDash(DASHES[dash]);
  context.stroke();
}
