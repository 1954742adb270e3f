import { ask, change, gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { country, instant, instantOf } from "../core/format.js";
import { countryChoices, market, may } from "../core/session.js";
import { t } from "../core/words.js";
import { button } from "../parts/buttons.js";
import { askFirst, step } from "../parts/dialog.js";
import { input, select } from "../parts/fields.js";
import { icon } from "../parts/icons.js";
import { chip, empty, heading, own, table } from "../parts/layout.js";
import { live } from "../parts/live.js";

const WINDOWS = gql`query Windows { windows { id country season opensAt closesAt timeZone } }`;
const CREATE = gql`mutation CreateWindow(
  $country: String!, $season: String!, $opensAt: DateTime!, $closesAt: DateTime!, $timeZone: String!
) {
  windowCreate(
    country: $country, season: $season, opensAt: $opensAt, closesAt: $closesAt, timeZone: $timeZone
  ) { ...Outcome }
}`;
const DELETE = gql`mutation DeleteWindow($id: ID!) { windowDelete(id: $id) { ...Outcome } }`;

export function windows() {
  const list = live(
    () => ask(WINDOWS),
    ({ windows }) =>
      windows.length
        ? table(windows.toReversed(), [
            [t("Country"), (each) => h("span.strong", country(each.country))],
            [t("Season"), (each) => own(each.season)],
            [t("Opens"), (each) => instant(each.opensAt, each.timeZone)],
            [t("Closes"), (each) => instant(each.closesAt, each.timeZone)],
            [t("Status"), status],
            [t("Actions"), removal, "end"],
          ])
        : empty("calendar", t("No windows yet"), t("Most moves cannot be registered without one.")),
  );
  const lead = t("When each country registers moves, in its own time.");
  return h(
    "div.stack",
    heading(
      t("Windows"),
      lead,
      may("ADMINISTER") && button([icon("plus"), t("Add a window")], create, "primary"),
    ),
    h("div.card.flush", list),
  );
}

/** @param {Api.Window} window */
function status({ opensAt, closesAt }) {
  if (Date.now() < Date.parse(opensAt)) return chip(t("Upcoming"), "info");
  return Date.now() < Date.parse(closesAt) ? chip(t("Open now"), "good") : chip(t("Past"));
}

/** @param {Api.Window} window */
function removal({ id, season, country: code }) {
  const says = t("Moves to {country} can no longer be registered in this window of {season}.", {
    country: country(code),
    season,
  });
  return (
    may("ADMINISTER") &&
    button(...step({ title: t("Delete"), says, danger: true }, DELETE, { id }, "quiet"))
  );
}

function create() {
  const time = { type: "datetime-local", required: true };
  const fields = [
    select("country", t("Country"), countryChoices(), { blank: t("Choose…"), required: true }),
    input("season", t("Season"), { required: true, dir: "ltr", placeholder: "2027/28" }),
    input("opensAt", t("Opens"), time),
    input("closesAt", t("Closes"), time),
  ];
  askFirst(
    {
      title: t("Add a window"),
      says: t("Give the times as that country's clocks show them."),
      fields,
    },
    (values) => {
      const timeZone =
        market.countries.find(({ code }) => code === values.country)?.timeZone ?? "UTC";
      return change(CREATE, {
        ...values,
        timeZone,
        opensAt: instantOf(values.opensAt, timeZone),
        closesAt: instantOf(values.closesAt, timeZone),
      });
    },
  );
}
