// Learned weights as bars under Plotly's marks for the known ones, and as numbers beside them.
import { element, setText } from "../dom.js";
import { number } from "../format.js";
import { Plot } from "./plot.js";

export class WeightsPanel extends Plot {
  #numbers = element("div", { class: "dl-table", tabindex: 0, role: "group" });

  configure(spec) {
    super.configure(spec);
    this.cells = this.layOutReadout(spec.readout);
    this.learned = spec.table ? spec.labels.map(() => element("td")) : [];
    if (spec.table) this.#showTable(spec);
    else this.#numbers.remove();
  }

  #showTable({ table, labels, names, known }) {
    const cell = (text, tag = "td", title = text) => element(tag, { title }, text);
    const head = ["weight", ...table, "learned"].map((name) => cell(name, "th"));
    const line = (label, i) => {
      const values = table.map((name) => cell(number(known[name][i], 5)));
      return element("tr", {}, cell(names[i], "td", label), ...values, this.learned[i]);
    };
    const parts = [element("thead", {}, element("tr", {}, ...head)), ...labels.map(line)];
    this.#numbers.replaceChildren(element("table", {}, ...parts));
    this.#numbers.setAttribute("aria-label", "The weights as numbers");
    this.body.before(this.#numbers);
  }

  read(row) {
    const { weights } = this.lane.columns;
    this.learned.forEach((cell, i) => setText(cell, number(row[weights + i], 5)));
    this.spec.readout.forEach(({ column }, i) => setText(this.cells[i], number(row[column])));
  }

  paint(context, row) {
    const { spec, palette } = this;
    const { bars } = this.lane.columns;
    const heights = row.subarray(bars, bars + spec.labels.length);
    this.include(1, Math.min(...heights), Math.max(...heights));
    const { x, y } = this.scales();
    const wide = Math.max(1, Math.min(0.62 * (x(1) - x(0)), 44));
    this.clip(context);
    heights.forEach((height, i) => {
      context.fillStyle = palette.classColor(Math.floor(i / spec.perClass));
      context.fillRect(x(i) - wide / 2, y(0), wide, y(height) - y(0));
    });
  }

  #describe(row, i, joint) {
    const known = Object.entries(this.spec.known).map(
      ([name, values]) => `${name} ${number(values[i], 5)}`,
    );
    return [
      this.spec.labels[i],
      `learned ${number(row[this.lane.columns.weights + i], 5)}`,
      ...known,
    ].join(joint);
  }

  hover(context, row) {
    const index = Math.round(this.scales().atX(this.pointer.x));
    return this.contains(this.pointer) && index in this.spec.labels
      ? this.#describe(row, index, "\n")
      : null;
  }

  summary(row) {
    return this.spec.labels
      .slice(0, 12)
      .map((_, i) => this.#describe(row, i, ", "))
      .join("; ");
  }
}
