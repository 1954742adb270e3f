// Parts of a screen that read the API, and read it again whenever something may have changed.

import { news } from "../core/api.js";
import { h, morph } from "../core/dom.js";
import { t } from "../core/words.js";
import { button } from "./buttons.js";
import { notice } from "./layout.js";
import { explained } from "./problems.js";

/** @import { Child } from "../core/dom.js" */
/** @typedef {(key: string, make: () => HTMLElement) => HTMLElement} Keep Holds a form, or another live part, across updates. */
/** @typedef {{ keep: Keep, refresh: () => Promise<void> }} Region */

/** @type {WeakMap<Element, () => unknown>} */
const refreshers = new WeakMap();
const GATHER_MS = 60;
let isGathering = false;

news.addEventListener("change", () => {
  if (isGathering) return;
  isGathering = true;
  setTimeout(() => {
    isGathering = false;
    for (const region of document.querySelectorAll(".live")) refreshers.get(region)?.();
  }, GATHER_MS);
});

/** @template Data @param {() => Promise<Data>} load @param {(data: Data, region: Region) => Child} render */
export function live(load, render) {
  const trouble = h("div", { role: "alert" });
  const content = h("div.stack", h("div.skeleton", h("span.unseen", t("Loading…"))));
  const element = h("div.live", { tabindex: -1, "aria-busy": true }, trouble, content);
  /** @type {Map<string, HTMLElement>} */
  const kept = new Map();
  let running = false;
  let again = false;

  /** @type {Keep} */
  function keep(key, make) {
    if (!kept.has(key)) kept.set(key, make());
    return h("div", { "data-kept": key });
  }

  /** @param {Data} data */
  function show(data) {
    const hadFocus = element.contains(document.activeElement);
    morph(content, h("div", render(data, { keep, refresh })));
    for (const slot of content.querySelectorAll("[data-kept]:empty")) {
      slot.append(kept.get(slot.getAttribute("data-kept") ?? "") ?? "");
    }
    trouble.replaceChildren();
    if (hadFocus && !element.contains(document.activeElement))
      element.focus({ preventScroll: true });
  }

  // One read at a time, so an older answer never replaces a newer one.
  async function refresh() {
    again = running;
    if (running) return;
    running = true;
    try {
      show(await load());
    } catch (error) {
      content.querySelector(".skeleton")?.remove();
      trouble.replaceChildren(
        notice("bad", h("p", explained(error)), button(t("Try again"), refresh)),
      );
    }
    element.ariaBusy = null;
    running = false;
    if (again) await refresh();
  }

  refreshers.set(element, refresh);
  refresh();
  return element;
}

/**
 * A live list that grows by a page at a time.
 * @template Row
 * @param {(after: string | null) => Promise<{ nodes: Row[], pageInfo: Api.PageInfo } | null | undefined>} loadPage
 * @param {(rows: Row[]) => Child} render
 * @param {() => Child} renderEmpty
 */
export function paged(loadPage, render, renderEmpty) {
  let pages = 1;
  async function load() {
    /** @type {Row[]} */
    const rows = [];
    let after = null;
    for (let count = 0; count < pages && (count === 0 || after); count++) {
      const page = await loadPage(after);
      rows.push(...(page?.nodes ?? []));
      after = page?.pageInfo.hasNextPage ? page.pageInfo.endCursor : null;
    }
    return { rows, hasMore: after !== null };
  }
  return live(load, ({ rows, hasMore }, { refresh }) => {
    const more = () => {
      pages++;
      return refresh();
    };
    return [
      rows.length ? render(rows) : renderEmpty(),
      hasMore && h("div.more", button(t("Show more"), more)),
    ];
  });
}

const TYPING_MS = 200;

/**
 * Calls `work` now, and after each pause in typing. It is told whether its input is still the latest.
 * @param {HTMLElement} fields @param {(isLatest: () => boolean) => unknown} work
 */
export function whileTyping(fields, work) {
  let edits = 0;
  let timer = 0;
  const run = (edit = edits) => work(() => edit === edits);
  fields.addEventListener("input", () => {
    edits++;
    clearTimeout(timer);
    timer = setTimeout(() => fields.isConnected && run(), TYPING_MS);
  });
  run();
}

/**
 * Shows what the API makes of some fields as they are typed. An old answer is dimmed at once.
 * @param {HTMLElement} fields @param {(isLatest: () => boolean) => Promise<Child>} look
 */
export function preview(fields, look) {
  const element = h("div.preview.stack", { "aria-live": "polite", "aria-busy": true });
  fields.addEventListener("input", () => element.setAttribute("aria-busy", "true"));
  whileTyping(fields, async (isLatest) => {
    const shown = await look(isLatest).catch((error) => notice("bad", explained(error)));
    if (!isLatest()) return;
    morph(element, h("div", shown));
    element.ariaBusy = null;
  });
  return element;
}
