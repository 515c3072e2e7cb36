// A figure's frame and points on the canvas, to stand in until Plotly has loaded and drawn them.
import { unpack } from "../wire.js";

export function sketch(context, plot) {
  const { palette, box } = plot;
  const { x, y } = plot.scales();
  Object.assign(context, { strokeStyle: palette.muted, lineWidth: 1, globalAlpha: 0.5 });
  context.strokeRect(box.left, box.top, box.width, box.height);
  Object.assign(context, { lineWidth: 1.5, globalAlpha: 1 });
  for (const trace of plot.spec.figure.data) {
    const { size, symbol, color } = trace.marker ?? {};
    if (!size || !trace.x?.bdata) continue;
    const [xs, ys] = [unpack(trace.x), unpack(trace.y)];
    context.fillStyle = context.strokeStyle = color.bdata ? palette.muted : palette.resolve(color);
    context.beginPath();
    xs.forEach((across, i) => {
      context.moveTo(x(across) + size / 2, y(ys[i]));
      context.arc(x(across), y(ys[i]), size / 2, 0, 2 * Math.PI);
    });
    if (symbol?.endsWith("-open")) context.stroke();
    else context.fill();
  }
}
