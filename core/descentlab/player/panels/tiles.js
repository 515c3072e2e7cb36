// The small picture in each unit of a network: its value over the plane, a line or some rows.
import { Bitmap } from "../colors.js";
import { Layers, classOf, classScores, gridLayers, judge, share } from "../forward.js";

const PRODUCTS = 4e5; // about how many a frame may spend on a plane's tiles

export class Tiles {
  #bitmap = new Bitmap(); // all tiles, one above another
  #first = []; // each column's first tile

  configure(spec, lane, parameters) {
    const side = Math.round(Math.max(6, Math.min(18, Math.sqrt(PRODUCTS / parameters))));
    this.spec = spec;
    this.lane = lane;
    this.ofPlane = spec.extent?.length === 2;
    this.height = this.ofPlane ? side : 1;
    this.layers = spec.rows
      ? Layers.ofRows(lane.sizes, spec.rows)
      : gridLayers(lane.sizes, spec, spec.extent, this.ofPlane ? side : 2 * side, this.height);
    this.width = this.layers.count / this.height;
  }

  /** `columns` are the diagram's. */
  fill(row, columns, palette, cut) {
    const { count, values } = this.layers;
    const scores = classScores(this.layers, this.lane, row, cut);
    const verdict = this.spec.classes.length && judge(scores, count);
    this.#first = [0];
    for (const { size } of columns) this.#first.push(this.#first.at(-1) + size);
    this.#bitmap.resize(this.width, this.height * this.#first.at(-1));
    columns.forEach(({ size }, column) => {
      const isOutput = column === columns.length - 1;
      for (let unit = 0; unit < size; unit++) {
        const at = (this.#first[column] + unit) * count;
        if (isOutput && verdict) {
          const k = classOf(unit, this.lane, cut);
          const color = palette.classRgb(k);
          for (let p = 0; p < count; p++) {
            this.#bitmap.set(at + p, color, share(scores, count, verdict, k, p));
          }
        } else {
          const own = values[column].subarray(unit * count, (unit + 1) * count);
          this.#fillSigned(at, own, isOutput, palette);
        }
      }
    });
    this.#bitmap.flush();
  }

  /** A regression's output has the colours of its target; other units reach as far as they go. */
  #fillSigned(at, values, isOutput, palette) {
    let [middle, reach] = [0, 1];
    if (isOutput) {
      const [scale, offset] = this.spec.output;
      middle = (this.spec.values[0] - offset) / scale;
      reach = this.spec.values[1] / scale;
    } else {
      for (let p = 0; p < values.length; p++) reach = Math.max(reach, Math.abs(values[p]));
    }
    for (let p = 0; p < values.length; p++) {
      this.#bitmap.setSigned(at + p, (values[p] - middle) / reach, palette);
    }
  }

  draw(context, column, unit, x, y, size) {
    const { width, height } = this;
    const top = (this.#first[column] + unit) * height;
    context.imageSmoothingEnabled = this.ofPlane && size > width;
    context.drawImage(this.#bitmap.canvas, 0, top, width, height, x, y, size, size);
  }
}
