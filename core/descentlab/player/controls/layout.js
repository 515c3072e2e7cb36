// The elements of a screen that hold words or other elements.
import { button, element, setAttribute, setText } from "../dom.js";
import { Widget, classes } from "./widget.js";

export class Group extends Widget {
  node = element("div");
  holder = this.node;

  configure(spec) {
    this.mark("", spec);
    setAttribute(this.node, "role", spec.label && "group");
    setAttribute(this.node, "aria-label", spec.label);
  }
}

export class Drawer extends Widget {
  summary = element("summary");
  holder = element("div");
  node = element("details", { open: this.spec.open && "" }, this.summary, this.holder);

  configure(spec) {
    this.mark("drawer", spec);
    setText(this.summary, spec.label);
  }
}

export class Dialog extends Widget {
  opener = button("", () => this.send(true));
  title = element("strong");
  holder = element("div", { class: "dl-dialog-body" });
  dialog = element(
    "dialog",
    {
      onclose: () => this.spec.value && !this.dialog.open && this.send(false),
      onclick: ({ target }) => target === this.dialog && this.dialog.close(),
    },
    element(
      "div",
      { class: "dl-head" },
      this.title,
      button("✕", () => this.dialog.close(), "Close"),
    ),
    this.holder,
  );
  node = element("div", {}, this.opener, this.dialog);

  configure(spec) {
    this.mark("dialog", spec);
    setText(this.opener, spec.label);
    setText(this.title, spec.label);
    setAttribute(this.dialog, "aria-label", spec.label);
  }

  showValue() {
    if (!this.spec.value) this.dialog.close();
    else if (!this.dialog.open && this.dialog.isConnected) {
      this.dialog.showModal();
      this.holder.querySelector("input, select, button:not(.dl-help)")?.focus();
    }
  }
}

export class Words extends Widget {
  node = element("p");

  configure({ key, text, look, role }) {
    setText(this.node, text);
    setAttribute(this.node, "class", classes("words", look));
    setAttribute(this.node, "data-key", key);
    setAttribute(this.node, "role", role);
    setAttribute(this.node, "aria-level", role === "heading" ? 1 : undefined);
  }
}

export class Markup extends Widget {
  node = element("div");

  configure(spec) {
    this.mark("markup", spec);
    this.node.innerHTML = spec.html;
    for (const link of this.node.querySelectorAll("a")) {
      Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
    }
  }
}

export class Image extends Widget {
  node = element("img", { class: "dl-image" });

  configure({ label, source }) {
    Object.assign(this.node, { alt: label, src: source });
  }
}

export class Table extends Widget {
  node = element("div", { tabindex: 0, role: "group" });

  configure(spec) {
    this.mark("table", spec);
    setAttribute(this.node, "aria-label", spec.label);
    const line = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
    const { columns } = spec;
    const rows = (columns[0]?.[1] ?? []).map((_, row) => columns.map(([, cells]) => cells[row]));
    const headings = columns.map(([heading]) => heading);
    this.node.replaceChildren(
      element(
        "table",
        {},
        element("thead", {}, line("th", headings)),
        element("tbody", {}, ...rows.map((cells) => line("td", cells))),
      ),
    );
  }
}

export class Stage extends Widget {
  node = this.view.player.node;

  configure({ refusal }) {
    this.view.player.finding.refuse(refusal);
  }
}
