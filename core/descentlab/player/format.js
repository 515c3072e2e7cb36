// Numbers as text of a steady width.

const NONE = "–";
const WHOLE = new Intl.NumberFormat("en-US");

export const whole = (value) => WHOLE.format(value);

export function number(value, digits = 4) {
  if (!Number.isFinite(value)) return NONE;
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-3 || size >= 10 ** Math.max(digits, 5)) return value.toExponential(digits - 2);
  return size < 1
    ? value.toFixed(digits)
    : String(value.toFixed(Math.max(0, digits - Math.ceil(Math.log10(size)))));
}

export const FORMS = {
  percent: (value) => (Number.isFinite(value) ? `${(100 * value).toFixed(1)}%` : NONE),
  fixed: (value) => (Math.abs(value) < 10 ? value.toFixed(3) : number(value, 3)),
};
