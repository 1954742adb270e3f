// Writing an offer, valued as it is typed.

import { ask, change, gql, Refused } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { instant } from "../core/format.js";
import { money, USUAL_CURRENCY } from "../core/money.js";
import { go } from "../core/router.js";
import { t } from "../core/words.js";
import { button } from "../parts/buttons.js";
import { askFirst, dialog } from "../parts/dialog.js";
import { edited, input } from "../parts/fields.js";
import { form, isComplete, submit } from "../parts/form.js";
import { facts, notice } from "../parts/layout.js";
import { preview } from "../parts/live.js";
import { sentence, warningsOf } from "../parts/problems.js";
import { kindsFor, termsEditor, termsIn } from "./editor.js";
import { colourOf, termsList, watch } from "./terms.js";
import { scheduleChart, verdicts, worth } from "./valuation.js";

/** @import { Values } from "../parts/form.js" */

const VALUE = gql`query Value(
  $terms: TermsInput!, $leg: Leg, $dealId: ID, $listingId: ID, $professionalId: ID
) {
  valuation(
    terms: $terms, leg: $leg, dealId: $dealId, listingId: $listingId, professionalId: $professionalId
  ) { ...Outcome terms { ...Written } valuation { ...Worth } policyResults { ...Judged } }
}`;

/**
 * @typedef {object} Proposal
 * @property {string} title
 * @property {Api.Leg} leg
 * @property {Api.DealType[]} dealTypes
 * @property {Values} terms To start from; with no `lines`, the leg's usual one.
 * @property {string} mutation Takes `terms`, `expiresAt` and `draft`, and answers with the deal.
 * @property {{ dealId?: string, listingId?: string, professionalId?: string } & Values} variables
 * @property {Api.Offer} [replaces]
 * @property {import("../core/dom.js").Child} [fields] More of the mutation's arguments.
 */

/** What was typed and not sent, for when that composer is opened again. @type {Map<string, Values>} */
const unsent = new Map();

/** @param {Proposal} proposal */
export function compose(proposal) {
  const { title, leg, dealTypes, mutation, variables, replaces } = proposal;
  const { dealId, listingId, professionalId } = variables;
  const place = `${dealId ?? professionalId} ${leg}`;
  const terms = h("div", termsEditor(starting(proposal), dealTypes, leg));
  const value = async () =>
    (await ask(VALUE, { terms: termsIn(terms), leg, dealId, listingId, professionalId })).valuation;

  const left = unsent.get(place);
  const restore = () => {
    fill(terms, termsEditor(left ?? {}, dealTypes, leg));
    edited(terms);
    leftover.remove();
  };
  const leftover = h(
    "div",
    left &&
      notice(
        "info",
        h("p", t("You left other terms unsent here.")),
        button(t("Bring them back"), restore),
      ),
  );
  terms.oninput = () => void unsent.set(place, termsIn(terms));

  // On a phone the valuation is below the fold, so its main figure stays by the buttons.
  const running = h("p.running.strong");
  const valued = preview(terms, async (isLatest) => {
    running.replaceChildren();
    if (!isComplete(terms))
      return h("p.muted", t("Fill in the lines, and their value appears here."));
    const result = await value();
    if (isLatest() && result.valuation)
      fill(running, t("Guaranteed"), " ", money(result.valuation.guaranteed));
    return result.valuation
      ? [judgement(result), scheduleChart(result.valuation)]
      : result.errors.map((each) => notice("bad", sentence(each)));
  });
  const expiry = input("expiresAt", t("Offer expires"), {
    type: "datetime-local",
    hint: t("Your local time. Leave it empty for the market's default."),
  });
  const body = h(
    "div.composer",
    h("div.stack", replaces && watch(replaces), leftover, proposal.fields, terms, expiry),
    h(
      `section.valued.${colourOf(leg)}`,
      { "aria-label": t("Valuation") },
      h("h3", t("Valuation")),
      valued,
    ),
  );
  // Enter presses the first submit button, which only opens the review.
  const save = submit(t("Save as draft"), "");
  const buttons = h("div.actions.reversed", submit(t("Review and send")), save);
  dialog(
    title,
    (close) =>
      form(body, [running, buttons], async (values, { submitter }) => {
        const expiresAt = values.expiresAt && new Date(values.expiresAt).toISOString();
        const given = {
          ...variables,
          ...values,
          terms: termsIn(terms),
          expiresAt,
          draft: submitter === save,
        };
        if (!given.draft && !(await reviewed(await value(), leg, expiresAt))) return;
        const { deal } = await change(mutation, given);
        unsent.delete(place);
        close();
        go(`/deals/${deal.id}`);
      }),
    "large",
  );
}

/** @param {Proposal} proposal */
function starting({ terms, leg, dealTypes }) {
  const dealType = terms.dealType ?? dealTypes[0];
  const usual = kindsFor(leg, dealType).find(({ key }) =>
    ["fixedFee", "loanFee", "salary"].includes(key),
  );
  const currency = terms.currency ?? USUAL_CURRENCY;
  return { lines: usual ? [{ [usual.key]: {} }] : [], ...terms, dealType, currency };
}

/** @param {Api.ValuationPayload} result */
function judgement({ valuation, policyResults, warnings }) {
  return h(
    "div.stack",
    valuation && worth(valuation),
    verdicts(policyResults),
    warningsOf(warnings),
  );
}

/** @param {Api.ValuationPayload} result @param {Api.Leg} leg @param {string} [expiresAt] @returns {Promise<boolean>} */
function reviewed(result, leg, expiresAt) {
  if (!result.terms) throw new Refused(result.errors);
  const expiry = facts([[t("Offer expires"), expiresAt && instant(expiresAt)]]);
  const question = {
    title: t("Send this offer?"),
    says: t("The other side can accept it as soon as it is sent."),
    fields: h(
      `div.recap.stack.${colourOf(leg)}`,
      judgement(result),
      termsList(result.terms),
      expiry,
    ),
    label: t("Send offer"),
  };
  return new Promise((resolve) =>
    askFirst(question, () => resolve(true)).addEventListener("close", () => resolve(false)),
  );
}
