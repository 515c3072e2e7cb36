// The shapes of Plotly's symbols, for points that are drawn on a canvas.

// Corners (none for a circle) and a share of a turn, in the order of theme.py's symbols.
const SHAPES = {
  circle: [0, 0],
  square: [4, 0.125],
  diamond: [4, 0],
  "triangle-up": [3, 0],
  "triangle-down": [3, 0.5],
  pentagon: [5, 0],
  star: [5, 0.5],
};
export const SYMBOLS = Object.keys(SHAPES);

export function traceMarker(context, x, y, radius, symbol) {
  const [corners, turn] = SHAPES[symbol] ?? SHAPES.circle;
  context.beginPath();
  if (!corners) context.arc(x, y, radius, 0, 2 * Math.PI);
  for (let corner = 0; corner < corners; corner++) {
    const angle = 2 * Math.PI * (corner / corners + turn);
    context.lineTo(x + 1.25 * radius * Math.sin(angle), y - 1.25 * radius * Math.cos(angle));
  }
  context.closePath();
}
