// Between a person and his agent. The clubs see none of it.

import { change, gql } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { money } from "../core/money.js";
import { choices, t, word } from "../core/words.js";
import { buttonsFor } from "../parts/buttons.js";
import { askFirst } from "../parts/dialog.js";
import { select, textArea } from "../parts/fields.js";
import { icon } from "../parts/icons.js";
import { card, chip, quote, when } from "../parts/layout.js";
import { recap } from "./recap.js";

gql`fragment Counsel on Entry {
  at step text offer { number state } netStatement { steps { amount { ...Sum } } net { ...Sum } }
}`;

const INSTRUCT = gql`mutation Instruct($dealId: ID!, $step: Step!, $offerId: ID, $note: String) {
  instructionGive(dealId: $dealId, step: $step, offerId: $offerId, note: $note) { ...Outcome }
}`;

/** @param {Api.Deal} deal @param {Api.Entry | undefined} advice @param {Api.Entry | undefined} instruction */
export function adviceCard(deal, advice, instruction) {
  // Once nothing is missing, what was advised is only history, which the conversation keeps.
  const isCurrent = (advice || instruction) && deal.missing.length > 0;
  if (!isCurrent && !deal.actions.includes("INSTRUCT")) return null;
  const instructing = buttonsFor(deal.actions, {
    INSTRUCT: [t("Instruct your agent"), () => instruct(deal)],
  });
  return card(
    t("Advice and instruction"),
    chip([icon("lock"), t("The clubs cannot see this")]),
    h(
      "div.pair",
      counsel(t("The agent advises"), advice),
      h("div.stack", counsel(t("The player instructs"), instruction), instructing),
    ),
  );
}

/** @param {string} title @param {Api.Entry | undefined} entry */
function counsel(title, entry) {
  if (!entry) return h("div", h("h3", title), h("p.muted", t("Nothing yet")));
  const { step, offer, text, at, netStatement: statement } = entry;
  const about = offer?.number && [
    t("Offer {number}", { number: offer.number }),
    " · ",
    word("OfferState", offer.state),
    " · ",
  ];
  return h(
    "div.stack",
    h("div", h("h3", title), h("p.verdict", word("Step", step)), h("p.muted", about, when(at))),
    quote(text),
    statement?.steps.length
      ? h("p", t("Net of deductions: {sum}", { sum: money(statement.net) }))
      : null,
  );
}

/** @param {Api.Deal} deal */
function instruct(deal) {
  const { latestOffer, draft } = deal.personalLeg ?? {};
  const offers = new Map(
    deal.instructionChoices.map(({ step, offerId }) => [
      step,
      [latestOffer, draft].find((offer) => offer?.id === offerId),
    ]),
  );

  const shown = h("div.stack");
  /** @param {{ target: { value: Api.Step } }} event */
  const onchange = ({ target }) => {
    const offer = offers.get(target.value);
    fill(shown, offer && recap(deal, offer));
  };
  const steps = choices("Step", [...offers.keys()]);
  const fields = [
    select("step", t("Your instruction"), steps, { blank: t("Choose…"), required: true, onchange }),
    shown,
    textArea("note", t("Note")),
  ];
  const says = t(
    "Your agent may then take this one step for you. It replaces any earlier instruction.",
  );
  askFirst(
    { title: t("Instruct your agent"), says, fields, label: t("Send the instruction") },
    ({ step, note }) =>
      change(INSTRUCT, { dealId: deal.id, step, note, offerId: offers.get(step)?.id }),
  );
}
