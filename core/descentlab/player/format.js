// Numbers as text of a steady width.

const NONE = "–";
const WHOLE = new Intl.NumberFormat("en-US");

export const whole = (value) => WHOLE.format(value);

/** As many digits as fit into `width` characters, since a cut exponent is another number. */
function exponential(value, width) {
  for (let decimals = width - 5; ; decimals--) {
    const text = value.toExponential(decimals).replace("+", "");
    if (text.length <= Math.max(width, 7) || !decimals) return text;
  }
}

export function number(value, digits = 4) {
  if (!Number.isFinite(value)) return NONE;
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-3 || size >= 10 ** Math.max(digits, 5)) return exponential(value, digits + 3);
  return size < 1
    ? value.toFixed(digits)
    : String(value.toFixed(Math.max(0, digits - Math.ceil(Math.log10(size)))));
}

export const FORMS = {
  percent: (value) => (Number.isFinite(value) ? `${(100 * value).toFixed(1)}%` : NONE),
  fixed: (value) => (Math.abs(value) < 10 ? value.toFixed(3) : number(value, 3)),
};
