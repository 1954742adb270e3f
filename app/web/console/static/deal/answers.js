// Actions on one offer.

import { gql } from "../core/api.js";
import { choices, nameOf, t } from "../core/words.js";
import { compose } from "../offers/composer.js";
import { watch } from "../offers/terms.js";
import { buttonsFor } from "../parts/buttons.js";
import { reason, step } from "../parts/dialog.js";
import { select, textArea } from "../parts/fields.js";
import { recap } from "./recap.js";

const SEND = gql`mutation Send(
  $dealId: ID!, $leg: Leg!, $terms: TermsInput!, $expiresAt: DateTime, $draft: Boolean
) {
  offerSend(dealId: $dealId, leg: $leg, terms: $terms, expiresAt: $expiresAt, draft: $draft) {
    ...Outcome deal { id }
  }
}`;
const COUNTER = gql`mutation Counter(
  $offerId: ID!, $terms: TermsInput!, $expiresAt: DateTime, $draft: Boolean
) {
  offerCounter(offerId: $offerId, terms: $terms, expiresAt: $expiresAt, draft: $draft) {
    ...Outcome deal { id }
  }
}`;
const REVISE = gql`mutation Revise(
  $offerId: ID!, $terms: TermsInput!, $expiresAt: DateTime, $draft: Boolean
) {
  offerRevise(offerId: $offerId, terms: $terms, expiresAt: $expiresAt, draft: $draft) {
    ...Outcome deal { id }
  }
}`;
const ACCEPT = gql`mutation Accept($offerId: ID!) { offerAccept(offerId: $offerId) { ...Outcome } }`;
const REJECT = gql`mutation Reject($offerId: ID!, $reason: String!) {
  offerReject(offerId: $offerId, reason: $reason) { ...Outcome }
}`;
const WITHDRAW = gql`mutation WithdrawOffer($offerId: ID!) {
  offerWithdraw(offerId: $offerId) { ...Outcome }
}`;
const RESEND = gql`mutation Resend($offerId: ID!) { offerResend(offerId: $offerId) { ...Outcome } }`;
const SEND_DRAFT = gql`mutation SendDraft($offerId: ID!) { draftSend(offerId: $offerId) { ...Outcome } }`;
const RETURN = gql`mutation ReturnDraft($offerId: ID!, $reason: String!) {
  draftReturn(offerId: $offerId, reason: $reason) { ...Outcome }
}`;
const RECOMMEND = gql`mutation Recommend($offerId: ID!, $step: Step!, $reasons: String!) {
  recommendationGive(offerId: $offerId, step: $step, reasons: $reasons) { ...Outcome }
}`;

/**
 * @param {Api.Deal} deal @param {Api.Leg} leg @param {string} label @param {string} mutation
 * @param {Api.Offer | null} [from] The terms to start from.
 * @returns {[string, () => void]}
 */
function writing(deal, leg, label, mutation, from) {
  const fresh = { dealType: deal.dealType, startsOn: deal.startsOn, endsOn: deal.loanEndsOn };
  const replaces = mutation === SEND ? undefined : (from ?? undefined);
  const open = () =>
    compose({
      title: t("{step}: {name}", { step: label, name: nameOf(deal.professional) }),
      leg,
      dealTypes: deal.professional.dealTypes,
      terms: from ? JSON.parse(from.terms.json) : fresh,
      mutation,
      variables: { dealId: deal.id, leg, offerId: replaces?.id },
      replaces,
    });
  return [label, open];
}

/** @param {Api.Deal} deal @param {Api.Leg} leg @param {Api.Offer | null} [latest] */
export function newOfferButton(deal, leg, latest) {
  const label = latest
    ? t("Make a new offer")
    : leg === "CLUB"
      ? t("Offer club terms")
      : t("Offer personal terms");
  return buttonsFor(deal.actions, {
    [`OFFER_ON_${leg}_LEG`]: [...writing(deal, leg, label, SEND, latest), latest ? "" : "primary"],
  });
}

/** @param {Api.Deal} deal @param {Api.Offer} offer */
export function answers(deal, offer) {
  const named = { offerId: offer.id };
  const fields = () => recap(deal, offer);
  const says = t("The other side can accept it as soon as it is sent.");
  const isDraft = offer.state === "DRAFT";
  const advice = () => [
    select("step", t("Your advice"), choices("Step", ["ACCEPT", "COUNTER", "REJECT"]), {
      blank: t("Choose…"),
      required: true,
    }),
    textArea("reasons", t("Reason"), { required: true }),
    recap(deal, offer),
  ];
  const accepting = {
    title: t("Accept"),
    says: t("You accept these terms. Once the deal is agreed, they bind."),
    fields,
    label: t("Accept these terms"),
  };
  const sending = {
    title: offer.awaitingApproval ? t("Approve and send") : t("Send offer"),
    says,
    fields,
  };
  const advising = {
    title: t("Advise your client"),
    says: t("Only he and you read this."),
    fields: advice,
    label: t("Send the advice"),
  };
  const rejecting = {
    title: t("Reject"),
    says: t("The deal stays open, but an acceptance on its other leg lapses."),
    fields: () => [watch(offer), reason()],
    danger: true,
  };
  const withdrawing = {
    title: isDraft ? t("Discard") : t("Withdraw the offer"),
    says: t("This cannot be taken back."),
    danger: true,
  };
  return buttonsFor(offer.actions, {
    ACCEPT: step(accepting, ACCEPT, named, "primary"),
    SEND: step(sending, SEND_DRAFT, named, "primary"),
    COUNTER: writing(deal, offer.leg, t("Counter"), COUNTER, offer),
    REVISE: writing(deal, offer.leg, isDraft ? t("Edit") : t("Revise"), REVISE, offer),
    RECOMMEND: step(advising, RECOMMEND, named),
    RESEND: step({ title: t("Send these terms again"), says, fields }, RESEND, named),
    RETURN: step({ title: t("Return to its author"), fields: reason }, RETURN, named),
    REJECT: step(rejecting, REJECT, named, "quiet"),
    WITHDRAW: step(withdrawing, WITHDRAW, named, "quiet"),
  });
}
