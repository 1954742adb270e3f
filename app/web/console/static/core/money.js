// Amounts stay decimal strings, as the API sends them. None passes through a float.

import { NOTHING } from "./format.js";
import { isArabic } from "./words.js";

/** What an empty form starts with. */
export const USUAL_CURRENCY = "EUR";

/** @param {string} amount @param {Intl.NumberFormatOptions} options */
function formatted(amount, options) {
  const text = new Intl.NumberFormat("en-GB", options).format(/** @type {`${number}`} */ (amount));
  return isArabic ? `\u2066${text}\u2069` : text;
}

/** Every digit that is not a trailing zero. @param {Api.Money | null} sum */
export function money(sum) {
  if (!sum) return NOTHING;
  const fraction = sum.amount.split(".")[1] ?? "";
  const digits = /[1-9]/.test(fraction) ? fraction.length : 0;
  return formatted(sum.amount, {
    style: "currency",
    currency: sum.currency,
    // An Arabic sentence of the API gives a sum as "EUR 5,000", and so does the console.
    currencyDisplay: isArabic ? "code" : "symbol",
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
}

/** Rounded and without its currency, to fit above a bar. @param {Api.Money} sum */
export function shortAmount(sum) {
  return formatted(sum.amount, { notation: "compact", maximumSignificantDigits: 3 });
}

/** @param {Api.Money} sum */
function tenThousandths({ amount }) {
  const [whole, fraction = ""] = amount.split(".");
  return BigInt(whole + fraction.padEnd(4, "0"));
}

/** @param {Api.Money} sum */
export const isZero = (sum) => tenThousandths(sum) === 0n;

/** The length of each sum's bar, as a percentage of the longest. @param {Api.Money[]} sums */
export function lengths(sums) {
  const sizes = sums.map(tenThousandths);
  const most = sizes.toSorted((a, b) => Number(b - a))[0] || 1n;
  return sizes.map((size) => `${(size * 100n) / most}%`);
}

/**
 * What was typed, as the API takes it; null unless it has one meaning. A comma only groups
 * thousands, so "1,5" is refused and never read as 15. Nor is "250.000" read as 250.
 * @param {string} typed
 */
export function parseAmount(typed) {
  const text = typed
    .replace(/[٠-٩۰-۹]/g, (digit) => String("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹".indexOf(digit) % 10))
    .replaceAll("٫", ".")
    .replace(/[٬،]/g, ",")
    .trim();
  const short = /^(\d+)(?:\.(\d{1,3}))?\s?([km])$/i.exec(text);
  if (short) {
    const [, whole, fraction = "", unit] = short;
    return String(BigInt(whole + fraction.padEnd(/k/i.test(unit) ? 3 : 6, "0")));
  }
  if (/^[1-9]\d{0,2}\.\d\d0$/.test(text)) return null;
  return /^(\d+|[1-9]\d{0,2}([,\s]\d{3})+)(\.\d+)?$/.test(text) ? text.replace(/[,\s]/g, "") : null;
}

/** An amount for its field: "2500000.00" is "2,500,000". @param {string} amount */
export function grouped(amount) {
  const [whole, fraction = ""] = amount.split(".");
  const decimals = /[1-9]/.test(fraction) ? `.${fraction.replace(/(?<=\d\d)0+$/, "")}` : "";
  return BigInt(whole).toLocaleString("en") + decimals;
}
