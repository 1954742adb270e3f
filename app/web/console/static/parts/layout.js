// The pieces that every screen is made of.

import { h } from "../core/dom.js";
import { fromNow, instant, NOTHING } from "../core/format.js";
import { t } from "../core/words.js";
import { icon } from "./icons.js";

/** @import { Child } from "../core/dom.js" */
/** @import { Icon } from "./icons.js" */
/** @typedef {"" | "good" | "warn" | "bad" | "info"} Tone */

/** Names the tab. @param {string} title */
export function entitle(title) {
  document.title = `${title} · Mercato`;
}

/** @param {string} title @param {Child} lead @param {Child[]} actions */
export function heading(title, lead, ...actions) {
  entitle(title);
  return h(
    "header.heading",
    h("div", h("h1", own(title)), h("p.lead", lead)),
    h("div.actions", ...actions),
  );
}

/** @param {string} title @param {Child} aside @param {Child[]} body */
export function card(title, aside, ...body) {
  return h(
    "section.card",
    { "aria-label": title },
    h("header", h("h2", title), h("div.actions", aside)),
    ...body,
  );
}

/** A card whose list runs from edge to edge. @param {string} title @param {Child} aside @param {Child} list */
export function listCard(title, aside, list) {
  const made = card(title, aside, list);
  made.classList.add("flush");
  return made;
}

/** A user's own text, in whichever direction it runs. @param {string | null} text */
export const own = (text) => text && h("bdi", text);

/** @param {string | null} text */
export const quote = (text) => text && h("p.quote", own(text));

/** @param {Child} text @param {Tone} tone */
export const chip = (text, tone = "") => text && h(`span.chip.${tone}`, text);

/** @param {Tone} tone @param {Child[]} body */
export function notice(tone, ...body) {
  return h(
    `div.notice.${tone}`,
    icon(tone === "good" ? "check" : tone === "info" ? "eye" : "alert"),
    h("div", ...body),
  );
}

/** @param {Icon} name @param {string} title @param {Child[]} more */
export function empty(name, title, ...more) {
  return h(
    "div.empty",
    h("span.badge", icon(name)),
    h("p.strong", title),
    more.map((each) => h("p", each)),
  );
}

export function missingPage() {
  return h(
    "div.stack",
    heading(t("Not found"), ""),
    h(
      "div.card",
      empty(
        "lock",
        t("This does not exist, or it is not yours to see."),
        h("a", { href: "#/" }, t("Back to the start")),
      ),
    ),
  );
}

/** @param {string} at */
export const when = (at) => h("time", { datetime: at, title: instant(at) }, fromNow(at));

/** @param {string} name */
export function avatar(name) {
  const [first, ...rest] = name.match(/\p{L}+/gu) ?? ["?"];
  // Two Arabic letters would join into a word.
  const last = /\p{Script=Arabic}/u.test(first) ? "" : (rest.at(-1) ?? "");
  const hue = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 7);
  return h("span.avatar", { "aria-hidden": true, "--hue": hue }, [...first][0], [...last][0]);
}

/** Rows without a value are left out. @param {[string, Child][]} rows */
export function facts(rows) {
  return h(
    "dl.facts",
    rows.map(([label, value]) => value && h("div", h("dt", label), h("dd", value))),
  );
}

/**
 * On a phone each row is a block, and each cell that has a value carries its heading.
 * @template Row
 * @param {readonly Row[]} rows
 * @param {[heading: string, cell: (row: Row) => Child, kind?: "date" | "number" | "end"][]} columns
 */
export function table(rows, columns) {
  const headings = columns.map(([title, , kind = ""]) =>
    h(`th.${kind}`, { scope: "col" }, h(kind === "end" ? "span.unseen" : "span", title)),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      { "data-key": Reflect.get(Object(row), "id") },
      columns.map(([title, cell, kind = ""]) => {
        const value = cell(row);
        return h(
          `td.${kind}.${value === NOTHING ? "nothing" : ""}`,
          { "data-label": title },
          value,
        );
      }),
    ),
  );
  return h("table.table", h("thead", h("tr", headings)), h("tbody", body));
}

/** @param {string} label @param {{ href: string, text: string, current: boolean, count?: number }[]} items */
export function tabs(label, items) {
  const links = items.map(({ href, text, current, count }) =>
    h(
      "a",
      { href, "aria-current": current ? "page" : null },
      text,
      !!count && h("span.count", count),
    ),
  );
  return h("nav.tabs", { "aria-label": label }, links);
}
