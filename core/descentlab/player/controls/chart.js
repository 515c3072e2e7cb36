// A Plotly figure that the Lab sends whole, and the bar that asks for more of its training.
import { button, element, saveFile, setAttribute, setText } from "../dom.js";
import { DRAG_MODE, turnToPlot } from "../plotting.js";
import { Widget } from "./widget.js";

const USUAL_TYPE = 14; // pixels
const CONFIG = { displayModeBar: false, showTips: false };

export class Chart extends Widget {
  chart = element("div", { role: "img" });
  save = Object.assign(
    button("PNG", () => this.#save(), "Save as PNG"),
    { className: "dl-save" },
  );
  node = element(
    "div",
    { class: "dl-sweep", "data-testid": this.spec.key, ontransitionend: () => this.#draw() },
    this.chart,
    this.save,
  );
  #observer = new ResizeObserver(() => this.#draw());
  #queued = false;

  configure() {
    setAttribute(this.chart, "aria-label", this.spec.label);
    this.#observer.observe(this.chart);
    this.#draw();
  }

  async #draw() {
    if (this.#queued) return;
    this.#queued = true;
    this.library = await this.view.host.plotly();
    await turnToPlot();
    this.#queued = false;
    const { clientWidth: width, clientHeight: height } = this.chart;
    if (!width) return;
    const { figure, ink, status, done } = this.spec;
    const { color, fontFamily, fontSize } = getComputedStyle(this.node);
    const scale = parseFloat(fontSize) / USUAL_TYPE;
    const state = [figure, color, width, height, scale].join();
    if (state !== this.drawn) {
      const { data, layout } = JSON.parse(figure.replaceAll(ink, color));
      Object.assign(layout, { width, height, dragmode: DRAG_MODE });
      Object.assign(layout.font, { family: fontFamily, size: layout.font.size * scale });
      for (const side of "lrtb") layout.margin[side] *= scale;
      const { l, r, t, b } = layout.margin;
      for (const tiles of data.filter((trace) => trace.texttemplate)) {
        const wide = (width - l - r) / tiles.z[0].length;
        const tall = (height - t - b) / tiles.z.length;
        if (wide < 44 || tall < 14) delete tiles.texttemplate; // too small to read
        tiles.textfont.size = Math.min(15 * scale, wide / 4.2, 0.8 * tall);
      }
      this.library.react(this.chart, data, layout, CONFIG);
      if (!this.drawn) {
        this.chart.on("plotly_click", ({ points: [{ customdata }] }) => {
          if (customdata) this.send([this.spec.id, ...customdata]);
        });
      }
      this.drawn = state;
    }
    setAttribute(this.node, "data-status", status);
    setAttribute(this.node, "data-done", done);
  }

  async #save() {
    const paper = getComputedStyle(this.view.root).backgroundColor;
    const { data, layout } = this.chart;
    const { width, height } = layout;
    const image = await this.library.toImage(
      { data, layout: { ...layout, paper_bgcolor: paper } },
      { format: "png", width, height, scale: 2 },
    );
    saveFile(`${this.spec.key}.png`, image);
  }

  destroy() {
    this.#observer.disconnect();
    if (this.drawn) this.library.purge(this.chart);
  }
}

export class Progress extends Widget {
  text = element("span");
  bar = element("progress");
  node = element("label", { class: "dl-progress" }, this.text, this.bar);
  #asked = null;

  configure({ label, value, round }) {
    setText(this.text, label);
    this.bar.value = value;
    this.#asked = null;
    // On the next refresh of the screen, so that a hidden tab asks for nothing.
    if (round) this.#asked = requestAnimationFrame(() => this.send());
  }

  destroy() {
    cancelAnimationFrame(this.#asked);
  }
}
