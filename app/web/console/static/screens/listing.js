// A listing, and the form that says in a sentence what its policy will do.

import { ask, change, gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { money } from "../core/money.js";
import { choices, nameOf, t } from "../core/words.js";
import { openingButtons } from "../offers/opening.js";
import { buttonsFor } from "../parts/buttons.js";
import { askFirst, step } from "../parts/dialog.js";
import { checkbox, moneyField, select, sumOf, textArea } from "../parts/fields.js";
import { isComplete, read } from "../parts/form.js";
import { notice, quote, when } from "../parts/layout.js";
import { preview } from "../parts/live.js";
import { sentence } from "../parts/problems.js";

gql`fragment Advert on Listing {
  id headline note publishedAt actions asking { ...Sum }
  policy {
    dealType restricted summary
    criteria { dealTypes minValue { ...Sum } maxValue { ...Sum } clubCountries competitionIds preferred }
  }
}`;

const PREVIEW = gql`query PolicySentence($policy: ListingPolicyInput!) {
  listingPolicyPreview(policy: $policy) { ...Outcome policy { summary } }
}`;
const PUBLISH = gql`mutation List(
  $id: ID!, $asking: MoneyInput, $policy: ListingPolicyInput, $note: String
) {
  listingPublish(professionalId: $id, asking: $asking, policy: $policy, note: $note) { ...Outcome }
}`;
const UPDATE = gql`mutation UpdateListing(
  $id: ID!, $asking: MoneyInput, $policy: ListingPolicyInput, $note: String
) {
  listingUpdate(id: $id, asking: $asking, policy: $policy, note: $note) { ...Outcome }
}`;
const WITHDRAW = gql`mutation Unlist($id: ID!) { listingWithdraw(id: $id) { ...Outcome } }`;

/** @param {Api.Professional} person @param {Api.Listing} listing */
export function listingCard(person, listing) {
  const { id, headline, asking, policy, note, actions } = listing;
  const withdrawing = {
    title: t("Withdraw the listing"),
    says: t("The open deals that came through it freeze until you list him again."),
    danger: true,
  };
  return h(
    "section.card.listing",
    { "aria-label": t("Listing"), "data-key": id },
    h(
      "div",
      h("p.muted", t("Asking")),
      h("p.figure", asking ? money(asking) : t("Open to offers")),
    ),
    h(
      "div.grow.stack",
      h("div", h("h2", headline), h("p.muted", when(listing.publishedAt))),
      h("p", policy.summary),
      quote(note),
    ),
    h(
      "div.actions",
      actions.includes("BID") && openingButtons(person, listing),
      buttonsFor(actions, {
        UPDATE: [t("Edit"), () => editListing(person, listing)],
        WITHDRAW: step(withdrawing, WITHDRAW, { id }, "quiet"),
      }),
    ),
  );
}

/** @param {Api.Professional} person @param {Api.Listing} [listing] */
export function editListing(person, listing) {
  const { dealType, restricted, criteria } = listing?.policy ?? {};
  const rules = h(
    "fieldset.stack",
    { "data-scope": "policy" },
    h("legend", t("Policy for offers")),
    select("dealType", t("Deal wanted"), choices("DealType", person.listingTypes), {
      blank: t("Any"),
      value: dealType,
    }),
    h(
      "div",
      { "data-scope": "criteria" },
      moneyField("minValue", t("Lowest guaranteed value"), criteria?.minValue),
    ),
    checkbox("restricted", t("If an offer misses this, keep it out of my inbox"), restricted),
  );
  // Criteria that were set through the API, and have no field here, stay as they are.
  const policy = () => {
    const typed = read(rules).policy;
    return { ...typed, criteria: { ...criteria, minValue: sumOf(typed.criteria.minValue) } };
  };
  const effect = preview(rules, async () => {
    if (!isComplete(rules)) return null;
    const result = (await ask(PREVIEW, { policy: policy() })).listingPolicyPreview;
    return result.policy
      ? notice("info", result.policy.summary)
      : notice("bad", result.errors.map(sentence));
  });
  const fields = [
    moneyField("asking", t("Asking price"), listing?.asking),
    rules,
    effect,
    textArea("note", t("Note"), { value: listing?.note }),
  ];
  const title = t("{step}: {name}", { step: t("Listing"), name: nameOf(person) });
  askFirst(
    { title, fields, label: listing ? t("Save") : t("Publish") },
    ({ asking, note = null }) =>
      change(listing ? UPDATE : PUBLISH, {
        id: (listing ?? person).id,
        asking: sumOf(asking),
        policy: policy(),
        note,
      }),
  );
}
