// The network: a small picture in each unit, and its weights as lines or matrices.
import { Bitmap } from "../colors.js";
import { Diagram } from "./diagram.js";
import { setAttribute } from "../dom.js";
import { showExample } from "./example.js";
import { number } from "../format.js";
import { NetworkEditor } from "./network_editor.js";
import { Panel } from "./panel.js";
import { Tiles } from "./tiles.js";

const thickness = (weight) => Math.min(4, 0.4 + 1.4 * Math.abs(weight) ** 0.8);

function shortened(context, label, most) {
  let text = label;
  while (text.length > 3 && context.measureText(text).width > most) text = `${text.slice(0, -2)}…`;
  return text;
}

export class NetworkPanel extends Panel {
  tiles = new Tiles();
  matrices = [];
  editor = new NetworkEditor(this);

  configure(spec) {
    super.configure(spec);
    const { sizes } = this.lane;
    this.starts = [this.lane.columns.parameters]; // of each layer's weights in a row
    sizes
      .slice(1)
      .forEach((units, layer) => this.starts.push(this.starts[layer] + units * (sizes[layer] + 1)));
    this.tiles.configure(spec, this.lane, this.starts.at(-1) - this.starts[0]);
    this.editor.configure();
    if (this.width) this.resized();
  }

  resized() {
    const { context, spec, palette } = this;
    const { sizes } = this.lane;
    context.font = palette.font(13);
    const fitted = (labels) =>
      labels.length > 12 ? [] : labels.map((label) => shortened(context, label, this.width / 5));
    this.labels = { inputs: fitted(spec.shortInputs), outputs: fitted(spec.outputs) };
    const room = (labels) =>
      4 + Math.max(0, ...labels.map((label) => 6 + context.measureText(label).width));
    const left = room(this.labels.inputs);
    const width = this.width - left - room(this.labels.outputs);
    const top = this.editor.roomFor(width / (sizes.length - 0.5));
    this.diagram = new Diagram(sizes, { left, top, width, height: this.height - top - 4 });
    this.editor.place(this.diagram);
  }

  weight(row, { layer, unit, source }) {
    return row[this.starts[layer] + unit * (this.lane.sizes[layer] + 1) + source];
  }

  unitName(column, unit) {
    if (column === 0) return this.spec.inputs[unit] ?? "bias";
    if (unit === this.lane.sizes[column]) return "bias";
    return column === this.lane.sizes.length - 1
      ? this.spec.outputs[unit]
      : `layer ${column}, unit ${unit + 1}`;
  }

  paint(context, row) {
    this.row = row;
    this.diagram.matrices.forEach((box, layer) =>
      box ? this.#drawMatrix(context, row, layer, box) : this.#drawLines(context, row, layer),
    );
    const { palette, spec } = this;
    this.tiles.fill(row, this.diagram.columns, palette, this.cut);
    const last = this.diagram.columns.length - 1;
    Object.assign(context, {
      font: palette.font(13),
      textBaseline: "middle",
      fillStyle: palette.text,
    });
    Object.assign(context, { strokeStyle: palette.muted, lineWidth: 1, globalAlpha: 1 });
    this.diagram.columns.forEach(({ units, tile, folded }, column) => {
      units.forEach(({ x, y }, unit) => {
        this.tiles.draw(context, column, unit, x, y, tile);
        // Stripes run together without a frame.
        if (!folded || spec.rows) context.strokeRect(x - 0.5, y - 0.5, tile + 1, tile + 1);
        if (folded) return;
        context.textAlign = column ? "left" : "right";
        if (column === 0) context.fillText(this.labels.inputs[unit], x - 6, y + tile / 2);
        if (column === last) {
          context.fillText(this.labels.outputs[unit], x + tile + 6, y + tile / 2);
        }
      });
    });
    const example = spec.extent && this.player.example;
    setAttribute(this.node, "data-example", example && showExample(context, this, row, example));
    if (!this.pointer) this.#setFocus(null);
  }

  #drawLines(context, row, layer) {
    const { palette, diagram } = this;
    const [inputs, units] = this.lane.sizes.slice(layer);
    for (let unit = 0, at = this.starts[layer]; unit < units; unit++) {
      for (let source = 0; source <= inputs; source++) {
        const weight = row[at++];
        const color = weight < 0 ? palette.negative : palette.positive;
        context.beginPath();
        if (source === inputs) {
          context.globalAlpha = 1;
          context.fillStyle = weight ? color : palette.muted;
          context.arc(
            ...diagram.biasDot(layer, unit),
            1.6 + 0.55 * thickness(weight),
            0,
            2 * Math.PI,
          );
          context.fill();
          continue;
        }
        const [x0, y0, x1, y1] = diagram.line(layer, unit, source);
        context.globalAlpha = weight ? Math.min(0.9, 0.25 + 0.5 * Math.abs(weight)) : 0.25;
        context.strokeStyle = weight ? color : palette.muted;
        context.lineWidth = Math.max(1, thickness(weight));
        context.moveTo(x0, y0);
        context.lineTo(x1, y1);
        context.stroke();
      }
    }
  }

  #drawMatrix(context, row, layer, { x, y, width, height }) {
    const [inputs, units] = this.lane.sizes.slice(layer);
    const bitmap = (this.matrices[layer] ??= new Bitmap());
    const weights = row.subarray(this.starts[layer], this.starts[layer] + units * (inputs + 1));
    let squares = 0;
    for (let i = 0; i < weights.length; i++) squares += weights[i] * weights[i];
    const reach = 2.5 * Math.sqrt(squares / weights.length) || 1;
    bitmap.resize(inputs + 1, units);
    for (let i = 0; i < weights.length; i++) bitmap.setSigned(i, weights[i] / reach, this.palette);
    Object.assign(context, {
      globalAlpha: 1,
      imageSmoothingEnabled: false,
      strokeStyle: this.palette.muted,
      lineWidth: 1,
    });
    context.drawImage(bitmap.flush(), x, y, width, height);
    context.strokeRect(x, y, width, height);
  }

  hover(context, row) {
    const found =
      this.editor.dragged ?? (this.editor.isOpen ? null : this.diagram.at(this.pointer));
    const { palette } = this;
    const isUnit = found?.column !== undefined;
    const name = isUnit && this.unitName(found.column, found.unit);
    const inField = isUnit && this.tiles.ofPlane;
    this.#setFocus(
      inField && found.column < this.lane.sizes.length - 1
        ? { layer: found.column, unit: found.unit, name }
        : null,
    );
    this.body.style.cursor = found && !isUnit && this.spec.canEdit ? "ew-resize" : "";
    if (!found) return null;
    Object.assign(context, { strokeStyle: palette.text, lineWidth: 2, fillStyle: palette.paper });
    if (isUnit) {
      const { units, tile } = this.diagram.columns[found.column];
      const { x, y } = units[found.unit];
      const size = inField ? tile : 140;
      const [left, top] = [
        [x, this.width],
        [y, this.height],
      ].map(([at, most]) => Math.max(1, Math.min(at - (size - tile) / 2, most - size - 1)));
      context.fillRect(left, top, size, size);
      this.tiles.draw(context, found.column, found.unit, left, top, size);
      context.strokeRect(left, top, size, size);
      return name;
    }
    if (!this.diagram.matrices[found.layer] && found.source < this.lane.sizes[found.layer]) {
      const [x0, y0, x1, y1] = this.diagram.line(found.layer, found.unit, found.source);
      context.stroke(new Path2D(`M${x0} ${y0}L${x1} ${y1}`));
    }
    const ends = [
      this.unitName(found.layer, found.source),
      this.unitName(found.layer + 1, found.unit),
    ];
    return `${ends.join(" → ")}\n${number(this.weight(row, found))}`;
  }

  #setFocus(focus) {
    if (focus?.name === this.player.focus?.name) return;
    this.player.focus = focus;
    this.player.grid.redrawAround(this);
  }

  summary(row) {
    const largest = row
      .subarray(this.starts[0])
      .reduce((most, weight) => Math.max(most, Math.abs(weight)), 0);
    return `layers of ${this.lane.sizes.join(", ")} units; the largest weight is ${number(largest, 3)}.`;
  }

  destroy() {
    this.#setFocus(null);
    super.destroy();
  }
}
