// What importing a file would change.

import { h } from "../core/dom.js";
import { country, day, listed } from "../core/format.js";
import { money } from "../core/money.js";
import { t, word } from "../core/words.js";
import { button } from "../parts/buttons.js";
import { card, chip, own, table } from "../parts/layout.js";
import { relabelled } from "./options.js";

/** A value as the other screens show it. @param {Api.SquadField} field @param {string} value */
function spoken(field, value) {
  switch (field) {
    case "BORN_ON":
    case "CONTRACT_STARTS_ON":
    case "CONTRACT_ENDS_ON":
      return day(value);
    case "MARKET_VALUE":
    case "YEARLY_SALARY":
    case "RELEASE_CLAUSE": {
      const [currency, amount] = value.split(" ");
      return money({ currency, amount });
    }
    case "NATIONALITIES":
      return listed(value.split(", ").map(country));
    case "POSITION":
      return word("Position", value);
    case "FOOT":
      return word("Foot", value);
    case "FITNESS":
      return word("Fitness", value);
    case "PROFILE_TYPE":
      return word("ProfileType", value);
    default:
      return own(value);
  }
}

/** @param {Api.SquadReport} report @param {(() => unknown) | null} confirm */
export function reportCard({ counts, rows, badRows }, confirm) {
  const tally = Object.entries(counts)
    .filter(([, count]) => count)
    .map(([name, count]) => h("div", h("dt", word("SquadCount", name)), h("dd.figure", count)));
  /** @param {Api.SquadChange} change */
  const changed = ({ field, before, after }) =>
    h(
      "li",
      h("span.muted", word("SquadField", field), ": "),
      before && [h("del", spoken(field, before)), " "],
      spoken(field, after),
    );
  return card(
    t("Preview"),
    confirm && button(t("Import"), confirm, "primary"),
    h("dl.facts.tally", tally),
    badRows.length > 0 &&
      table(badRows, [
        [t("Bad row"), (row) => chip(t("Row {line}", { line: row.line }), "bad")],
        [t("Column"), (row) => own(row.column)],
        [t("Reason"), (row) => own(relabelled(row.cause))],
      ]),
    rows.length > 0 &&
      table(rows, [
        [
          t("Player"),
          (row) =>
            h(
              "div",
              h("p.strong", own(row.name)),
              h("p.muted", t("Row {line}", { line: row.line })),
            ),
        ],
        [
          t("Action"),
          (row) => chip(word("SquadAction", row.action), row.action === "ADD" ? "good" : "info"),
        ],
        [
          t("Changes"),
          (row) => h("div", h("ul.inline", row.changes.map(changed)), h("p.muted", own(row.note))),
        ],
      ]),
  );
}
