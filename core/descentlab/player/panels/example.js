// One example on its way through the network: each unit's value, and what comes out.
import { FORMS, number } from "../format.js";
import { classOf, classScores, gridLayers, judge, share } from "../forward.js";

/** Covers each unit of a NetworkPanel with its value at `place`, a point in the plot. */
export function showExample(context, panel, row, place) {
  const { spec, lane, palette, diagram, cut } = panel;
  const ranges = place.map((value) => [value, value]);
  const layers = gridLayers(lane.sizes, spec, ranges, 2, place.length);
  const { count, values } = layers;
  const scores = classScores(layers, lane, row, cut);
  const verdict = spec.classes.length && judge(scores, count);
  const said = [];
  Object.assign(context, { textAlign: "center", textBaseline: "middle", lineWidth: 1 });
  diagram.columns.forEach(({ units, tile, folded }, column) => {
    const isOutput = column === diagram.columns.length - 1;
    context.font = palette.font(Math.min(13, (0.62 * tile) / palette.scale), 600);
    const wide = folded ? tile : Math.max(tile, context.measureText("100.0%").width + 4);
    // A box that is wider than its unit grows away from the label beside it.
    const overhang = (wide - tile) * (isOutput ? 1 : 0.5 * Math.sign(column));
    units.forEach(({ x, y }, unit) => {
      let value = values[column][unit * count];
      let [text, color] = [value.toFixed(2), value < 0 ? palette.negative : palette.positive];
      if (isOutput && verdict) {
        value = share(scores, count, verdict, classOf(unit, lane, cut), 0);
        [text, color] = [FORMS.percent(value), palette.classColor(classOf(unit, lane, cut))];
      } else if (isOutput) text = number(value * spec.output[0] + spec.output[1], 3);
      if (isOutput) said.push(`${spec.outputs[unit]} ${text}`);
      const box = [x - overhang, y, wide, tile];
      context.fillStyle = palette.paper;
      context.fillRect(...box);
      const strongest = folded ? 1 : 0.55; // so that the number stays legible
      context.globalAlpha = strongest * Math.min(1, Math.abs(value));
      context.fillStyle = color;
      context.fillRect(...box);
      Object.assign(context, { globalAlpha: 1, fillStyle: palette.text });
      context.strokeRect(...box);
      if (!folded) context.fillText(text, box[0] + wide / 2, y + tile / 2 + 1, wide);
    });
  });
  return said.join(", ");
}
