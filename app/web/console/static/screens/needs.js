import { ask, change, gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { anyOf, day, dotted } from "../core/format.js";
import { money } from "../core/money.js";
import { go } from "../core/router.js";
import { may, reads } from "../core/session.js";
import { choices, t, word } from "../core/words.js";
import { button } from "../parts/buttons.js";
import { askFirst } from "../parts/dialog.js";
import { checkbox, input, moneyField, select, several, sumOf, textArea } from "../parts/fields.js";
import { icon } from "../parts/icons.js";
import { chip, empty, heading, tabs, when } from "../parts/layout.js";
import { paged } from "../parts/live.js";
import { applicationList } from "./applications.js";

gql`fragment Wanted on Need {
  id name headline state deadline budget { ...Sum }
  criteria {
    positions minAge maxAge foot dealTypes contractEndsBy maxValue { ...Sum } maxAsking { ...Sum }
  }
}`;

const OWN = gql`query OwnNeeds($after: String) {
  needs: ownNeeds(after: $after) { pageInfo { ...Page } nodes { ...Wanted } }
}`;
const BOARD = gql`query Board($after: String) {
  needs(after: $after) { pageInfo { ...Page } nodes { ...Wanted } }
}`;
const APPLICATIONS = gql`query Applications($after: String) {
  applications(after: $after) { pageInfo { ...Page } nodes { ...Applied need { id name } } }
}`;
const CREATE = gql`mutation CreateNeed(
  $name: String!, $criteria: CriteriaInput!, $note: String, $alerts: Boolean!
) {
  needCreate(name: $name, criteria: $criteria, note: $note, alerts: $alerts) { ...Outcome need { id } }
}`;

/** @param {import("../core/router.js").Params} params */
export function needs({ view = reads("OWN_NEEDS") ? "own" : "board" }) {
  const views = [
    ...(reads("OWN_NEEDS") ? [["own", t("Our needs")]] : []),
    ["board", t("The board")],
    ...(reads("APPLICATIONS") ? [["applications", t("Put forward")]] : []),
  ];
  const list =
    view === "applications"
      ? applicationList(async (after) => (await ask(APPLICATIONS, { after })).applications)
      : paged(
          async (after) => (await ask(view === "own" ? OWN : BOARD, { after })).needs,
          (rows) => h("ul.rows", rows.map(needRow)),
          () =>
            empty(
              "target",
              t("No needs here"),
              t("A need is a saved search. Once published, clubs and agents can answer it."),
            ),
        );
  return h(
    "div.stack",
    heading(
      t("Needs"),
      t("What clubs are looking for."),
      may("CREATE_NEED") && button([icon("plus"), t("New need")], create, "primary"),
    ),
    tabs(
      t("Needs"),
      views.map(([each, text]) => ({ href: `#/needs?view=${each}`, text, current: each === view })),
    ),
    h("div.card.flush", list),
  );
}

/** @param {Api.Criteria} criteria */
export function wishes({
  positions,
  minAge,
  maxAge,
  foot,
  dealTypes,
  contractEndsBy,
  maxValue,
  maxAsking,
}) {
  return dotted(
    anyOf(positions.map((code) => word("Position", code))),
    minAge !== null && t("{age} or older", { age: minAge }),
    maxAge !== null && t("{age} or younger", { age: maxAge }),
    foot && `${t("Foot")}: ${word("Foot", foot)}`,
    anyOf(dealTypes.map((type) => word("DealType", type))),
    contractEndsBy && t("Contract ends by {day}", { day: day(contractEndsBy) }),
    maxValue && t("Valued at {sum} at most", { sum: money(maxValue) }),
    maxAsking && t("Asking {sum} at most", { sum: money(maxAsking) }),
  );
}

/** @param {Api.Need} need */
export const needState = ({ state }) =>
  chip(word("NeedState", state), state === "OPEN" ? "good" : "");

/** @param {Api.Need} need */
function needRow(need) {
  const closes =
    need.state === "OPEN" && need.deadline && h("p.muted", t("closes"), " ", when(need.deadline));
  return h(
    "li",
    { "data-key": need.id },
    h(
      "a.row.summary",
      { href: `#/needs/${need.id}` },
      h("span.badge", icon("target")),
      h("div.grow", h("p.strong", need.headline), h("p.muted", wishes(need.criteria))),
      h("div.sum", need.budget && h("p.strong", money(need.budget)), closes),
      h("div.state", needState(need)),
    ),
  );
}

function create() {
  const criteria = h(
    "div.stack",
    { "data-scope": "criteria" },
    several("positions", t("Position"), choices("Position")),
    h(
      "div.fields",
      input("minAge", t("Age, at least"), { type: "number", min: 0 }),
      input("maxAge", t("Age, at most"), { type: "number", min: 0 }),
      select("foot", t("Foot"), choices("Foot"), { blank: t("Any") }),
    ),
    moneyField("maxValue", t("Market value, at most")),
  );
  const fields = [
    input("name", t("Title"), { required: true }),
    criteria,
    textArea("note", t("Note")),
    checkbox("alerts", t("Tell us when a match is listed"), true),
  ];
  askFirst(
    {
      title: t("New need"),
      says: t("Only your club sees it until you publish it."),
      fields,
      label: t("Save"),
    },
    async (values) => {
      const { need } = await change(CREATE, {
        ...values,
        criteria: { ...values.criteria, maxValue: sumOf(values.criteria.maxValue) },
      });
      go(`/needs/${need.id}`);
    },
  );
}
