// English is written where it is used, and is the key to the Arabic.

import arabic from "../words/arabic.json" with { type: "json" };
import enums from "../words/enums.json" with { type: "json" };

export const isArabic = (localStorage.getItem("language") ?? navigator.language).startsWith("ar");
export const language = isArabic ? "ar" : "en";

export function switchLanguage() {
  localStorage.setItem("language", isArabic ? "en" : "ar");
  location.reload();
}

/** Keeps a name in one script from reordering a sentence in the other. @param {string} text */
export function isolated(text) {
  return isArabic || /\p{Script=Arabic}/u.test(text) ? `\u2068${text}\u2069` : text;
}

/** @param {keyof typeof arabic} english @param {Record<string, string | number>} slots */
export function t(english, slots = {}) {
  const text = isArabic ? arabic[english] : english;
  return text.replace(/\{(\w+)\}/g, (_, name) => isolated(String(slots[name])));
}

/** @typedef {keyof typeof enums} Kind */

/** One of the API's values, in words. @param {Kind} kind @param {string | null} value */
export function word(kind, value) {
  const words = /** @type {Record<string, string[]>} */ (enums[kind]);
  return value === null ? "" : (words[value]?.[isArabic ? 1 : 0] ?? value);
}

/** @param {Kind} kind @param {readonly string[]} values @returns {[string, string][]} */
export function choices(kind, values = Object.keys(enums[kind])) {
  return values.map((value) => [value, word(kind, value)]);
}

/** @param {{ name: string, arabicName?: string | null }} named */
export function nameOf(named) {
  return (isArabic && named.arabicName) || named.name;
}
