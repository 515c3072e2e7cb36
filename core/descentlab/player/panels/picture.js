// Saves a panel as a PNG: its title and readout, its canvas marks, and Plotly's axes on top.
import { element, saveFile } from "../dom.js";

const SCALE = 2;
const MARGIN = 10;

export async function savePicture(panel) {
  const { palette, width, height, node } = panel;
  const origin = node.getBoundingClientRect();
  const body = panel.body.getBoundingClientRect();
  const canvas = element("canvas", {
    width: (origin.width + 2 * MARGIN) * SCALE,
    height: (origin.height + 2 * MARGIN) * SCALE,
  });
  const context = canvas.getContext("2d");
  context.scale(SCALE, SCALE);
  context.fillStyle = palette.paper;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.translate(MARGIN - origin.left, MARGIN - origin.top);
  panel.setDensity(SCALE);
  context.drawImage(panel.canvas, body.left, body.top, width, height);
  panel.setDensity();

  context.textBaseline = "middle";
  for (const part of [panel.title, ...panel.readout.querySelectorAll("span, i")]) {
    const { left, top, height: tall, width: wide } = part.getBoundingClientRect();
    if (!wide) continue;
    const style = getComputedStyle(part);
    context.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    context.fillStyle = part.tagName === "I" ? style.borderTopColor : palette.text;
    const dash = { dashed: 7, dotted: 2 }[style.borderTopStyle] ?? wide;
    if (part.tagName === "I") {
      for (let x = 0; x < wide; x += dash + 3) {
        context.fillRect(left + x, top, Math.min(dash, wide - x), tall);
      }
    } else context.fillText(part.textContent, left, top + tall / 2);
  }
  context.font = palette.font(12);
  context.fillStyle = palette.text;
  context.fillText(panel.note.textContent, body.left, (body.bottom + origin.bottom) / 2, width);

  if (panel.plotted) {
    const src = await panel.library.toImage(panel.chart, {
      format: "png",
      width,
      height,
      scale: SCALE,
    });
    const axes = element("img", { src });
    await axes.decode();
    context.drawImage(axes, body.left, body.top, width, height);
  }
  const name = panel.title.textContent.toLowerCase().replace(/\W+/g, "-");
  saveFile(`${name}.png`, canvas.toDataURL("image/png"));
}
