import { gql } from "../core/api.js";
import { nameOf, word } from "../core/words.js";

gql`fragment Parties on Deal {
  viewerSide professional { id name arabicName } owningClub { ...Named } acquiringClub { ...Named }
}`;

/** @param {Api.Deal} deal @param {Api.Side} side */
export function sideName(deal, side) {
  const party = {
    OWNING_CLUB: deal.owningClub,
    ACQUIRING_CLUB: deal.acquiringClub,
    PROFESSIONAL: deal.professional,
  }[side];
  return party ? nameOf(party) : word("Side", side);
}

/** @param {Api.Deal} deal @param {Api.Requirement} wanted */
export const lacks = (deal, wanted) => deal.missing.some((each) => each.requirement === wanted);

/** @type {Record<Api.DealStage, import("../parts/layout.js").Tone>} */
export const STAGE_TONES = {
  DRAFT: "",
  INVITATION_SENT: "warn",
  OPEN: "info",
  AGREED: "good",
  REGISTERED: "good",
  CLOSED: "bad",
};
