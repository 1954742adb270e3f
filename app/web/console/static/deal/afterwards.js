// After agreement: conditions and other steps, then payments.

import { gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { day } from "../core/format.js";
import { money } from "../core/money.js";
import { t, word } from "../core/words.js";
import { buttonsFor } from "../parts/buttons.js";
import { reason, step } from "../parts/dialog.js";
import { chip, listCard, own, table } from "../parts/layout.js";
import { sideName } from "./sides.js";

gql`fragment Afterwards on Deal {
  milestones { id title isCondition dueOn responsible state actions }
  payments(first: 200) { totalCount nodes { id dueOn payee state actions amount { ...Sum } line { summary } } }
}`;

const ACCEPT = gql`mutation AcceptMilestone($dealId: ID!, $id: ID!) {
  milestoneAccept(dealId: $dealId, milestoneId: $id) { ...Outcome }
}`;
const MEET = gql`mutation MeetMilestone($dealId: ID!, $id: ID!) {
  milestoneMeet(dealId: $dealId, milestoneId: $id) { ...Outcome }
}`;
const FAIL = gql`mutation FailMilestone($dealId: ID!, $id: ID!, $reason: String!) {
  milestoneFail(dealId: $dealId, milestoneId: $id, reason: $reason) { ...Outcome }
}`;
const MARK = gql`mutation MarkPayment($id: ID!) { paymentMark(paymentId: $id) { ...Outcome } }`;
const CONFIRM = gql`mutation ConfirmPayment($id: ID!) { paymentConfirm(paymentId: $id) { ...Outcome } }`;
const DISPUTE = gql`mutation DisputePayment($id: ID!, $reason: String!) {
  paymentDispute(paymentId: $id, reason: $reason) { ...Outcome }
}`;

/** @type {Record<string, import("../parts/layout.js").Tone>} */
const TONES = { MET: "good", PAID: "good", FAILED: "bad", PENDING: "warn", MARKED: "info" };

/** @param {Api.Deal} deal */
export function milestonesCard(deal) {
  /** @param {Api.Milestone} milestone */
  function reports({ id, actions, title, isCondition }) {
    const named = { dealId: deal.id, id };
    const says = isCondition ? t("A failed condition ends the deal.") : title;
    return buttonsFor(actions, {
      ACCEPT: step({ title: t("Accept"), says: title }, ACCEPT, named),
      MEET: step({ title: t("Report as met"), says: title }, MEET, named),
      FAIL: step(
        { title: t("Report as failed"), says, fields: reason, danger: true },
        FAIL,
        named,
        "quiet",
      ),
    });
  }
  const rows = table(deal.milestones, [
    [
      t("Step"),
      (each) => h("span", own(each.title), " ", each.isCondition && chip(t("Condition"))),
    ],
    [t("Responsible"), (each) => own(sideName(deal, each.responsible))],
    [t("Due"), (each) => day(each.dueOn), "date"],
    [t("Status"), (each) => chip(word("MilestoneState", each.state), TONES[each.state])],
    [t("Actions"), reports, "end"],
  ]);
  return deal.milestones.length > 0 && listCard(t("Conditions and steps"), null, rows);
}

/** @param {Api.Deal} deal */
export function paymentsCard(deal) {
  const { nodes, totalCount } = deal.payments;
  /** @param {Api.LedgerPayment} payment */
  function records({ id, actions, amount, dueOn }) {
    const says = t("{sum}, due on {day}.", { sum: money(amount), day: day(dueOn) });
    return buttonsFor(actions, {
      MARK: step({ title: t("Mark as paid"), says }, MARK, { id }),
      CONFIRM: step({ title: t("Confirm receipt"), says }, CONFIRM, { id }),
      DISPUTE: step({ title: t("Dispute"), says, fields: reason }, DISPUTE, { id }, "quiet"),
    });
  }
  const rows = table(nodes, [
    [t("Due"), (each) => day(each.dueOn), "date"],
    [
      t("Paid to"),
      (each) => h("div", own(sideName(deal, each.payee)), h("p.muted", each.line.summary)),
    ],
    [t("Status"), (each) => chip(word("PaymentState", each.state), TONES[each.state])],
    [t("Amount"), (each) => money(each.amount), "number"],
    [t("Actions"), records, "end"],
  ]);
  const rest =
    totalCount > nodes.length &&
    h("p.muted.more", t("Not shown: {count}", { count: totalCount - nodes.length }));
  return nodes.length > 0 && listCard(t("Payments"), null, [rows, rest]);
}
