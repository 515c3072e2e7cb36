// Markup whose parts can be clicked, and a button that a key presses too.
import { element, setAttribute } from "../dom.js";
import { Button } from "./inputs.js";
import { Widget } from "./widget.js";

/** It sends the `data-pick` of what was clicked, and marks the parts that are `picked`. */
export class Sheet extends Widget {
  node = element("div", {
    role: "group",
    onclick: ({ target }) => {
      const part = target.closest("[data-pick]");
      if (part) this.send(part.dataset.pick);
    },
  });
  #html;
  #subject;

  configure(spec) {
    const { node } = this;
    if (spec.html !== this.#html) {
      const focused = node.contains(document.activeElement);
      node.innerHTML = this.#html = spec.html;
      if (focused) node.focus({ preventScroll: true });
    }
    if (spec.subject !== this.#subject) {
      node.scrollTop = 0;
      if (node.getBoundingClientRect().top < 0) node.scrollIntoView(); // the page itself scrolls
    }
    this.#subject = spec.subject;
    this.mark("sheet", spec);
    setAttribute(node, "aria-label", spec.label);
    setAttribute(node, "aria-live", spec.live);
    setAttribute(node, "tabindex", spec.scrolls ? 0 : undefined);
    for (const part of node.querySelectorAll("[data-pick]")) {
      part.classList.toggle("dl-picked", part.dataset.pick === spec.picked);
    }
  }
}

export class Shortcut extends Button {
  #listener = (event) => {
    const { key, target, ctrlKey, metaKey, altKey, shiftKey } = event;
    if (key !== this.spec.shortcut || ctrlKey || metaKey || altKey || shiftKey) return;
    if (target.closest?.("input[type=text], select, textarea, dialog")) return;
    event.preventDefault();
    this.button.click();
  };

  configure(spec) {
    super.configure(spec);
    setAttribute(this.button, "aria-keyshortcuts", spec.shortcut);
    document.addEventListener("keydown", this.#listener);
  }

  destroy() {
    document.removeEventListener("keydown", this.#listener);
  }
}
