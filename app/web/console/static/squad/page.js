import { ask, download, gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { age, day } from "../core/format.js";
import { money } from "../core/money.js";
import { may, reads } from "../core/session.js";
import { t } from "../core/words.js";
import { button, linkButton } from "../parts/buttons.js";
import { icon } from "../parts/icons.js";
import { empty, heading, table } from "../parts/layout.js";
import { paged } from "../parts/live.js";
import { askingChip, personLink, trade } from "../parts/people.js";

const SQUAD = gql`query Squad($after: String) {
  viewer { club {
    squad(after: $after) { pageInfo { ...Page } nodes { ...Found yearlySalary { ...Sum } } }
  } }
}`;

export function squad() {
  const list = paged(
    async (after) => (await ask(SQUAD, { after })).viewer?.club?.squad,
    (people) =>
      table(people, [
        [t("Player"), (each) => personLink(each, trade(each))],
        [t("Age"), (each) => age(each.bornOn)],
        [t("Contract ends"), (each) => day(each.contractEndsOn), "date"],
        [t("Yearly salary"), (each) => money(each.yearlySalary), "number"],
        [t("Market value"), (each) => money(each.marketValue), "number"],
        [t("Asking"), askingChip, "number"],
      ]),
    () =>
      empty("shirt", t("Your squad is empty"), t("Upload the spreadsheet that you already keep.")),
  );
  return h(
    "div.stack",
    heading(
      t("Squad"),
      reads("DEALS") && t("Open a player to list him, or to compare the bids for him."),
      reads("EXPORTS") &&
        button([icon("download"), t("Export")], () => download("exports/squad.xlsx", "squad.xlsx")),
      may("IMPORT_SQUAD") &&
        linkButton([icon("upload"), t("Upload a squad")], "#/squad/upload", "primary"),
    ),
    h("div.card.flush", list),
  );
}
