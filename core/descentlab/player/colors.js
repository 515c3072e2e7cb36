// Turns values into pixels, with the palette that Python sends.

export function rgb(hex) {
  return [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
}

/** A small picture, filled a pixel at a time and drawn at any size. */
export class Bitmap {
  canvas = document.createElement("canvas");
  context = this.canvas.getContext("2d", { willReadFrequently: true });

  resize(width, height) {
    if (this.image?.width === width && this.image.height === height) return;
    Object.assign(this.canvas, { width, height });
    this.image = new ImageData(width, height);
  }

  set(pixel, [red, green, blue], alpha) {
    const data = this.image.data;
    data[4 * pixel] = red;
    data[4 * pixel + 1] = green;
    data[4 * pixel + 2] = blue;
    data[4 * pixel + 3] = 255 * alpha;
  }

  /** Positive or negative by hue, and size by opacity; ±1 is `strongest`. */
  setSigned(pixel, value, palette, strongest = 1) {
    const color = value < 0 ? palette.rgb.negative : palette.rgb.positive;
    this.set(pixel, color, strongest * Math.min(1, Math.abs(value)));
  }

  flush() {
    this.context.putImageData(this.image, 0, 0);
    return this.canvas;
  }
}

/** The palette with the page's own text colour and font in it. */
export function themed(palette, root) {
  const style = getComputedStyle(root);
  const { color, fontFamily, fontSize } = style;
  const classColor = (index) => palette.classes[index % palette.classes.length];
  const classes = palette.classes.map(rgb);
  return {
    ...palette,
    text: color,
    paper: style.backgroundColor,
    fontFamily,
    scale: parseFloat(fontSize) / 14,
    font: (size, weight = 400) => `${weight} ${(size * parseFloat(fontSize)) / 14}px ${fontFamily}`,
    resolve: (value) => (value === palette.ink ? color : value),
    classColor,
    classRgb: (index) => classes[index % classes.length],
    rgb: { negative: rgb(palette.negative), positive: rgb(palette.positive) },
  };
}
