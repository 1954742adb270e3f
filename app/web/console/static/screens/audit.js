import { ask, gql } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { instant, NOTHING } from "../core/format.js";
import { nameOf, t, word } from "../core/words.js";
import { input } from "../parts/fields.js";
import { read } from "../parts/form.js";
import { empty, heading, own, table } from "../parts/layout.js";
import { paged, whileTyping } from "../parts/live.js";

const TRAIL = gql`query Trail($action: String, $since: DateTime, $until: DateTime, $after: String) {
  auditTrail(action: $action, since: $since, until: $until, first: 20, after: $after) {
    pageInfo { ...Page }
    nodes { at action email role detail deal { id professional { name arabicName } } }
  }
}`;

export function audit() {
  const filters = h(
    "search.card.filters",
    input("action", t("Action"), { type: "search", dir: "ltr", placeholder: "offerAccept" }),
    input("since", t("From"), { type: "datetime-local" }),
    input("until", t("Until"), { type: "datetime-local" }),
  );
  const results = h("div.card.flush");
  whileTyping(filters, () => fill(results, trail(read(filters))));
  return h(
    "div.stack",
    heading(
      t("Audit trail"),
      t("Every change, newest first. It holds no terms, and nobody can edit it."),
    ),
    filters,
    results,
  );
}

/** @param {import("../parts/form.js").Values} filters */
function trail({ action, since, until }) {
  const variables = { action, since: since && new Date(since), until: until && new Date(until) };
  return paged(
    async (after) => (await ask(TRAIL, { ...variables, after })).auditTrail,
    (entries) =>
      table(entries, [
        [t("When"), (each) => instant(each.at), "date"],
        [t("Action"), (each) => h("code", each.action)],
        [
          t("Who"),
          ({ email, role }) =>
            email ? h("div", own(email), h("p.muted", word("Role", role))) : NOTHING,
        ],
        [
          t("Deal"),
          ({ deal }) =>
            deal ? h("a", { href: `#/deals/${deal.id}` }, own(nameOf(deal.professional))) : NOTHING,
        ],
        [t("Detail"), (each) => own(each.detail) ?? NOTHING],
      ]),
    () => empty("list", t("Nothing found")),
  );
}
