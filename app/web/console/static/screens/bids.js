import { ask, gql } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { day, NOTHING } from "../core/format.js";
import { isZero, lengths, money } from "../core/money.js";
import { nameOf, t, word } from "../core/words.js";
import { linkButton } from "../parts/buttons.js";
import { amount, currency } from "../parts/fields.js";
import { isComplete, read } from "../parts/form.js";
import { avatar, chip, empty, heading, notice, own } from "../parts/layout.js";
import { live, whileTyping } from "../parts/live.js";
import { personLink } from "../parts/people.js";
import { sentence, warningsOf } from "../parts/problems.js";

/** @import { Child } from "../core/dom.js" */

const BIDS = gql`query Bids($id: ID!, $currency: String, $ratePercent: Decimal) {
  professional(id: $id) { ...Person }
  bidComparison(professionalId: $id, currency: $currency, ratePercent: $ratePercent) {
    ...Outcome totalCount
    bids {
      presentValue { ...Sum } guaranteed { ...Sum } contingent { ...Sum } inKind { ...Sum }
      maximum { ...Sum } rate { base quote rate dated }
      offer {
        state terms { dealType conditions lines { summary } } deal { id acquiringClub { ...Named } }
      }
    }
  }
}`;

/** @param {import("../core/router.js").Params} params */
export function bids({ id }) {
  const settings = h(
    "div.money",
    amount("ratePercent", t("Discount rate, %"), { placeholder: "0" }),
    currency("currency"),
  );
  const result = h("div");
  const compare = () => live(() => ask(BIDS, { id, ...read(settings) }), comparison);
  whileTyping(settings, () => isComplete(settings) && fill(result, compare()));
  return h(
    "div.stack",
    heading(
      t("Bids side by side"),
      t("Each club's latest bid, in one currency, with later payments discounted."),
      settings,
    ),
    result,
  );
}

/** @param {Api.Query} data */
function comparison({ professional, bidComparison: { bids, errors, warnings, totalCount } }) {
  if (errors.length) return notice("bad", errors.map(sentence));
  return [
    professional && personLink(professional),
    warningsOf(warnings),
    bids.length
      ? h("section.card.flush", { tabindex: 0, "aria-label": t("Bids side by side") }, grid(bids))
      : h("div.card", empty("inbox", t("No offer yet"))),
    totalCount > bids.length &&
      h("p.muted", t("Not shown: {count}", { count: totalCount - bids.length })),
  ];
}

/** @param {Api.Bid[]} bids */
function grid(bids) {
  const bars = lengths(bids.map((bid) => bid.presentValue ?? { amount: "0", currency: "" }));
  /** @param {string} title @param {(bid: Api.Bid, index: number) => Child} cell */
  const row = (title, cell) =>
    h(
      "tr",
      h("th", { scope: "row" }, title),
      bids.map((bid, index) => h("td", cell(bid, index))),
    );
  /** @param {string} title @param {(bid: Api.Bid) => Api.Money | null} sum */
  const unlessAllZero = (title, sum) =>
    bids.map(sum).some((each) => !each || !isZero(each)) && row(title, (bid) => money(sum(bid)));
  const clubs = bids
    .map(({ offer }) => nameOf(offer.deal.acquiringClub))
    .map((name) => h("th", { scope: "col" }, h("div.person", avatar(name), own(name))));
  /** @param {Api.Bid} bid */
  const terms = ({ offer: { terms } }) => {
    const texts = [
      word("DealType", terms.dealType),
      ...terms.lines.map((line) => line.summary),
      ...terms.conditions.map(own),
    ];
    return h(
      "ul.lines",
      texts.map((text) => h("li", text)),
    );
  };
  /** @param {Api.Bid} bid */
  const rate = ({ rate }) =>
    rate
      ? [own(`1 ${rate.base} = ${rate.rate} ${rate.quote}`), h("p.muted", day(rate.dated))]
      : NOTHING;
  return h(
    "table.comparison",
    h("thead", h("tr", h("td"), clubs)),
    h(
      "tbody",
      row(t("Value today"), (bid, index) => [
        h("p.figure", money(bid.presentValue)),
        h("div.meter", h("span", { "--length": bars[index] })),
      ]),
      row(t("Guaranteed"), (bid) => money(bid.guaranteed)),
      unlessAllZero(t("Contingent"), (bid) => bid.contingent),
      unlessAllZero(t("In kind"), (bid) => bid.inKind),
      row(t("At most"), (bid) => h("span.strong", money(bid.maximum))),
      row(t("Terms"), terms),
      bids.some((bid) => bid.rate) && row(t("Exchange rate"), rate),
      row(t("Status"), ({ offer }) =>
        h(
          "div.split",
          chip(word("OfferState", offer.state)),
          linkButton(t("Open the deal"), `#/deals/${offer.deal.id}`),
        ),
      ),
    ),
  );
}
