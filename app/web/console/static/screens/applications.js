// People who were put forward for a need.

import { gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { money } from "../core/money.js";
import { nameOf, t, word } from "../core/words.js";
import { compose } from "../offers/composer.js";
import { verdicts } from "../offers/valuation.js";
import { buttonsFor, linkButton } from "../parts/buttons.js";
import { step } from "../parts/dialog.js";
import { chip, empty, own, quote, table } from "../parts/layout.js";
import { paged } from "../parts/live.js";
import { personLink } from "../parts/people.js";

gql`fragment Applied on Application {
  id leg state note actions asking { ...Sum } results { ...Judged }
  professional { ...Person dealTypes } deal { id }
}`;

const TAKE_UP = gql`mutation TakeUp(
  $id: ID!, $terms: TermsInput!, $expiresAt: DateTime, $draft: Boolean!
) {
  applicationTakeUp(id: $id, terms: $terms, expiresAt: $expiresAt, draft: $draft) {
    ...Outcome deal { id }
  }
}`;
const DECLINE = gql`mutation DeclineCandidate($id: ID!) { applicationDecline(id: $id) { ...Outcome } }`;
const WITHDRAW = gql`mutation WithdrawCandidate($id: ID!) { applicationWithdraw(id: $id) { ...Outcome } }`;

/** @param {(after: string | null) => Promise<Api.ApplicationConnection | undefined>} loadPage */
export function applicationList(loadPage) {
  return paged(
    loadPage,
    (rows) =>
      table(rows, [
        [t("Player"), (each) => personLink(each.professional)],
        [
          t("Fit"),
          (each) =>
            h(
              "div.stack.tight",
              each.need && h("a", { href: `#/needs/${each.need.id}` }, own(each.need.name)),
              verdicts(each.results),
              quote(each.note),
            ),
        ],
        [t("Status"), (each) => chip(word("ApplicationState", each.state))],
        [t("Asking"), (each) => money(each.asking), "number"],
        [t("Actions"), decisions, "end"],
      ]),
    () => empty("person", t("Nobody has been put forward")),
  );
}

/** @param {Api.Application} application */
function decisions({ id, leg, actions, professional, asking, deal }) {
  const says = nameOf(professional);
  const takeUp = () =>
    compose({
      title: t("{step}: {name}", { step: t("Make an offer"), name: says }),
      leg,
      dealTypes: professional.dealTypes,
      terms: { currency: asking?.currency },
      mutation: TAKE_UP,
      variables: { id, professionalId: professional.id },
    });
  return h(
    "div.actions",
    deal && linkButton(t("Open the deal"), `#/deals/${deal.id}`),
    buttonsFor(actions, {
      TAKE_UP: [t("Make an offer"), takeUp],
      DECLINE: step({ title: t("Decline"), says, danger: true }, DECLINE, { id }, "quiet"),
      WITHDRAW: step({ title: t("Withdraw"), says, danger: true }, WITHDRAW, { id }, "quiet"),
    }),
  );
}
