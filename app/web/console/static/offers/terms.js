// An offer, to read.

import { ask, gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { day, dotted } from "../core/format.js";
import { market } from "../core/session.js";
import { nameOf, t, word } from "../core/words.js";
import { facts, notice, own } from "../parts/layout.js";
import { live } from "../parts/live.js";

gql`fragment Written on Terms {
  dealType startsOn endsOn conditions solidarity json
  lines { summary ... on PlayerExchangeLine { professional { name arabicName } } }
}`;
gql`fragment Offered on Offer {
  id leg number state sentBy sentAt expiresAt seenAt lapsedAt reason automatic awaitingApproval
  actions terms { ...Written } valuation { ...Worth } changes { field before after }
}`;

const STATE = gql`query OfferState($id: ID!) { offer(id: $id) { state lapsedAt } }`;

/** The class that gives a leg, and the consent beside it, their colour. @param {Api.Leg} leg */
export const colourOf = (leg) => (leg === "CLUB" ? "of-club" : "of-person");

/** @param {Api.Terms["lines"]} lines @param {string[]} conditions */
function lineList(lines, conditions) {
  const items = lines.map((line) => {
    const { professional } = /** @type {Api.PlayerExchangeLine} */ (line);
    return h("li", line.summary, professional && h("p.strong", own(nameOf(professional))));
  });
  const provisos = conditions.map((text) =>
    h("li", h("span.muted", t("Condition"), ": "), own(text)),
  );
  return items.length + provisos.length > 0 && h("ul.lines", items, provisos);
}

/** @param {Api.Terms} terms */
export function termsList({ dealType, startsOn, endsOn, lines, conditions, solidarity }) {
  return h(
    "div.stack",
    facts([
      [t("Type"), word("DealType", dealType)],
      [t("Starts"), startsOn && day(startsOn)],
      [t("Ends"), endsOn && day(endsOn)],
      [t("Solidarity"), solidarity === "ON_TOP" && word("Solidarity", solidarity)],
    ]),
    lineList(lines, conditions),
  );
}

/** @param {Api.TermsChange[]} changes */
export function changeList(changes) {
  const rows = changes.map(({ field, before, after }) => {
    const isLine = market.lineKinds.some(({ key }) => key === field);
    /** @param {string} value */
    const spoken = (value) => {
      if (field === "dealType") return word("DealType", value);
      if (field === "solidarity") return word("Solidarity", value);
      if (field === "startsOn" || field === "endsOn") return day(value);
      return isLine ? value : own(value);
    };
    return h(
      "li",
      h(
        "p.muted",
        dotted(!isLine && word("TermsField", field), !before && t("Added"), !after && t("Removed")),
      ),
      before && h("del", h("span.unseen", t("Was"), ": "), spoken(before)),
      after && h("ins", h("span.unseen", t("Now"), ": "), spoken(after)),
    );
  });
  return rows.length > 0 && h("div.changes", h("p.strong", t("What changed")), h("ul", rows));
}

/** Tells a dialog that its offer has moved on, which also takes its submit buttons away. @param {Api.Offer} offer */
export function watch({ id, state, lapsedAt }) {
  const watcher = live(
    () => ask(STATE, { id }),
    ({ offer: now }) => {
      const stands = now?.state === state && now.lapsedAt === lapsedAt;
      const text = t(
        "This offer has been replaced or closed meanwhile. Close this to see how things stand.",
      );
      return h("div", { role: "alert" }, !stands && h("div.overtaken", notice("bad", text)));
    },
  );
  return h("div.watch", watcher);
}
