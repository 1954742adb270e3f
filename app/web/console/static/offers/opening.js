// The first offer of a deal.

import { gql } from "../core/api.js";
import { nameOf, t } from "../core/words.js";
import { button } from "../parts/buttons.js";
import { clubPicker } from "../parts/people.js";
import { compose } from "./composer.js";

const OPEN = gql`mutation OpenDeal(
  $professionalId: ID!, $listingId: ID, $acquiringClubId: ID
  $terms: TermsInput!, $expiresAt: DateTime, $draft: Boolean
) {
  dealOpen(
    professionalId: $professionalId, listingId: $listingId, acquiringClubId: $acquiringClubId
    terms: $terms, expiresAt: $expiresAt, draft: $draft
  ) { ...Outcome deal { id } }
}`;

/** @param {Api.Opening} opening @param {boolean} isListed */
function labelOf({ side, leg, dealType }, isListed) {
  if (side === "OWNING_CLUB") return t("Offer him to a club");
  if (side === "PROFESSIONAL") return t("Propose terms to a club");
  if (dealType === "RENEWAL") return t("Offer a renewal");
  if (leg === "PERSONAL") return t("Offer a contract");
  return isListed ? t("Make a bid") : t("Approach his club");
}

/** A button for each leg on which a deal could begin. @param {Api.Professional} person @param {Api.Listing} [listing] */
export function openingButtons(person, listing) {
  const ways = Map.groupBy(person.openings, ({ side, leg }) => `${side} ${leg}`);
  return [...ways.values()].map((openings, index) => {
    const [{ side, leg }] = openings;
    const label = labelOf(openings[0], !!listing);
    const dealTypes = openings.map(({ dealType }) => dealType);
    const open = () =>
      compose({
        title: t("{step}: {name}", { step: label, name: nameOf(person) }),
        leg,
        dealTypes,
        terms: {
          dealType: dealTypes.find((type) => type === listing?.policy.dealType),
          currency: (listing?.asking ?? person.marketValue)?.currency,
        },
        mutation: OPEN,
        variables: { professionalId: person.id, listingId: listing?.id },
        fields: side !== "ACQUIRING_CLUB" && clubPicker("acquiringClubId", t("Acquiring club")),
      });
    return button(label, open, listing && index === 0 ? "primary" : "");
  });
}
