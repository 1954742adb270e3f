// What surrounds every screen.

import { ask, gql } from "../core/api.js";
import { credential, enter } from "../core/credential.js";
import { h } from "../core/dom.js";
import { follow } from "../core/feed.js";
import { here } from "../core/router.js";
import { demoSeats, isOnlooker, may, partyName, reads, viewer } from "../core/session.js";
import { isArabic, switchLanguage, t, word } from "../core/words.js";
import { icon } from "./icons.js";
import { avatar, notice, own } from "./layout.js";
import { live } from "./live.js";
import { toast } from "./problems.js";

const UNREAD = gql`query Unread { viewer { unreadCount } }`;
/** @type {Api.EventType[]} */
const RECEIPTS = ["OFFER_SEEN", "MESSAGES_READ"];

export const brand = () =>
  h(
    "a.brand",
    { href: "#/" },
    h("img", { src: "console/icon.svg", alt: "", width: 28, height: 28 }),
    h("span", "Mercato"),
  );

export function languageButton() {
  return h(
    "button.button.quiet",
    { type: "button", lang: isArabic ? "en" : "ar", onclick: switchLanguage },
    isArabic ? "English" : "العربية",
  );
}

/** A deal stays open across the change, to be seen from the other side. */
export function demoRoles() {
  const take = (/** @type {string} */ token) =>
    enter({ token, isKey: true }, { at: here().path.startsWith("/deals/") ? location.hash : "#/" });
  return demoSeats.map(({ role, token }) =>
    h(
      "button",
      { type: "button", "aria-pressed": token === credential?.token, onclick: () => take(token) },
      word("DemoRole", role),
    ),
  );
}

/** The first is where the seat starts. @returns {[path: string, label: string, icon: import("./icons.js").Icon][]} */
export function places() {
  const { club, professional, agent } = viewer;
  /** @type {[unknown, ...ReturnType<typeof places>[number]][]} */
  const all = [
    [reads("CLAIMS"), "/claims", t("Claims"), "shield"],
    [may("ADMINISTER"), "/switches", t("Switches"), "switches"],
    [may("ADMINISTER"), "/windows", t("Windows"), "calendar"],
    [reads("AUDIT_TRAIL"), "/audit", t("Audit trail"), "list"],
    [reads("DEALS"), "/deals", isOnlooker() ? t("Deals") : t("Inbox"), "inbox"],
    [professional, `/players/${professional?.id}`, t("Profile"), "person"],
    [reads("MANDATES"), "/mandates", agent ? t("Clients") : t("Agent"), "case"],
    [true, "/market", t("Market"), "search"],
    [reads("OWN_NEEDS") || reads("APPLICATIONS"), "/needs", t("Needs"), "target"],
    [club, "/squad", t("Squad"), "shirt"],
    [may("SET_VISIBILITY"), "/visibility", t("Visibility"), "eye"],
  ];
  return all.filter(([shown]) => shown).map(([, ...place]) => place);
}

/** @param {Api.Event} event */
export function addressOf({ deal, need, professional }) {
  return deal ? `#/deals/${deal.id}` : need ? `#/needs/${need.id}` : `#/players/${professional.id}`;
}

function bell() {
  return live(
    () => ask(UNREAD),
    (data) => {
      const count = data.viewer?.unreadCount ?? 0;
      const label = t("Notifications, unread: {count}", { count });
      return h(
        "a.bell",
        { href: "#/notifications", "aria-label": label },
        icon("bell"),
        count > 0 && h("span.count", count > 99 ? "99+" : count),
      );
    },
  );
}

/** @param {HTMLElement} main */
export function shell(main) {
  const status = h("span.feed", t("Connecting…"));
  const offline = h("div.offline", { role: "status" });
  follow(
    (event) =>
      RECEIPTS.includes(event.type) || toast(h("a", { href: addressOf(event) }, event.headline)),
    (isLive) => {
      status.textContent = isLive ? t("Live") : t("Offline");
      status.dataset.state = isLive ? "live" : "offline";
      if (isLive) offline.replaceChildren();
      else if (!offline.firstChild)
        offline.append(
          notice(
            "warn",
            t(
              "The connection is lost, so this page may be out of date. It will catch up by itself.",
            ),
          ),
        );
    },
  );

  const links = places().map(([path, label, name]) =>
    h("a", { href: `#${path}` }, icon(name), h("span", label)),
  );
  const mark = () => {
    const find = (/** @type {string} */ path) =>
      links.find(({ hash }) => `#${path}`.startsWith(hash));
    const { path } = here();
    const current = find(path) ?? find(path.replace("/players/", "/market/"));
    for (const link of links) link.ariaCurrent = link === current ? "page" : null;
  };
  addEventListener("hashchange", mark);
  mark();

  const name = isOnlooker() ? viewer.email : partyName(viewer);
  const seat = h(
    "a.seat",
    { href: "#/account", title: t("Account") },
    avatar(name),
    h("span.who", h("span.strong", own(name)), h("span.muted", word("Role", viewer.role))),
  );
  return [
    h(
      "nav.skip",
      { "aria-label": t("Shortcuts") },
      h("button.button", { type: "button", onclick: () => main.focus() }, t("Skip to content")),
    ),
    demoSeats.length > 0 &&
      h("nav.demo", { "aria-label": t("Demo roles") }, h("span", t("Demo: view as")), demoRoles()),
    h(
      "div.shell",
      h("nav.side", { "aria-label": t("Sections") }, brand(), h("div.places", links)),
      h(
        "div.stage",
        h("header.top", brand(), status, languageButton(), bell(), seat, offline),
        main,
      ),
    ),
  ];
}
