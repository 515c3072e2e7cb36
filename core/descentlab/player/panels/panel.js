// A panel: a title, a readout, a canvas and a note. Each kind of panel paints its own marks.
import { button, checkbox, element, select, setAttribute, setText } from "../dom.js";
import { savePicture } from "./picture.js";

const TOUCH_MS = 3000;

export class Panel {
  width = 0;
  height = 0;
  pointer = null;
  stale = true;
  showsModel = false; // if so, it gets every frame on a slow device too
  #drawn = null;
  #summarised = -Infinity;
  #lingering = 0;

  /** A `named` panel is one of a race, and carries its run's name. */
  constructor(player, laneIndex, named) {
    Object.assign(this, { player, laneIndex, named });
    this.title = element("span", { class: "dl-title" });
    this.options = element("span", { class: "dl-tools" });
    this.tools = element("span", { class: "dl-tools" });
    this.readout = element("div", { class: "dl-readout" });
    this.canvas = element("canvas", { role: "img" });
    this.context = this.canvas.getContext("2d");
    this.tip = element("div", { class: "dl-tip", hidden: "" });
    this.body = element("div", { class: "dl-body" }, this.canvas, this.tip);
    this.note = element("div", { class: "dl-note" });
    this.save = button("PNG", () => savePicture(this), "Save as PNG");
    this.save.className = "dl-save";
    const header = element(
      "div",
      { class: "dl-header" },
      this.title,
      this.options,
      this.tools,
      this.save,
    );
    this.node = element(
      "div",
      { class: "dl-panel", role: "group" },
      header,
      this.readout,
      this.body,
      this.note,
    );

    this.body.addEventListener("pointermove", (event) => this.#point(event));
    this.body.addEventListener("pointerdown", (event) => this.#point(event));
    this.body.addEventListener(
      "pointerleave",
      (event) => event.pointerType === "touch" || this.#point(null),
    );
    this.observer = new ResizeObserver(([{ contentRect }]) => this.#resize(contentRect));
    this.observer.observe(this.body);
  }

  get lane() {
    return this.player.reel.show.lanes[this.laneIndex];
  }

  /** Of two classes, the positive one and its threshold. */
  get cut() {
    return this.player.cuts.of(this.laneIndex);
  }

  get palette() {
    return this.player.palette;
  }

  /** Lists these entries by name in the readout, and returns a cell for each one's value. */
  layOutReadout(entries) {
    const cells = entries.map(() => element("span", { class: "dl-value" }));
    const entry = ({ name }, i) =>
      element("div", {}, element("span", { class: "dl-name" }, name), cells[i]);
    this.readout.replaceChildren(...entries.map(entry));
    return cells;
  }

  /** Called with each new run or description. Kinds extend it. */
  configure(spec) {
    const earlier = this.spec;
    this.spec = spec;
    const title = this.named ? this.lane.name : spec.title;
    setText(this.title, title);
    this.title.title = title;
    this.title.style.borderColor = this.named ? this.palette.classColor(this.laneIndex) : "";
    setText(this.note, spec.note ?? "");
    setAttribute(this.node, "aria-label", title);
    setAttribute(this.node, "data-kind", spec.kind);
    const layout = (controls) =>
      JSON.stringify(controls?.map(({ option, choices }) => [option, choices]));
    if (layout(earlier?.controls) !== layout(spec.controls)) {
      const usable = (spec.controls ?? []).filter(
        ({ choices }) => this.player.connection || !choices,
      );
      this.options.replaceChildren(...usable.map((control) => this.#control(control)));
    }
    // Until Python has heard of it, what the visitor chose is newer than the description.
    const choosing = this.player.connection?.awaits(({ kind }) => kind === "view");
    for (const input of choosing ? [] : this.options.querySelectorAll("select, input")) {
      const { value } = spec.controls.find(({ option }) => option === input.name);
      input[input.type === "checkbox" ? "checked" : "value"] = value;
    }
    this.#drawn = null;
    this.stale = true;
  }

  #control({ option, label, value, choices }) {
    const set = (chosen) => this.player.setOptions({ [option]: chosen });
    const menu = choices && select(label, [...choices.entries()], value, (at) => set(Number(at)));
    const control = menu ? element("label", {}, label, menu) : checkbox(label, value, set);
    control.querySelector("select, input").name = option;
    return control;
  }

  placeOf(event) {
    const { left, top } = this.body.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  #point(event) {
    this.pointer = event && this.placeOf(event);
    // A finger never leaves, so what it points at is shown for a while.
    clearTimeout(this.#lingering);
    if (event?.pointerType === "touch") {
      this.#lingering = setTimeout(() => this.#point(null), TOUCH_MS);
    }
    if (this.hover) this.redraw();
  }

  #resize({ width, height }) {
    if (!width || !height) return;
    this.width = Math.floor(width);
    this.height = Math.floor(height);
    Object.assign(this.canvas.style, { width: `${this.width}px`, height: `${this.height}px` });
    this.resized?.();
    this.setDensity();
  }

  /** Sets the canvas's pixels for each of the page's. That clears it, so it is drawn at once. */
  setDensity(density = Math.min(devicePixelRatio, 2)) {
    this.density = density;
    Object.assign(this.canvas, { width: this.width * density, height: this.height * density });
    this.stale = true;
    if (this.#drawn && this.player.reel) this.show(this.#drawn);
  }

  redraw() {
    this.stale = true;
    this.player.wake();
  }

  /** `moment` is { frame, epoch, moving, reading, slow }; text changes only if `reading`. */
  show(moment) {
    const drawn = this.#drawn;
    if (
      !this.stale &&
      drawn?.frame === moment.frame &&
      drawn.moving === moment.moving &&
      (drawn.reading || !moment.reading)
    ) {
      return;
    }
    this.#drawn = moment;
    const row = moment.frame.rows[this.laneIndex];
    if (this.width) this.#paint(row, moment);
    // Text comes last, because setting a canvas's font lays out all that has changed before it.
    if (moment.reading) this.read?.(row, moment);
    if (this.width) this.#summarise(row, moment);
  }

  #paint(row, moment) {
    this.stale = false;
    const { context } = this;
    context.setTransform(this.density, 0, 0, this.density, 0, 0);
    context.clearRect(0, 0, this.width, this.height);
    context.save();
    this.paint(context, row, moment);
    context.restore();
    this.overlay?.(context);
    this.#showTip(this.pointer && this.hover?.(context, row, moment));
  }

  #summarise(row, moment) {
    if (!moment.moving || performance.now() > this.#summarised + 1000) {
      this.#summarised = performance.now();
      const summary = this.summary?.(row, moment) ?? this.readout.textContent;
      this.canvas.setAttribute(
        "aria-label",
        `${this.title.textContent} at epoch ${moment.epoch.toFixed(1)}: ${summary}`,
      );
    }
  }

  #showTip(text) {
    if (this.tip.hidden !== !text) this.tip.hidden = !text;
    if (!text) return;
    setText(this.tip, text);
    const { x, y } = this.pointer;
    const [leftward, upward] = [x > this.width / 2, y > this.height / 2];
    this.tip.style.transform =
      `translate(${x + (leftward ? -12 : 12)}px, ${y + (upward ? -12 : 12)}px) ` +
      `translate(${leftward ? "-100%" : 0}, ${upward ? "-100%" : 0})`;
  }

  destroy() {
    this.observer.disconnect();
    this.node.remove();
  }
}
