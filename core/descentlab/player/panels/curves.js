// Curves over the epochs, drawn up to the playhead, with the previous run as a ghost.
import { CurveRange } from "./curve_range.js";
import { BACKDROP, CURVES, CurveSheet } from "./curve_sheet.js";
import { checkbox, element, setText } from "../dom.js";
import { FORMS, number } from "../format.js";
import { Plot } from "./plot.js";
import { epochOf, lastAtMost } from "../reel.js";

const BORDERS = { solid: "solid", dash: "dashed", dot: "dotted" };

export class CurvesPanel extends Plot {
  #sheet = new CurveSheet(this);
  #range = null;
  #legend = "";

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
    this.#sheet.forget();
    this.#range = new CurveRange(this.player.reel, spec);
    const legend = JSON.stringify([spec.series, Boolean(spec.floor), this.palette.text]);
    if (legend !== this.#legend) this.#layOutLegend(spec);
    this.#legend = legend;
  }

  #layOutLegend(spec) {
    this.cells = spec.series.map(() => [
      element("span", { class: "dl-value" }),
      element("span", { class: "dl-value" }),
    ]);
    const entry = ({ name, color, dash, width = 3 }, ...cells) => {
      const swatch = element("i");
      swatch.style.borderTop = `${width}px ${BORDERS[dash]} ${this.palette.resolve(color)}`;
      return element("div", {}, swatch, element("span", { class: "dl-name" }, name), ...cells);
    };
    const race = spec.series.some(({ lane }) => lane > 0);
    this.readout.classList.toggle("dl-ranks", race);
    this.readout.replaceChildren(
      ...spec.series.map((series, i) => {
        const { score } = series;
        const label = score && element("span", { class: "dl-score" }, score.label);
        const scored = score ? [label, this.cells[i][1]] : [];
        return entry(series, this.cells[i][0], ...scored);
      }),
    );
    if (race) {
      const scores = new Set(spec.series.map(({ score }) => score?.label));
      const heads = ["loss", [...scores].join(", ")].map((text) => element("span", {}, text));
      this.readout.prepend(element("div", { class: "dl-note" }, ...heads));
    }
    if (spec.floor) {
      const color = this.palette.muted;
      this.readout.append(entry({ name: "noise floor", color, dash: "solid", width: 1 }));
    }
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

  paint(context, row, { frame, epoch }) {
    const { reel, watched } = this.player;
    const cutShort = reel.end && reel.epochAt(reel.end.tick);
    this.setHome(0, [0, cutShort || reel.epochs]);
    this.setHome(1, this.#range.upTo(watched, this.log));
    const scales = this.scales();
    const sheet = this.#sheet;
    sheet.update(scales);
    if (this.ghost || this.spec.floor || this.spec.marks?.length) {
      sheet.copy(context, BACKDROP, 0, this.width);
    }
    sheet.copy(context, CURVES, 0, scales.x(epoch));
    context.globalAlpha = 0.45;
    sheet.copy(context, CURVES, scales.x(epoch), scales.x(watched));
    context.globalAlpha = 1;
    if (this.ghost) {
      // Beside the axis's title, where no curve can cross it.
      Object.assign(context, { font: this.palette.font(11), fillStyle: this.palette.text });
      context.fillText("faint: previous run", 0, this.height - 8 * this.palette.scale);
    }
    this.clip(context);
    if (Number.isFinite(reel.end?.best) && watched >= cutShort) this.#markBest(context, scales);
    this.spec.series.forEach(({ lane, column, color }) => {
      const values = frame.rows[lane];
      context.fillStyle = this.palette.resolve(color);
      context.beginPath();
      context.arc(scales.x(values[0]), scales.y(values[column]), 4, 0, 2 * Math.PI);
      context.fill();
    });
  }

  read(row, { frame }) {
    this.spec.series.forEach(({ lane, column, score }, i) => {
      setText(this.cells[i][0], number(frame.rows[lane][column]));
      if (!score) return;
      setText(
        this.cells[i][1],
        FORMS[score.form](this.player.cuts.score(lane, frame, score.column)),
      );
    });
  }

  /** The epoch whose weights early stopping has kept. */
  #markBest(context, scales) {
    const { palette, box } = this;
    const { best } = this.player.reel.end;
    const x = scales.x(best);
    const side = x > box.left + box.width / 2 ? -1 : 1;
    const textAlign = side < 0 ? "right" : "left";
    Object.assign(context, { font: palette.font(12), fillStyle: palette.text, textAlign });
    context.fillRect(x - 0.5, box.top, 1, box.height);
    context.fillText(`best epoch ${best}`, x + 5 * side, box.top + 32 * palette.scale);
  }

  hover(context) {
    const { reel, watched } = this.player;
    const scales = this.scales();
    if (!this.contains(this.pointer)) return null;
    const epoch = Math.min(scales.atX(this.pointer.x), watched);
    const found = this.spec.series.map(({ name, lane, column }) => {
      const curve = reel.curves[lane];
      const index = lastAtMost(curve, epoch + 1e-4, epochOf);
      return { at: curve[index]?.[0] ?? 0, line: `${name}: ${number(curve[index]?.[column], 5)}` };
    });
    const at = Math.max(...found.map((one) => one.at));
    context.fillStyle = this.palette.muted;
    context.fillRect(scales.x(at), this.box.top, 1, this.box.height);
    return [`epoch ${Number(at.toFixed(2))}`, ...found.map((one) => one.line)].join("\n");
  }

  summary() {
    return [...this.readout.querySelectorAll("div:has(.dl-value)")]
      .map((entry) =>
        [...entry.children]
          .map((part) => part.textContent)
          .join(" ")
          .trim(),
      )
      .join("; ");
  }
}
