// Published values in a table, with ours filling in beside them as the run gets there.
import { element, setText } from "../dom.js";
import { Panel } from "./panel.js";
import { epochOf, lastAtMost } from "../reel.js";

export class PublishedPanel extends Panel {
  configure(spec) {
    super.configure(spec);
    // As many decimals as were published.
    this.decimals = spec.rows.some((values) =>
      values.some((value) => Number(value.toFixed(6)) !== value),
    )
      ? 8
      : 6;
    this.cells = spec.rows.map(() => element("td"));
    const head = element(
      "tr",
      {},
      ...["Epoch", ...spec.sources, "Ours"].map((name) => element("th", {}, name)),
    );
    const lines = spec.rows.map(([epoch, ...values], i) =>
      element(
        "tr",
        {},
        element("td", {}, String(epoch)),
        ...values.map((v) => element("td", {}, v.toFixed(this.decimals))),
        this.cells[i],
      ),
    );
    const table = element("table", {}, element("thead", {}, head), element("tbody", {}, ...lines));
    this.body.replaceChildren(
      element(
        "div",
        { class: "dl-table", tabindex: 0, role: "group", "aria-label": "Values" },
        table,
      ),
    );
    this.save.hidden = true;
  }

  paint(context, row, { epoch }) {
    const curve = this.player.reel.curves[0];
    this.spec.rows.forEach(([at], i) => {
      const point = curve[lastAtMost(curve, at, epochOf)];
      setText(
        this.cells[i],
        at <= epoch && point?.[0] === at ? point[this.spec.column].toFixed(this.decimals) : "…",
      );
    });
  }
}
