// The line between the classes' regions on a square grid of scores.

/** Makes a path that joins the places on each cell's sides where two classes' scores are equal. */
export function traceBoundary(context, scores, best, side, { left, top, width, height }) {
  const count = side * side;
  const dx = width / (side - 1);
  const dy = height / (side - 1);
  const found = [];
  const cross = (p, q) => {
    if (best[p] === best[q]) return;
    const lead = (at) => scores[best[p] * count + at] - scores[best[q] * count + at];
    const share = lead(p) / (lead(p) - lead(q)) || 0;
    const [across, down] = q === p + 1 ? [share, 0] : [0, share];
    found.push([left + ((p % side) + across) * dx, top + (Math.floor(p / side) + down) * dy]);
  };
  const middle = (axis) => found.reduce((sum, at) => sum + at[axis], 0) / found.length;

  context.beginPath();
  for (let p = 0; p < count - side; p++) {
    const k = best[p];
    const oneClass = k === best[p + 1] && k === best[p + side] && k === best[p + side + 1];
    if (oneClass || p % side === side - 1) continue;
    found.length = 0;
    cross(p, p + 1);
    cross(p, p + side);
    cross(p + 1, p + side + 1);
    cross(p + side, p + side + 1);
    const hub = found.length === 2 ? found.pop() : [middle(0), middle(1)];
    for (const at of found) {
      context.moveTo(...at);
      context.lineTo(...hub);
    }
  }
}
