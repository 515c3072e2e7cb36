// A slider over the stops that the Lab names.
import { element, setAttribute, setText } from "../dom.js";
import { Grip } from "./grip.js";
import { Field } from "./widget.js";

export class Slider extends Field {
  #stops = [];
  #grip = new Grip((held) => this.send(this.#stop[0], { held }));
  #reading = element("span", { class: "dl-reading", "aria-hidden": "true" });

  constructor(...parts) {
    super(...parts);
    const release = () => this.#grip.release();
    const input = element("input", {
      type: "range",
      min: 0,
      step: 1,
      onpointerdown: ({ clientX }) => this.#grip.press(clientX),
      onpointermove: ({ clientX }) => this.#grip.move(clientX),
      oninput: () => {
        this.#showReading();
        if (this.spec.setting === "threshold") this.view.player.cuts.move(Number(this.#stop[0]));
        this.#grip.change();
      },
      onpointerup: release,
      onpointercancel: release,
      onchange: release,
      onblur: release,
    });
    this.build(input, this.#reading);
  }

  get #stop() {
    return this.#stops[this.input.valueAsNumber];
  }

  showValue() {
    if (this.#grip.isHeld) return; // the stops must not move under the finger
    this.#stops = this.spec.choices;
    setAttribute(this.input, "max", this.#stops.length - 1);
    this.input.value = this.#stops.findIndex(([value]) => value === this.spec.value);
    this.#showReading();
  }

  #showReading() {
    setText(this.#reading, this.#stop[1]);
    setAttribute(this.input, "aria-valuetext", this.#stop[1]);
  }
}
