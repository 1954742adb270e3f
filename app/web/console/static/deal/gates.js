// The two consents. They differ in colour, sign and words, so that one is never taken for the other.

import { gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { t, word } from "../core/words.js";
import { colourOf } from "../offers/terms.js";
import { buttonsFor } from "../parts/buttons.js";
import { reason, step } from "../parts/dialog.js";
import { icon } from "../parts/icons.js";
import { chip, own, quote, when } from "../parts/layout.js";
import { recap } from "./recap.js";
import { lacks, sideName } from "./sides.js";

gql`fragment Gates on Deal {
  owningClubGate { state decidedAt reason }
  professionalGate { state decidedAt reason }
}`;

const GIVE = gql`mutation GiveConsent($dealId: ID!, $gate: GateKind!, $offerId: ID) {
  consentGive(dealId: $dealId, gate: $gate, offerId: $offerId) { ...Outcome }
}`;
const REFUSE = gql`mutation RefuseConsent($dealId: ID!, $gate: GateKind!, $reason: String!) {
  consentRefuse(dealId: $dealId, gate: $gate, reason: $reason) { ...Outcome }
}`;
const TONES = /** @type {const} */ ({
  NOT_REQUIRED: "",
  PENDING: "warn",
  GRANTED: "good",
  REFUSED: "bad",
});

/** @param {Api.Deal} deal */
export function gates(deal) {
  return h("div.gates", gateCard(deal, "OWNING_CLUB"), gateCard(deal, "PROFESSIONAL"));
}

/** @param {Api.Deal} deal @param {Api.GateKind} gate */
function gateCard(deal, gate) {
  const isClub = gate === "OWNING_CLUB";
  const { state, decidedAt, reason } = isClub ? deal.owningClubGate : deal.professionalGate;
  const title = isClub ? t("Club's consent") : t("Player's consent");
  return h(
    `section.gate.${colourOf(isClub ? "CLUB" : "PERSONAL")}`,
    { "aria-label": title },
    h("span.badge", icon(isClub ? "shield" : "person")),
    h(
      "div.grow.stack",
      h(
        "div",
        h("div.split", h("h2", title), chip(word("GateState", state), TONES[state])),
        h("p.muted", own(sideName(deal, gate)), decidedAt && [" · ", when(decidedAt)]),
      ),
      quote(reason),
      deal.viewerSide === gate && choicesAt(deal, gate),
    ),
  );
}

/** @param {Api.Deal} deal @param {Api.GateKind} gate */
function choicesAt(deal, gate) {
  const restsOn = gate === "PROFESSIONAL" ? deal.personalLeg?.latestOffer : null;
  const giving = restsOn
    ? {
        title: t("Consent to the move"),
        says: t("You consent to these terms. Once nothing else is missing, the deal is agreed."),
        fields: () => recap(deal, restsOn),
      }
    : {
        title: t("Let him talk terms"),
        says: t(
          "He and his agent learn of the deal, and the other club may offer him terms. You accept no fee by this.",
        ),
      };
  const refusing = {
    title: t("Refuse consent"),
    says: t("The deal closes for everyone. This cannot be taken back."),
    fields: reason,
    danger: true,
  };
  const buttons = buttonsFor(deal.actions, {
    GIVE_CONSENT: step(
      giving,
      GIVE,
      { dealId: deal.id, gate, offerId: restsOn?.id },
      restsOn ? "primary" : "",
    ),
    REFUSE_CONSENT: step(refusing, REFUSE, { dealId: deal.id, gate }, "quiet"),
  });
  const isEarly = gate === "PROFESSIONAL" && lacks(deal, "PERSONAL_TERMS");
  return [isEarly && h("p.muted", t("It is asked for once personal terms are accepted.")), buttons];
}
