// One leg: its latest offer, your side's draft, and what is said about them.

import { acknowledge, ask, gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { t, word } from "../core/words.js";
import { changeList, colourOf, termsList } from "../offers/terms.js";
import { scheduleChart, verdicts, worth } from "../offers/valuation.js";
import { button } from "../parts/buttons.js";
import { dialog } from "../parts/dialog.js";
import { chip, empty, notice, own, quote, when } from "../parts/layout.js";
import { paged } from "../parts/live.js";
import { warningsOf } from "../parts/problems.js";
import { answers, newOfferButton } from "./answers.js";
import { offerTitle } from "./recap.js";
import { lacks, sideName } from "./sides.js";
import { conversation, messageBox, questions } from "./talk.js";

gql`fragment Leg on Request {
  state actions openQuestions { id bySide text }
  latestOffer { ...Offered policyResults { ...Judged } ruleWarnings { ...Problem } }
  draft { ...Offered policyResults { ...Judged } ruleWarnings { ...Problem } }
}`;
gql`fragment Rounds on Request {
  offers(first: 20, after: $after) { pageInfo { ...Page } nodes { ...Offered } }
}`;

const HISTORY = gql`query History($id: ID!, $isClub: Boolean!, $after: String) {
  deal(id: $id) {
    clubLeg @include(if: $isClub) { ...Rounds }
    personalLeg @skip(if: $isClub) { ...Rounds }
  }
}`;
const MARK_SEEN = gql`mutation MarkSeen($id: ID!) {
  offerMarkSeen(offerId: $id) { ...Outcome }
}`;

/** @type {Record<string, import("../parts/layout.js").Tone>} */
const TONES = {
  ACCEPTED: "good",
  REJECTED: "bad",
  WITHDRAWN: "bad",
  EXPIRED: "bad",
  SENT: "info",
  COUNTERED: "info",
  UNDER_REVIEW: "info",
};

/**
 * Terms that take the place of those under an Accept button get no buttons until they are noticed.
 * @param {Api.Deal} deal @param {Api.Offer} offer @param {Map<Api.Leg, string>} acceptable
 * @param {() => unknown} refresh
 */
function guardedAnswers(deal, offer, acceptable, refresh) {
  const { id, leg, actions, sentBy } = offer;
  if (sentBy === deal.viewerSide) acceptable.delete(leg);
  if (!actions.includes("ACCEPT")) return answers(deal, offer);
  if (!acceptable.has(leg)) acceptable.set(leg, id);
  if (acceptable.get(leg) === id) return answers(deal, offer);
  const noticed = button(
    t("I have read the new terms"),
    () => acceptable.set(leg, id) && refresh(),
  );
  return h(
    "div",
    { role: "alert" },
    notice("warn", h("p.strong", t("The terms changed while this page was open.")), noticed),
  );
}

/**
 * @param {Api.Deal} deal @param {Api.Leg} leg @param {import("../parts/live.js").Region} region
 * @param {Map<Api.Leg, string>} acceptable
 */
export function legCard(deal, leg, { keep, refresh }, acceptable) {
  const request = leg === "CLUB" ? deal.clubLeg : deal.personalLeg;
  const { latestOffer: offer, draft, state = null } = request ?? {};
  const fresh = newOfferButton(deal, leg, offer);
  if (!request && !fresh.childElementCount && !lacks(deal, `${leg}_TERMS`)) return null;
  if (offer?.actions.includes("MARK_SEEN")) acknowledge(MARK_SEEN, offer.id);

  const other = leg === "CLUB" ? "OWNING_CLUB" : "PROFESSIONAL";
  const title = word("Leg", leg);
  const between = h(
    "p.muted",
    own(sideName(deal, "ACQUIRING_CLUB")),
    " · ",
    own(sideName(deal, other)),
  );
  const none = state
    ? empty(
        "lock",
        t("Private to its two sides"),
        t("You see how it stands, and none of its terms."),
      )
    : empty("clock", t("No offer yet"));
  const terms = h(
    "div.stack",
    offer
      ? offerCard(deal, offer, guardedAnswers(deal, offer, acceptable, refresh))
      : !draft && none,
    draft && h("div.draft", offerCard(deal, draft, answers(deal, draft))),
    h(
      "div.actions",
      !draft && fresh,
      (offer?.number ?? 0) > 1 && button(t("All offers"), () => history(deal, leg), "quiet"),
    ),
  );
  const aside = h(
    "div.stack",
    offer && scheduleChart(offer.valuation),
    request && questions(deal, request),
    offer && keep(`talk ${leg}`, () => conversation(deal, leg)),
    request?.actions.includes("SEND_MESSAGE") &&
      keep(`message ${leg}`, () => messageBox(deal.id, leg)),
  );
  return h(
    `section.card.leg.${colourOf(leg)}.${offer ? "is-read" : ""}`,
    { "aria-label": title },
    h(
      "header",
      h("div", h("h2", title), between),
      chip(word("RequestState", state), TONES[state ?? ""]),
    ),
    h("div.leg-body", terms, offer && aside),
  );
}

/** @param {Api.Offer} offer */
function stateChip({ state, lapsedAt, awaitingApproval }) {
  if (lapsedAt) return chip(t("Acceptance lapsed"), "warn");
  if (awaitingApproval) return chip(t("Awaiting approval"), "warn");
  return state !== "SENT" && chip(word("OfferState", state), TONES[state]);
}

/** @param {Api.Deal} deal @param {Api.Offer} offer */
function byline(deal, offer) {
  const { state, sentAt, expiresAt, seenAt } = offer;
  const open = state === "SENT" && [
    expiresAt && [" · ", t("expires"), " ", when(expiresAt)],
    seenAt && [" · ", t("seen")],
  ];
  return h(
    "div",
    h("div.split", h("h3", offerTitle(deal, offer)), stateChip(offer)),
    h("p.muted", sentAt && when(sentAt), open, offer.automatic && [" · ", t("automatic")]),
  );
}

/** @param {Api.Deal} deal @param {Api.Offer} offer @param {HTMLElement} buttons */
function offerCard(deal, offer, buttons) {
  return h(
    "div.stack",
    { "data-key": offer.id },
    byline(deal, offer),
    worth(offer.valuation),
    quote(offer.reason),
    verdicts(offer.policyResults),
    warningsOf(offer.ruleWarnings),
    buttons,
    changeList(offer.changes),
    termsList(offer.terms),
  );
}

/** @param {Api.Deal} deal @param {Api.Leg} leg */
function history(deal, leg) {
  /** @param {Api.Offer} offer */
  function round(offer) {
    const again = answers(deal, {
      ...offer,
      actions: offer.actions.filter((action) => action === "RESEND"),
    });
    return h(
      "li.stack",
      byline(deal, offer),
      worth(offer.valuation),
      changeList(offer.changes) || termsList(offer.terms),
      quote(offer.reason),
      again,
    );
  }
  const list = paged(
    async (after) => {
      const found = (await ask(HISTORY, { id: deal.id, isClub: leg === "CLUB", after })).deal;
      return (found?.clubLeg ?? found?.personalLeg)?.offers;
    },
    (offers) => h("ol.rows.rounds", offers.map(round)),
    () => empty("clock", t("No offer yet")),
  );
  dialog(word("Leg", leg), () => h(`div.body.${colourOf(leg)}`, { tabindex: 0 }, list));
}
