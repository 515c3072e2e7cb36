// What every element that the Lab describes has in common.
import { element, setAttribute, setText } from "../dom.js";

const SVG = "http://www.w3.org/2000/svg";
let ids = 0;

export const newId = () => `dl-${Math.random().toString(36).slice(2, 6)}-${++ids}`;

export const classes = (...looks) =>
  looks
    .flatMap((look) => look?.split(" ") ?? [])
    .flatMap((name) => (name ? [`dl-${name}`] : []))
    .join(" ");

/** `paths` holds the attributes of each path in a square from 0 to 100. */
export function picture(paths) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 100 100");
  svg.setAttribute("aria-hidden", "true");
  for (const attributes of paths) {
    const path = svg.appendChild(document.createElementNS(SVG, "path"));
    for (const [name, value] of Object.entries(attributes)) path.setAttribute(name, value);
  }
  return svg;
}

export class Widget {
  #refusal = element("p", { class: "dl-alert", role: "alert" });

  constructor(view, spec) {
    Object.assign(this, { view, spec });
  }

  send(value = "", more = {}) {
    this.view.connection.act({ kind: "control", key: this.spec.key, value: `${value}`, ...more });
  }

  /** Gives the element its classes and names, and shows the Lab's refusal inside it. */
  mark(kind, { key, look, setting, refusal }) {
    setAttribute(this.node, "class", classes(kind, look));
    setAttribute(this.node, "data-key", key);
    setAttribute(this.node, "data-setting", setting);
    setText(this.#refusal, refusal ?? "");
    if (!refusal) this.#refusal.remove();
    else if (!this.#refusal.parentNode) this.node.append(this.#refusal);
  }
}

/** A native input under its label, with its help one click away. */
export class Field extends Widget {
  label = element("label", { for: newId() });
  #help = element("p", { class: "dl-note", hidden: "" });
  #opener = element(
    "button",
    {
      type: "button",
      class: "dl-help",
      tabindex: -1, // the input has the same words as its description
      "aria-hidden": "true",
      onclick: () => this.#help.toggleAttribute("hidden"),
    },
    "?",
  );

  build(input, ...besideLabel) {
    this.input = Object.assign(input, { id: this.label.htmlFor });
    const head = element("div", { class: "dl-head" }, this.label, this.#opener, ...besideLabel);
    this.node = element("div", {}, head, input, this.#help);
  }

  configure(spec) {
    this.mark(`field ${spec.type}`, spec);
    setText(this.label, spec.label);
    setText(this.#help, spec.help ?? "");
    this.#opener.hidden = !spec.help;
    this.#opener.title = spec.help ?? "";
    setAttribute(this.input, "aria-description", spec.help);
    this.input.disabled = Boolean(spec.disabled);
  }
}
