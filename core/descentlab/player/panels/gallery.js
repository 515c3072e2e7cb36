// Small square pictures with captions: weights laid out as pixels, and the worst mistakes.
import { Bitmap } from "../colors.js";
import { Layers, judge, share } from "../forward.js";
import { Panel } from "./panel.js";
import { unpack } from "../wire.js";

const MISTAKES = 12;

class Gallery extends Panel {
  bitmap = new Bitmap();

  /** `fill(index, pixel, at)` colours one pixel of one picture; `slots` are laid out for. */
  hang(context, captions, slots, fill) {
    const { side } = this.spec;
    const { palette, bitmap, width, height } = this;
    const line = 18 * palette.scale;
    const sizeWith = (columns) =>
      Math.min(width / columns - 8, height / Math.ceil(slots / columns) - line - 2);
    const columns = Array.from({ length: slots }, (_, i) => i + 1).reduce((a, b) =>
      sizeWith(b) > sizeWith(a) ? b : a,
    );
    const size = Math.floor(sizeWith(columns));
    const step = width / columns;
    bitmap.resize(side, side * slots);
    captions.forEach((_, index) => {
      for (let pixel = 0; pixel < side * side; pixel++) {
        fill(index, pixel, index * side * side + pixel);
      }
    });
    const sheet = bitmap.flush();
    Object.assign(context, { font: palette.font(13), textAlign: "center", textBaseline: "middle" });
    Object.assign(context, {
      fillStyle: palette.text,
      strokeStyle: palette.muted,
      imageSmoothingEnabled: false,
    });
    captions.forEach((caption, index) => {
      const x = Math.round(step * (index % columns) + (step - size) / 2);
      const y = Math.floor(index / columns) * (size + line + 2) + 1;
      context.drawImage(sheet, 0, index * side, side, side, x, y, size, size);
      context.strokeRect(x - 0.5, y - 0.5, size + 1, size + 1);
      context.fillText(caption, x + size / 2, y + size + line / 2 + 1, step - 4);
    });
    this.captions = captions;
  }

  summary() {
    return this.captions.join(", ") || "none";
  }
}

export class ImagesPanel extends Gallery {
  showsModel = true;

  paint(context, row) {
    const { labels, side } = this.spec;
    const { columns } = this.lane;
    const stride = side * side + 1;
    const start = columns.bars ?? columns.parameters;
    const weights = row.subarray(start, start + labels.length * stride);
    const reach =
      0.8 *
      weights.reduce(
        (most, w, i) => (i % stride < stride - 1 ? Math.max(most, Math.abs(w)) : most),
        0.1,
      );
    this.hang(context, labels, labels.length, (index, pixel, at) => {
      this.bitmap.setSigned(at, weights[index * stride + pixel] / reach, this.palette);
    });
  }
}

export class MistakesPanel extends Gallery {
  configure(spec) {
    super.configure(spec);
    this.layers = Layers.ofRows(this.lane.sizes, spec.rows);
    this.targets = unpack(spec.rows.targets);
    this.pixels = unpack(spec.pixels);
  }

  paint(context, row) {
    const { targets } = this;
    const { side, rows } = this.spec;
    const count = targets.length;
    const scores = this.layers.run(this.lane, row);
    const verdict = judge(scores, count);
    const credit = (p) => share(scores, count, verdict, targets[p], p);
    const wrong = [...targets.keys()].filter((p) => verdict.best[p] !== targets[p]);
    const worst = wrong.sort((a, b) => credit(a) - credit(b)).slice(0, MISTAKES);
    const captions = worst.map(
      (p) => `${rows.classes[targets[p]]} → ${rows.classes[verdict.best[p]]}`,
    );
    this.hang(context, captions, MISTAKES, (index, pixel, at) => {
      const grey = 255 * this.pixels[worst[index] * side * side + pixel];
      this.bitmap.set(at, [grey, grey, grey], 1);
    });
  }
}
