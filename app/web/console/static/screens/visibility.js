import { ask, change, gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { day } from "../core/format.js";
import { money } from "../core/money.js";
import { may, viewer } from "../core/session.js";
import { choices, t, word } from "../core/words.js";
import { segments, toggle } from "../parts/buttons.js";
import { askFirst } from "../parts/dialog.js";
import { card, chip, empty, heading, listCard, table } from "../parts/layout.js";
import { live, paged } from "../parts/live.js";
import { personLink, trade } from "../parts/people.js";

const STRATEGY = gql`query Strategy {
  viewer { strategy { dataType audience } club { approvalRequired } }
}`;
const SEEN = gql`query SeenByRivals($after: String) {
  viewer { club { squad(first: 5, after: $after) {
    pageInfo { ...Page }
    nodes {
      id name arabicName position profileType
      seenAs(audience: CLUBS) {
        contractEndsOn marketValue { ...Sum } yearlySalary { ...Sum } fitness email
      }
    }
  } } }
}`;
const SET = gql`mutation SetVisibility($dataType: DataType!, $audience: Audience!) {
  visibilitySet(dataType: $dataType, audience: $audience) { ...Outcome }
}`;
const SET_APPROVAL = gql`mutation SetApproval($enabled: Boolean!) {
  approvalSet(enabled: $enabled) { ...Outcome }
}`;

export function visibility() {
  const settings = live(
    () => ask(STRATEGY),
    (data) => [
      card(t("Who sees what"), null, h("div.rows", data.viewer?.strategy.map(audienceRow))),
      may("SET_APPROVAL") && approval(!!data.viewer?.club?.approvalRequired),
    ],
  );
  const lead = viewer.club
    ? t("The widest audience for each kind of data about your people.")
    : t("This holds while you have no club, and for a listing of your own.");
  return h(
    "div.stack",
    heading(t("Visibility"), lead),
    settings,
    viewer.club && listCard(t("What another club sees now"), null, seenByRivals()),
  );
}

/** @param {boolean} isOn */
function approval(isOn) {
  return h(
    "div.card",
    toggle(
      t("An owner approves every offer"),
      t("What your negotiators send waits for an owner."),
      isOn,
      (enabled) => change(SET_APPROVAL, { enabled }),
    ),
  );
}

/** @param {Api.Visibility} line */
function audienceRow({ dataType, audience: current }) {
  const data = word("DataType", dataType);
  return segments(
    data,
    word("DataCovers", dataType),
    choices("Audience"),
    current,
    (audience, name) => {
      const says = t("{data} will be seen by: {audience}. This takes effect at once.", {
        data,
        audience: name,
      });
      askFirst({ title: t("Change the audience"), says }, () =>
        change(SET, { dataType, audience }),
      );
    },
  );
}

function seenByRivals() {
  /** @template Value @param {Value | null | undefined} value @param {(value: Value) => string} shown */
  const cell = (value, shown) => (value ? h("bdi", shown(value)) : h("span.muted", t("Not seen")));
  return paged(
    async (after) => (await ask(SEEN, { after })).viewer?.club?.squad,
    (people) =>
      table(people, [
        [
          t("Player"),
          (each) =>
            h("div.split", personLink(each, trade(each)), !each.seenAs && chip(t("Not seen"))),
        ],
        [t("Contract ends"), ({ seenAs }) => cell(seenAs?.contractEndsOn, day)],
        [t("Market value"), ({ seenAs }) => cell(seenAs?.marketValue, money)],
        [t("Yearly salary"), ({ seenAs }) => cell(seenAs?.yearlySalary, money)],
        [t("Fitness"), ({ seenAs }) => cell(seenAs?.fitness, (value) => word("Fitness", value))],
        [t("Email"), ({ seenAs }) => cell(seenAs?.email, String)],
      ]),
    () => empty("shirt", t("Your squad is empty")),
  );
}
