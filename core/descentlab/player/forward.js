// Multiplies and looks up. The browser knows no model: weights and activation tables are data.
import { unpack } from "./wire.js";

/** Values of `count` points in every layer, a unit after another. Layer 0 is the inputs. */
export class Layers {
  constructor(sizes, inputs, count) {
    this.sizes = sizes;
    this.count = count;
    this.values = [Float32Array.from(inputs)];
    for (const size of sizes.slice(1)) this.values.push(new Float32Array(size * count));
  }

  static ofRows(sizes, rows) {
    const x = unpack(rows.x);
    return new Layers(sizes, x, x.length / sizes[0]);
  }

  /** Returns the last layer. */
  run(lane, row) {
    const { sizes, count, values } = this;
    let at = lane.columns.parameters;
    for (let layer = 1; layer < sizes.length; layer++) {
      weigh(values[layer], sizes[layer], values[layer - 1], sizes[layer - 1], count, row, at);
      at += sizes[layer] * (sizes[layer - 1] + 1);
      if (layer < sizes.length - 1) lookUp(values[layer], lane.activations[layer - 1]);
    }
    return values.at(-1);
  }
}

/**
 * out = weights × below + biases. Two units (u, v) and four points (p, q, r, s) at a time share
 * what is read, which saves a third of the time. At an uneven end, the last one is done twice.
 */
function weigh(out, units, below, inputs, count, weights, at) {
  for (let u = 0; u < units; u += 2) {
    const v = Math.min(u + 1, units - 1);
    const ofU = at + u * (inputs + 1);
    const ofV = at + v * (inputs + 1);
    for (let p = 0; p < count; p += 4) {
      const q = Math.min(p + 1, count - 1);
      const r = Math.min(p + 2, count - 1);
      const s = Math.min(p + 3, count - 1);
      let up = weights[ofU + inputs];
      let vp = weights[ofV + inputs];
      let uq = up;
      let ur = up;
      let us = up;
      let vq = vp;
      let vr = vp;
      let vs = vp;
      for (let input = 0, from = 0; input < inputs; input++, from += count) {
        const wu = weights[ofU + input];
        const wv = weights[ofV + input];
        const xp = below[from + p];
        const xq = below[from + q];
        const xr = below[from + r];
        const xs = below[from + s];
        up += wu * xp;
        uq += wu * xq;
        ur += wu * xr;
        us += wu * xs;
        vp += wv * xp;
        vq += wv * xq;
        vr += wv * xr;
        vs += wv * xs;
      }
      out[u * count + p] = up;
      out[u * count + q] = uq;
      out[u * count + r] = ur;
      out[u * count + s] = us;
      out[v * count + p] = vp;
      out[v * count + q] = vq;
      out[v * count + r] = vr;
      out[v * count + s] = vs;
    }
  }
}

function lookUp(values, { table, reach, repeats }) {
  const last = table.length - 2;
  const density = (last + 1) / (2 * reach);
  for (let i = 0; i < values.length; i++) {
    let place = (values[i] + reach) * density;
    if (repeats) place -= Math.floor(place / (last + 1)) * (last + 1);
    const index = place <= 0 ? 0 : Math.min(place, last) | 0;
    values[i] = table[index] + (place - index) * (table[index + 1] - table[index]);
  }
}

/** The features on a grid over `ranges`, the top row first, from one table an axis. */
export function gridLayers(sizes, spec, ranges, width, height) {
  const inputs = new Float32Array(sizes[0] * width * height);
  spec.features.forEach(({ along, shift }, feature) => {
    const u = sample(along[0], spec.extent[0], ranges[0], width);
    const v = sample(along[1], spec.extent[1], ranges[1], height).reverse();
    let at = feature * width * height;
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) inputs[at++] = u[x] * v[y] + shift;
    }
  });
  return new Layers(sizes, inputs, width * height);
}

function sample(packed, extent, range, count) {
  if (!packed) return new Float32Array(count).fill(1);
  const half = (extent[1] - extent[0]) / 2;
  const middle = extent[0] + half;
  const places = Float32Array.from(
    { length: count },
    (_, i) => (range[0] + ((range[1] - range[0]) * i) / (count - 1) - middle) / half,
  );
  lookUp(places, { table: unpack(packed), reach: 1 });
  return places;
}

/** The last layer with a score for every class: a lone one is the positive class's, beside 0. */
export function classScores(layers, lane, row, cut) {
  const scores = layers.run(lane, row);
  if (!cut || scores.length > layers.count) return scores;
  const both = new Float32Array(2 * layers.count);
  both.set(scores, cut.positive * layers.count);
  return both;
}

/** The class that an output unit speaks for. */
export const classOf = (unit, lane, cut) => (lane.sizes.at(-1) === 1 ? cut.positive : unit);

/** Each point's best class and how sure it is, from scores a class after another. */
export function judge(scores, count, best = new Uint8Array(count), sure = new Float32Array(count)) {
  const classes = scores.length / count;
  for (let p = 0; p < count; p++) {
    let top = 0;
    for (let k = 1; k < classes; k++) if (scores[k * count + p] > scores[top * count + p]) top = k;
    let total = 1;
    for (let k = 0; k < classes; k++) {
      if (k !== top) total += Math.exp(scores[k * count + p] - scores[top * count + p]);
    }
    best[p] = top;
    sure[p] = 1 / total;
  }
  return { best, sure };
}

/** One class's share at one point, given `judge`'s verdict. */
export function share(scores, count, { best, sure }, k, p) {
  return sure[p] * Math.exp(scores[k * count + p] - scores[best[p] * count + p]);
}
