// Actions on the deal as a whole.

import { ask, change, download, gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { choices, language, t } from "../core/words.js";
import { button, buttonsFor, toggle } from "../parts/buttons.js";
import { dialog, reason, step } from "../parts/dialog.js";
import { icon } from "../parts/icons.js";
import { live } from "../parts/live.js";

const SIGN = gql`mutation Sign($dealId: ID!) { dealSign(dealId: $dealId) { ...Outcome } }`;
const REGISTER = gql`mutation Register($dealId: ID!) { dealRegister(dealId: $dealId) { ...Outcome } }`;
const WITHDRAW = gql`mutation LeaveDeal($dealId: ID!, $reason: String!) {
  dealWithdraw(dealId: $dealId, reason: $reason) { ...Outcome }
}`;
const PROPOSE_CANCELLATION = gql`mutation ProposeCancellation($dealId: ID!, $reason: String!) {
  cancellationPropose(dealId: $dealId, reason: $reason) { ...Outcome }
}`;
const CONFIRM_CANCELLATION = gql`mutation ConfirmCancellation($dealId: ID!) {
  cancellationConfirm(dealId: $dealId) { ...Outcome }
}`;
const DECLINE_CANCELLATION = gql`mutation DeclineCancellation($dealId: ID!) {
  cancellationDecline(dealId: $dealId) { ...Outcome }
}`;
const EXERCISE = gql`mutation Exercise($dealId: ID!) {
  purchaseClauseExercise(dealId: $dealId) { ...Outcome }
}`;
const END_LOAN = gql`mutation EndLoan($dealId: ID!) { loanEnd(dealId: $dealId) { ...Outcome } }`;
const REFER = gql`mutation Refer($dealId: ID!, $leg: Leg!) {
  legRefer(dealId: $dealId, leg: $leg) { ...Outcome }
}`;
const CLOSE = gql`mutation CloseUnregistered($dealId: ID!, $reason: String!) {
  dealCloseUnregistered(dealId: $dealId, reason: $reason) { ...Outcome }
}`;
const VOID = gql`mutation Void($dealId: ID!, $reason: String!) {
  registrationVoid(dealId: $dealId, reason: $reason) { ...Outcome }
}`;
const DISCLOSED = gql`query Disclosed($dealId: ID!) { deal(id: $dealId) { disclosed } }`;
const DISCLOSE = gql`mutation Disclose($dealId: ID!, $dataType: DataType!, $disclosed: Boolean!) {
  disclosureSet(dealId: $dealId, dataType: $dataType, disclosed: $disclosed) { ...Outcome }
}`;

/** @param {Api.Deal} deal */
export function closingSteps({ id: dealId, actions, hasTermSheet }) {
  const signing = {
    title: t("Record signature"),
    says: t("You state that the contract is signed. This cannot be taken back."),
  };
  const registering = {
    title: t("Record registration"),
    says: t(
      "You state that the federation has registered the move, filed now. Only an admin can undo this.",
    ),
  };
  const cancelling = {
    title: t("Agree to cancel"),
    says: t("This cannot be taken back."),
    danger: true,
  };
  const buying = {
    title: t("Exercise the purchase clause"),
    says: t("A permanent deal opens at the clause's price, and appears in your inbox."),
  };
  const sheet = () =>
    download(`deals/${dealId}/term-sheet.pdf?language=${language}`, "term-sheet.pdf");
  return h(
    "div.actions",
    buttonsFor(actions, {
      SIGN: step(signing, SIGN, { dealId }, "primary"),
      REGISTER: step(registering, REGISTER, { dealId }, "primary"),
      CONFIRM_CANCELLATION: step(cancelling, CONFIRM_CANCELLATION, { dealId }),
      DECLINE_CANCELLATION: step({ title: t("Keep the deal") }, DECLINE_CANCELLATION, { dealId }),
      EXERCISE_PURCHASE_CLAUSE: step(buying, EXERCISE, { dealId }),
    }),
    hasTermSheet && button([icon("download"), t("Term sheet")], sheet),
  );
}

/** The rarer steps, kept away from the ones that move a deal on. @param {Api.Deal} deal */
export function exits({ id: dealId, actions }) {
  /** @param {string} title @param {string} mutation */
  const ending = (
    title,
    mutation,
    says = t("The deal closes for everyone. This cannot be taken back."),
  ) => step({ title, says, fields: reason, danger: true }, mutation, { dealId }, "quiet");
  /** @param {string} title @param {Api.Leg} leg */
  const refer = (title, leg) =>
    step(
      { title, says: t("The admins will be able to read these terms. This cannot be taken back.") },
      REFER,
      { dealId, leg },
      "quiet",
    );
  const recalling = {
    title: t("End the loan early"),
    says: t("This cannot be taken back."),
    danger: true,
  };
  return buttonsFor(actions, {
    DISCLOSE: [t("Disclose his data"), () => disclose(dealId), "quiet"],
    REFER_CLUB_LEG: refer(t("Refer club terms to the admins"), "CLUB"),
    REFER_PERSONAL_LEG: refer(t("Refer personal terms to the admins"), "PERSONAL"),
    END_LOAN: step(recalling, END_LOAN, { dealId }, "quiet"),
    WITHDRAW: ending(t("Withdraw from the deal"), WITHDRAW),
    PROPOSE_CANCELLATION: ending(
      t("Ask to cancel"),
      PROPOSE_CANCELLATION,
      t("The deal closes if all the others agree."),
    ),
    CLOSE_UNREGISTERED: ending(t("Close as unregistered"), CLOSE),
    VOID_REGISTRATION: ending(t("Void the registration"), VOID),
  });
}

/** @param {string} dealId */
function disclose(dealId) {
  const switches = live(
    () => ask(DISCLOSED, { dealId }),
    ({ deal }) => {
      const isOn = (/** @type {string} */ type) => !!deal?.disclosed.some((each) => each === type);
      return h(
        "div.rows",
        choices("DataType").map(([dataType, name]) =>
          toggle(name, "", isOn(dataType), (disclosed) =>
            change(DISCLOSE, { dealId, dataType, disclosed }),
          ),
        ),
      );
    },
  );
  const says = t(
    "The acquiring club sees what you switch on at once, for as long as this deal lasts.",
  );
  dialog(t("Disclose his data"), () => h("div.body.stack", h("p", says), switches));
}
