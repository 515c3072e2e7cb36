// A figure's frame and points on a canvas: until Plotly has drawn them, or in its place.
import { element } from "../dom.js";
import { traceMarker } from "./marker.js";
import { unpack } from "../wire.js";

export const isPoints = (trace) => Boolean(trace.marker?.size && trace.x?.bdata);

export function sketch(plot) {
  const { palette, box, width, height, density } = plot;
  const canvas = element("canvas", { width: width * density, height: height * density });
  const context = canvas.getContext("2d");
  context.scale(density, density);
  Object.assign(context, { strokeStyle: palette.muted, globalAlpha: 0.5 });
  context.strokeRect(box.left, box.top, box.width, box.height);
  context.globalAlpha = 1;
  plot.clip(context);
  for (const trace of plot.spec.figure.data.filter(isPoints)) drawPoints(context, plot, trace);
  return canvas;
}

function drawPoints(context, plot, trace) {
  const { palette } = plot;
  const { x, y } = plot.scales();
  const { size, symbol = "circle", color, cmin, cmax, line } = trace.marker;
  const hollow = symbol.endsWith("-open");
  const ys = unpack(trace.y);
  const values = color.bdata && unpack(color);
  context.lineWidth = Math.min(line?.width ?? 1, size / 4);
  context.strokeStyle = hollow ? palette.resolve(color) : palette.text;
  unpack(trace.x).forEach((across, i) => {
    traceMarker(context, x(across), y(ys[i]), size / 2, symbol.replace("-open", ""));
    context.fillStyle = values ? palette.paper : palette.resolve(color);
    if (!hollow) context.fill();
    if (values) {
      const signed = (2 * (values[i] - cmin)) / (cmax - cmin) - 1;
      context.fillStyle = signed < 0 ? palette.negative : palette.positive;
      context.globalAlpha = Math.min(Math.abs(signed), 1);
      context.fill();
      context.globalAlpha = 1;
    }
    context.stroke();
  });
}
