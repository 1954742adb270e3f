import { ask, change, gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { age, instant } from "../core/format.js";
import { money } from "../core/money.js";
import { reads, viewer } from "../core/session.js";
import { nameOf, t } from "../core/words.js";
import { verdicts } from "../offers/valuation.js";
import { buttonsFor } from "../parts/buttons.js";
import { askFirst, step } from "../parts/dialog.js";
import { checkbox, input, moneyField, select, sumOf, textArea } from "../parts/fields.js";
import {
  empty,
  facts,
  heading,
  listCard,
  missingPage,
  own,
  quote,
  table,
} from "../parts/layout.js";
import { live, paged } from "../parts/live.js";
import { personLink } from "../parts/people.js";
import { applicationList } from "./applications.js";
import { needState, wishes } from "./needs.js";

const NEED = gql`query Need($id: ID!) {
  need(id: $id) { ...Wanted note alerts publishedAt actions club { ...Named } }
}`;
const CANDIDATES = gql`query Candidates($id: ID!, $after: String) {
  need(id: $id) { candidates(after: $after) { pageInfo { ...Page } nodes { ...Applied } } }
}`;
const MATCHES = gql`query Matches($id: ID!, $after: String) {
  needMatches(needId: $id, first: 25, after: $after) {
    pageInfo { ...Page }
    nodes { professional { ...Person } listing { asking { ...Sum } } factors { ...Judged } }
  }
}`;
const OWN_PEOPLE = gql`query OwnPeople {
  viewer {
    club { squad(first: 200) { nodes { id name arabicName } } }
    professional { id name arabicName }
    mandates { professional { id name arabicName } }
  }
}`;
const PUBLISH = gql`mutation PublishNeed(
  $id: ID!, $deadline: DateTime!, $budget: MoneyInput, $anonymous: Boolean!
) {
  needPublish(id: $id, deadline: $deadline, budget: $budget, anonymous: $anonymous) { ...Outcome }
}`;
const UPDATE = gql`mutation UpdateNeed($id: ID!, $name: String, $note: String, $alerts: Boolean) {
  needUpdate(id: $id, name: $name, note: $note, alerts: $alerts) { ...Outcome }
}`;
const FILL = gql`mutation FillNeed($id: ID!) { needFill(id: $id) { ...Outcome } }`;
const WITHDRAW = gql`mutation WithdrawNeed($id: ID!) { needWithdraw(id: $id) { ...Outcome } }`;
const APPLY = gql`mutation Apply($id: ID!, $professionalId: ID!, $asking: MoneyInput, $note: String) {
  needApply(needId: $id, professionalId: $professionalId, asking: $asking, note: $note) { ...Outcome }
}`;

/** @param {import("../core/router.js").Params} params */
export function need({ id }) {
  return live(
    () => ask(NEED, { id }),
    ({ need }, { keep }) => {
      if (!need) return missingPage();
      const isOwn = !!viewer.club && need.club?.id === viewer.club.id;
      const candidates = () =>
        applicationList(async (after) => (await ask(CANDIDATES, { id, after })).need?.candidates);
      const about = facts([
        [t("Status"), needState(need)],
        [t("Budget"), need.budget && money(need.budget)],
        [t("Deadline"), need.deadline && instant(need.deadline)],
      ]);
      return [
        heading(
          need.name,
          need.club ? own(nameOf(need.club)) : t("A club that hides its name"),
          steps(need),
        ),
        h("div.card", h("h2", wishes(need.criteria) || t("Any")), about, quote(need.note)),
        isOwn &&
          reads("APPLICATIONS") &&
          need.publishedAt &&
          listCard(t("Candidates"), null, keep("candidates", candidates)),
        isOwn &&
          listCard(
            t("Listed players who match"),
            null,
            keep("matches", () => matches(id)),
          ),
      ];
    },
  );
}

/** @param {Api.Need} need */
function steps(need) {
  const { id } = need;
  const says = t("It leaves the board. This cannot be taken back.");
  return buttonsFor(need.actions, {
    PUBLISH: [t("Publish"), () => publish(id), "primary"],
    OFFER: [t("Offer a player"), () => apply(id, true), "primary"],
    NOMINATE: [t("Nominate"), () => apply(id, false), "primary"],
    UPDATE: [t("Edit"), () => edit(need)],
    FILL: step({ title: t("Mark as filled"), says }, FILL, { id }),
    WITHDRAW: step({ title: t("Withdraw"), says, danger: true }, WITHDRAW, { id }, "quiet"),
  });
}

/** @param {string} id */
function publish(id) {
  const fields = [
    input("deadline", t("Deadline"), { type: "datetime-local", required: true }),
    moneyField("budget", t("Budget")),
    checkbox("anonymous", t("Hide our club's name")),
  ];
  askFirst(
    { title: t("Publish"), says: t("Every member will be able to read it."), fields },
    ({ deadline, budget, anonymous }) =>
      change(PUBLISH, { id, anonymous, deadline: new Date(deadline), budget: sumOf(budget) }),
  );
}

/** @param {Api.Need} need */
function edit({ id, name, note, alerts }) {
  const fields = [
    input("name", t("Title"), { value: name, required: true }),
    textArea("note", t("Note"), { value: note }),
    checkbox("alerts", t("Tell us when a match is listed"), !!alerts),
  ];
  askFirst({ title: t("Edit"), fields, label: t("Save") }, (values) =>
    change(UPDATE, { id, ...values, note: values.note ?? null }),
  );
}

/** @param {string} id @param {boolean} asClub */
async function apply(id, asClub) {
  const { club, professional, mandates = [] } = (await ask(OWN_PEOPLE)).viewer ?? {};
  const people =
    club?.squad.nodes ??
    (professional ? [professional] : mandates.map((each) => each.professional));
  const fields = [
    select(
      "professionalId",
      t("Player"),
      people.map((each) => [each.id, nameOf(each)]),
      { blank: t("Choose…"), required: true },
    ),
    asClub && moneyField("asking", t("Asking price")),
    textArea("note", t("Note")),
  ];
  askFirst({ title: t("Put him forward"), fields }, (values) =>
    change(APPLY, { id, ...values, asking: values.asking && sumOf(values.asking) }),
  );
}

/** @param {string} id */
function matches(id) {
  return paged(
    async (after) => (await ask(MATCHES, { id, after })).needMatches,
    (rows) =>
      table(rows, [
        [t("Player"), ({ professional }) => professional && personLink(professional)],
        [t("Age"), ({ professional }) => age(professional?.bornOn ?? null)],
        [t("Fit"), ({ factors }) => verdicts(factors)],
        [t("Asking"), ({ listing }) => money(listing?.asking ?? null), "number"],
      ]),
    () => empty("search", t("Nobody matches")),
  );
}
