// Draws a sweep's figure as it fills in, and asks Python for each next turn of training.
import { button, element, setAttribute } from "./dom.js";
import { Connection } from "./connection.js";
import { plotly, styled } from "./mount.js";
import { DRAG_MODE } from "./panels/plot.js";

const CONFIG = { displayModeBar: false, showTips: false };

class SweepChart {
  #scheduled = 0;

  constructor(parent, library, send) {
    this.library = library;
    this.line = new Connection(send, () => this.#ask());
    this.chart = element("div", { role: "img" });
    const save = button("PNG", () => this.#save(), "Save as PNG");
    save.className = "dl-save";
    this.root = element(
      "div",
      { class: "dl-player dl-sweep", "data-testid": "sweep" },
      this.chart,
      save,
    );
    parent.append(this.root);
    this.observer = new ResizeObserver(() => this.#draw());
    this.observer.observe(this.chart);
    this.root.addEventListener(
      "transitionend",
      ({ target }) => target === this.root && this.#draw(),
    );
  }

  receive(text) {
    this.batch = JSON.parse(text);
    if (this.batch.figure) this.held = this.batch; // Python leaves out a figure that is here
    this.line.answered(this.batch);
    this.#draw();
    this.#ask();
  }

  #draw() {
    if (!this.held || !this.chart.clientWidth) return;
    const { figure, version } = this.held;
    const { ink, summary, status, done } = this.batch;
    const { color, fontFamily } = getComputedStyle(this.root);
    const { clientWidth: width, clientHeight: height } = this.chart;
    const state = [version, color, width, height].join();
    if (state !== this.drawn) {
      const { data, layout } = JSON.parse(figure.replaceAll(ink, color));
      Object.assign(layout, { width, height, dragmode: DRAG_MODE });
      layout.font.family = fontFamily;
      const { l, r, t, b } = layout.margin;
      for (const tiles of data.filter((trace) => trace.texttemplate)) {
        const [wide, tall] = [
          (width - l - r) / tiles.z[0].length,
          (height - t - b) / tiles.z.length,
        ];
        if (wide < 44 || tall < 14) delete tiles.texttemplate; // too small to read
      }
      this.library.react(this.chart, data, layout, CONFIG);
      if (!this.drawn) {
        this.chart.on("plotly_click", ({ points }) => this.#open(points[0].customdata));
      }
      this.drawn = state;
    }
    setAttribute(this.chart, "aria-label", summary);
    for (const [name, value] of Object.entries({ status, done })) {
      setAttribute(this.root, `data-${name}`, value);
    }
  }

  #open(run) {
    if (!run) return;
    this.line.act({ run, sweep: this.held.sweep });
    this.#ask();
  }

  /** On the next refresh of the screen, so that a hidden tab asks for nothing. */
  #ask() {
    cancelAnimationFrame(this.#scheduled);
    this.#scheduled = requestAnimationFrame(() => {
      const has = this.held?.version;
      const { status, version } = this.batch;
      this.line.ask(status === "training" || has !== version ? {} : null, { has });
    });
  }

  async #save() {
    const paper = getComputedStyle(this.root).backgroundColor;
    const { data, layout } = this.chart;
    const { width, height } = layout;
    const href = await this.library.toImage(
      { data, layout: { ...layout, paper_bgcolor: paper } },
      { format: "png", width, height, scale: 2 },
    );
    element("a", { href, download: "sweep.png" }).click();
  }

  destroy() {
    cancelAnimationFrame(this.#scheduled);
    this.observer.disconnect();
    this.line.close();
    this.library.purge(this.chart);
    this.root.remove();
  }
}

export async function mount(parent, send) {
  await styled;
  return new SweepChart(parent, await plotly, send);
}
