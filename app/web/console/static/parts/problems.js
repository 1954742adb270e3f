// Refusals, warnings and passing news.

import { Refused } from "../core/api.js";
import { h } from "../core/dom.js";
import { day } from "../core/format.js";
import { isArabic, t, word } from "../core/words.js";
import { icon } from "./icons.js";
import { notice } from "./layout.js";

/** @import { Child } from "../core/dom.js" */

/** The API's sentence is English, so in Arabic its code is told first. @param {Api.UserError} problem */
export function sentence({ code, message, changesOn }) {
  return [
    isArabic && h("span.line", word("ErrorCode", code)),
    h("bdi.line", { lang: "en" }, message),
    changesOn && h("span.line", t("This changes on {day}.", { day: day(changesOn) })),
  ];
}

/** @param {unknown} error @returns {Child} */
export function explained(error) {
  if (error instanceof Refused) return error.errors.flatMap(sentence);
  return h("bdi", error instanceof Error ? error.message : String(error));
}

/** @param {Api.UserError[]} warnings */
export const warningsOf = (warnings) => warnings.map((each) => notice("warn", sentence(each)));

export const toasts = h("div.toasts", { role: "status" });
const MOST_NEWS = 2;
const NEWS_MS = 6_000;

/** News passes; a warning or a failure stays until it is dismissed. @param {Child} body @param {"news" | "warn" | "bad"} tone */
export function toast(body, tone = "news") {
  const close = h(
    "button.plain",
    { type: "button", "aria-label": t("Dismiss"), onclick: () => shown.remove() },
    icon("cross"),
  );
  /** @type {HTMLElement} */
  const shown = h(`div.toast.${tone}`, h("div", body), close);
  toasts.append(shown);
  if (tone === "news") setTimeout(() => shown.remove(), NEWS_MS);
  for (const old of [...toasts.querySelectorAll(".news")].slice(0, -MOST_NEWS)) old.remove();
}
