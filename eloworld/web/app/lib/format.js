/** Numbers as people read them. */

/** @param {Intl.NumberFormatOptions} options */
const formatter = (options) => new Intl.NumberFormat("en", options).format;

export const whole = formatter({ maximumFractionDigits: 0 });
export const compact = formatter({ notation: "compact", maximumSignificantDigits: 3 });
export const exact = formatter({ maximumFractionDigits: 6 });
const digits = formatter({ maximumSignificantDigits: 4 });
const tenths = formatter({ minimumFractionDigits: 1, maximumFractionDigits: 1 });

/** @param {number} value */
export function rating(value) {
  return String(Math.round(value) || 0).replace("-", "−");
}

/** @param {number} value */
export function change(value) {
  return Math.abs(value) < 0.05 ? "±0.0" : `${value > 0 ? "+" : "−"}${tenths(Math.abs(value))}`;
}

/** To four digits, or to the unit. @param {number | null | undefined} value */
export function figure(value) {
  if (value === null || value === undefined) return "–";
  return (Math.abs(value) < 1000 ? digits(value || 0) : whole(value)).replace("-", "−");
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}
