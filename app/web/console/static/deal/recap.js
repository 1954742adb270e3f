import { h } from "../core/dom.js";
import { dotted } from "../core/format.js";
import { t, word } from "../core/words.js";
import { colourOf, termsList, watch } from "../offers/terms.js";
import { worth } from "../offers/valuation.js";
import { sideName } from "./sides.js";

/** @param {Api.Deal} deal @param {Api.Offer} offer */
export function offerTitle(deal, { number, sentBy }) {
  return number
    ? t("Offer {number}, from {name}", { number, name: sideName(deal, sentBy) })
    : t("Your side's draft");
}

/** The very terms that a dialog commits to. @param {Api.Deal} deal @param {Api.Offer} offer */
export function recap(deal, offer) {
  return [
    watch(offer),
    h(
      `div.recap.stack.${colourOf(offer.leg)}`,
      h("h3", dotted(word("Leg", offer.leg), offerTitle(deal, offer))),
      worth(offer.valuation),
      termsList(offer.terms),
    ),
  ];
}
