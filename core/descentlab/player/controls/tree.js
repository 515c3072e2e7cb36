// Lays out the tree of nodes that the Lab describes, and keeps the elements that it has already.
import { setChildren } from "../dom.js";
import { Chart, Progress } from "./chart.js";
import { CopyBox } from "./copy.js";
import { Button, FileBox, Menu, TextArea, TextBox, Tiles, Toggle } from "./inputs.js";
import { Dialog, Drawer, Group, Image, Markup, Stage, Table, Words } from "./layout.js";
import { Sheet, Shortcut } from "./sheet.js";
import { Slider } from "./slider.js";

const TYPES = {
  button: Button,
  chart: Chart,
  copy: CopyBox,
  dialog: Dialog,
  drawer: Drawer,
  file: FileBox,
  group: Group,
  image: Image,
  markup: Markup,
  menu: Menu,
  progress: Progress,
  sheet: Sheet,
  shortcut: Shortcut,
  slider: Slider,
  stage: Stage,
  table: Table,
  text: TextBox,
  textarea: TextArea,
  tiles: Tiles,
  toggle: Toggle,
  words: Words,
};

export class Tree {
  #widgets = new Map();

  constructor(view) {
    this.view = view;
  }

  /** Returns the root's element. A node that has only a key is as it was. */
  update(root) {
    const earlier = this.#widgets;
    this.#widgets = new Map();
    const { node } = this.#widgetFor(root, earlier);
    for (const [key, widget] of earlier) if (this.#widgets.get(key) !== widget) widget.destroy?.();
    for (const [key, widget] of this.#widgets) {
      // Until the Lab has heard of it, what the visitor chose is newer than the description.
      if (!this.view.connection.awaits((message) => message.key === key)) widget.showValue?.();
    }
    return node;
  }

  #widgetFor(spec, earlier) {
    let widget = earlier.get(spec.key);
    if (!spec.type) {
      widget.spec.children.forEach(({ key }) => this.#widgetFor({ key }, earlier));
    } else {
      if (widget?.spec.type !== spec.type) widget = new TYPES[spec.type](this.view, spec);
      widget.spec = spec;
      widget.configure(spec);
      const children = spec.children.map((child) => this.#widgetFor(child, earlier).node);
      if (widget.holder) setChildren(widget.holder, children);
    }
    this.#widgets.set(spec.key, widget);
    return widget;
  }
}
