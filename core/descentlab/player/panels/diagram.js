// Where a network's units, lines and weight matrices go, and what lies under the pointer.

const MOST_IN_A_COLUMN = 12; // a wider layer folds, and its weights become a matrix
const MOST_INPUTS = 144;

export class Diagram {
  /** `room` is { left, top, width, height }. */
  constructor(sizes, room) {
    this.sizes = sizes;
    const folded = sizes.map((size) => size > MOST_IN_A_COLUMN);
    const share = room.width / (2 * sizes.length - 1);
    const tallest = Math.max(...sizes.filter((_, layer) => !folded[layer]), 1);
    const tile = Math.floor(
      Math.max(8, Math.min(52, 0.85 * share, (room.height / tallest) * 0.72)),
    );
    this.columns = sizes.map((all, layer) => {
      const size = Math.min(all, MOST_INPUTS);
      if (!folded[layer]) {
        return {
          size,
          across: 1,
          tile,
          pitch: Math.min(room.height / size, tile * 1.9),
          width: tile,
        };
      }
      const fit = (across) => Math.min(room.height / Math.ceil(size / across), share / across, 30);
      const across = [1, 2, 3, 4, 5, 6].reduce((a, b) => (fit(b) > fit(a) ? b : a));
      const pitch = Math.max(3, Math.floor(fit(across)));
      return {
        size,
        across,
        tile: pitch - (pitch > 8 ? 2 : 1),
        pitch,
        width: across * pitch,
        folded: true,
      };
    });
    const gap =
      (room.width - this.columns.reduce((sum, { width }) => sum + width, 0)) / (sizes.length - 1);
    let left = room.left;
    for (const column of this.columns) {
      const { size, across, pitch, tile: side } = column;
      const top =
        room.top +
        (room.height - pitch * Math.ceil(size / across) + pitch - side) / 2 -
        (column.folded ? 0 : 3);
      column.left = left;
      column.units = Array.from({ length: size }, (_, unit) => ({
        x: Math.round(left + (unit % across) * pitch),
        y: Math.round(top + Math.floor(unit / across) * pitch),
      }));
      left += column.width + gap;
    }
    // Between each two columns: a matrix (a row a unit, a column an input, the biases last), or lines.
    this.matrices = this.columns.slice(1).map((column, layer) => {
      if (!column.folded && !this.columns[layer].folded) return null;
      const width = Math.max(4, gap - Math.min(16, gap / 3));
      const height = Math.min(
        room.height,
        Math.max(60, (width * sizes[layer + 1]) / (sizes[layer] + 1)),
        24 * sizes[layer + 1],
      );
      return {
        x: column.left - (gap + width) / 2,
        y: room.top + (room.height - height) / 2,
        width,
        height,
      };
    });
  }

  /** The two ends of the line into `unit` of the layer after `layer`. */
  line(layer, unit, source) {
    const [from, to] = [this.columns[layer], this.columns[layer + 1]];
    const [a, b] = [from.units[source], to.units[unit]];
    return [a.x + from.tile, a.y + from.tile / 2, b.x, b.y + to.tile / 2];
  }

  biasDot(layer, unit) {
    const { units, tile } = this.columns[layer + 1];
    return [units[unit].x + tile / 2, units[unit].y + tile + Math.min(6, tile / 5)];
  }

  /** { column, unit } for a unit, { layer, unit, source } for a weight, or null. */
  at({ x, y }) {
    for (const [column, { units, tile }] of this.columns.entries()) {
      const unit = units.findIndex(
        (u) => x >= u.x && x <= u.x + tile && y >= u.y && y <= u.y + tile,
      );
      if (unit >= 0) return { column, unit };
    }
    let best = null;
    let nearest = 7;
    const offer = (distance, found) => {
      if (distance < nearest) [nearest, best] = [distance, found];
    };
    for (const [layer, box] of this.matrices.entries()) {
      const [inputs, units] = this.sizes.slice(layer);
      if (box) {
        const [source, unit] = [
          ((x - box.x) / box.width) * (inputs + 1),
          ((y - box.y) / box.height) * units,
        ].map(Math.floor);
        if (source >= 0 && source <= inputs && unit >= 0 && unit < units) {
          return { layer, unit, source };
        }
        continue;
      }
      for (let unit = 0; unit < units; unit++) {
        const [dotX, dotY] = this.biasDot(layer, unit);
        offer(Math.hypot(x - dotX, y - dotY) - 2, { layer, unit, source: inputs });
        for (let source = 0; source < inputs; source++) {
          const [x0, y0, x1, y1] = this.line(layer, unit, source);
          const off =
            Math.abs((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)) / Math.hypot(x1 - x0, y1 - y0);
          if (x > x0 && x < x1) offer(off, { layer, unit, source });
        }
      }
    }
    return best;
  }
}
