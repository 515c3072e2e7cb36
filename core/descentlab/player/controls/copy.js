// Text to take elsewhere, with a button that copies it.
import { element, setAttribute, setText } from "../dom.js";
import { Field } from "./widget.js";

export class CopyBox extends Field {
  button = element("button", {
    type: "button",
    "aria-live": "polite",
    onclick: () => this.#copy(),
    onblur: () => setText(this.button, "Copy"),
  });

  constructor(...parts) {
    super(...parts);
    const box = element("textarea", { readonly: "", onclick: () => box.select() });
    this.build(box, this.button);
  }

  configure(spec) {
    super.configure(spec);
    Object.assign(this.input, { value: spec.value, rows: spec.rows });
    setAttribute(this.input, "wrap", spec.rows > 1 ? "soft" : "off");
    setAttribute(this.button, "title", `Copy: ${spec.label}`);
    setText(this.button, "Copy");
  }

  // navigator.clipboard exists only on https, and a classroom is served on plain http.
  #copy() {
    this.input.focus({ preventScroll: true });
    this.input.select();
    if (!document.execCommand("copy")) return;
    this.button.focus();
    setText(this.button, "Copied");
  }
}
