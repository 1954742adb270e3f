import { isArabic, word } from "./words.js";

// The API's Arabic has Latin digits and Gregorian dates.
const locale = isArabic ? "ar-u-nu-latn-ca-gregory" : "en-GB";

/** Stands for a value that is empty or withheld. */
export const NOTHING = "–";

const DATE = /** @type {const} */ ({ day: "numeric", month: "short", year: "numeric" });
const days = new Intl.DateTimeFormat(locale, { ...DATE, timeZone: "UTC" });
const spans = new Intl.RelativeTimeFormat(locale, { numeric: "auto" });
const regions = new Intl.DisplayNames(locale, { type: "region" });
const alternatives = new Intl.ListFormat(locale, { type: "disjunction" });
const lists = new Intl.ListFormat(locale);

/** A calendar day, which no time zone moves. @param {string | null} date */
export const day = (date) => (date ? days.format(new Date(date)) : NOTHING);

/** @param {string} at @param {string} [timeZone] */
export function instant(at, timeZone) {
  return new Date(at).toLocaleString(locale, {
    ...DATE,
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
    timeZone,
    timeZoneName: "short",
  });
}

/** "in 3 days", "5 minutes ago". @param {string} at */
export function fromNow(at) {
  const minutes = (Date.parse(at) - Date.now()) / 60_000;
  if (Math.abs(minutes) < 1) return spans.format(0, "second");
  if (Math.abs(minutes) < 120) return spans.format(Math.trunc(minutes), "minute");
  if (Math.abs(minutes) < 48 * 60) return spans.format(Math.trunc(minutes / 60), "hour");
  return spans.format(Math.trunc(minutes / (24 * 60)), "day");
}

/** What the clocks show in a zone, as "2027-02-02T23:00". @param {number} at @param {string} [timeZone] */
function wallTime(at, timeZone) {
  return new Date(at).toLocaleString("sv", { timeZone }).slice(0, 16).replace(" ", "T");
}

/** The instant at which the clocks in a zone show that. @param {string} wall @param {string} timeZone */
export function instantOf(wall, timeZone) {
  const wanted = Date.parse(`${wall}Z`);
  const closer = (/** @type {number} */ at) =>
    at + wanted - Date.parse(`${wallTime(at, timeZone)}Z`);
  // Twice, since the first guess may lie across a change of the clocks.
  return new Date(closer(closer(wanted))).toISOString();
}

const today = () => wallTime(Date.now()).slice(0, 10);

/** @param {string | null} bornOn */
export function age(bornOn) {
  if (!bornOn) return NOTHING;
  const years = Number(today().slice(0, 4)) - Number(bornOn.slice(0, 4));
  return String(years - (today().slice(5) < bornOn.slice(5) ? 1 : 0));
}

/** @param {string} code */
export const country = (code) =>
  code.length === 2 ? (regions.of(code) ?? code) : word("Association", code);

/** @param {string[]} items */
export const listed = (items) => lists.format(items);

/** @param {string[]} items */
export const anyOf = (items) => alternatives.format(items);

/** The parts that are known, on one line. @param {(string | null | undefined | false)[]} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
