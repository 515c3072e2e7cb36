// Buttons and native inputs. Each passes on what the visitor did, and holds no rule.
import { element, setAttribute, setChoices, setText } from "../dom.js";
import { Field, Widget, newId, picture } from "./widget.js";

export class Button extends Widget {
  button = element("button", { type: "button", onclick: (event) => this.#press(event) });
  node = element("div", {}, this.button);

  /** A `single` button may have just appeared under the second half of a double click. */
  #press({ detail }) {
    if (this.spec.disabled || (this.spec.single && detail > 1)) return;
    this.send();
    if (this.spec.reveals) this.view.player.reveal();
  }

  configure(spec) {
    this.mark("button", spec);
    if (spec.html) this.button.innerHTML = spec.html;
    else setText(this.button, spec.label);
    setAttribute(this.button, "title", spec.help);
    setAttribute(this.button, "aria-current", spec.current || undefined);
    // A button that is disabled outright would drop the keyboard's focus.
    setAttribute(this.button, "aria-disabled", spec.disabled || undefined);
  }
}

export class Toggle extends Widget {
  input = element("input", { type: "checkbox", onchange: () => this.send(this.input.checked) });
  text = element("span");
  label = element("label", {}, this.input, this.text);
  node = element("div", {}, this.label);

  configure(spec) {
    this.mark("toggle", spec);
    setText(this.text, spec.label);
    setAttribute(this.label, "title", spec.help);
    this.input.disabled = Boolean(spec.disabled);
    this.label.querySelector("svg")?.remove();
    if (spec.picture) this.input.after(picture(spec.picture));
  }

  showValue() {
    this.input.checked = this.spec.value;
  }
}

export class Menu extends Field {
  constructor(...parts) {
    super(...parts);
    this.build(element("select", { onchange: () => this.send(this.input.value) }));
  }

  configure(spec) {
    super.configure(spec);
    const choices = JSON.stringify(spec.choices);
    if (choices !== this.choices) setChoices(this.input, spec.choices, spec.value);
    this.choices = choices;
  }

  showValue() {
    if (this.input.value !== this.spec.value) this.input.value = this.spec.value;
  }
}

export class TextBox extends Field {
  #typing = false;

  constructor(...parts) {
    super(...parts);
    const done = () => {
      if (this.#typing) this.send(this.input.value);
      this.#typing = false;
    };
    this.build(
      element("input", {
        type: "text",
        autocomplete: "off",
        spellcheck: "false",
        oninput: () => (this.#typing = true),
        onchange: done,
        onblur: done,
        onkeydown: ({ key }) => {
          if (key !== "Enter" || !this.spec.submits) return;
          done();
          this.send("", { key: this.spec.submits }); // as a press of that button
        },
      }),
    );
  }

  configure(spec) {
    super.configure(spec);
    setAttribute(this.input, "maxlength", spec.most);
    setAttribute(this.input, "aria-invalid", spec.refusal && true);
  }

  showValue() {
    if (!this.#typing && this.input.value !== this.spec.value) this.input.value = this.spec.value;
  }
}

/** Longer text. It is passed on in each pause, so that closing the tab loses none of it. */
export class TextArea extends Field {
  #pause = null;

  constructor(...parts) {
    super(...parts);
    const done = () => {
      if (this.#pause !== null) this.send(this.input.value);
      clearTimeout(this.#pause);
      this.#pause = null;
    };
    const oninput = () => {
      clearTimeout(this.#pause);
      this.#pause = setTimeout(done, 400);
    };
    this.build(element("textarea", { rows: 4, oninput, onblur: done }));
  }

  configure(spec) {
    super.configure(spec);
    setAttribute(this.input, "maxlength", spec.most);
  }

  showValue() {
    if (this.#pause !== null || this.input.value === this.spec.value) return;
    this.input.value = this.spec.value;
  }
}

export class FileBox extends Field {
  constructor(...parts) {
    super(...parts);
    this.build(element("input", { type: "file", onchange: () => this.#read() }));
  }

  #read() {
    const [file] = this.input.files;
    if (!file) return;
    const reader = new FileReader();
    reader.onload = () => {
      this.send(reader.result.split(",")[1]);
      this.input.value = ""; // so that the same file can be given again once it is mended
    };
    reader.readAsDataURL(file.slice(0, this.spec.most));
  }
}

/** Radio buttons, each a thumbnail or a word. */
export class Tiles extends Widget {
  #name = newId();
  head = element("div", { class: "dl-head" });
  list = element("div", { class: "dl-choices" });
  node = element("div", { role: "radiogroup" }, this.head, this.list);

  configure(spec) {
    this.mark("field tiles", spec);
    setAttribute(this.node, "aria-label", spec.label);
    const chosen = spec.choices.find(([value]) => value === spec.value)?.[1];
    setText(this.head, `${spec.label}: ${chosen}`);
    setAttribute(this.head, "title", spec.help);
    const choices = JSON.stringify(spec.choices);
    if (choices === this.choices) return;
    this.choices = choices;
    this.list.replaceChildren(...spec.choices.map((choice) => this.#tile(...choice)));
  }

  #tile(value, label) {
    const paths = this.spec.pictures?.[value];
    const onchange = () => this.send(value);
    const input = element("input", { type: "radio", name: this.#name, value, onchange });
    if (!paths) return element("label", {}, input, label);
    input.setAttribute("aria-label", label);
    return element("label", { class: "dl-thumbnail", title: label }, input, picture(paths));
  }

  showValue() {
    for (const input of this.list.querySelectorAll("input")) {
      input.checked = input.value === this.spec.value;
    }
  }
}
