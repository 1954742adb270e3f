import { ask, gql } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { age, country, day, listed } from "../core/format.js";
import { money } from "../core/money.js";
import { remember } from "../core/router.js";
import { countryChoices } from "../core/session.js";
import { choices, t } from "../core/words.js";
import { input, select } from "../parts/fields.js";
import { isComplete, read } from "../parts/form.js";
import { empty, heading, table, tabs } from "../parts/layout.js";
import { paged, whileTyping } from "../parts/live.js";
import { askingChip, personLink } from "../parts/people.js";

const PEOPLE = gql`query SearchPeople(
  $text: String, $criteria: CriteriaInput, $sort: MarketSort, $descending: Boolean, $after: String
) {
  professionals(
    text: $text, criteria: $criteria, sort: $sort, descending: $descending, first: 20, after: $after
  ) { pageInfo { ...Page } nodes { ...Found } }
}`;
const LISTINGS = gql`query SearchListings(
  $text: String, $criteria: CriteriaInput, $sort: MarketSort, $descending: Boolean, $after: String
) {
  listings(
    text: $text, criteria: $criteria, sort: $sort, descending: $descending, first: 20, after: $after
  ) { pageInfo { ...Page } nodes { professional { ...Found } } }
}`;

/** @param {import("../core/router.js").Params} params */
export function marketSearch(params) {
  const { only } = params;
  const any = { blank: t("Any") };
  const filters = h(
    "search.card.filters",
    input("text", t("Name"), {
      type: "search",
      value: params.text,
      placeholder: t("In English or Arabic"),
    }),
    select("position", t("Position"), choices("Position"), { ...any, value: params.position }),
    select("nationality", t("Nationality"), countryChoices(), {
      ...any,
      value: params.nationality,
    }),
    input("maxAge", t("Age, at most"), { type: "number", min: 0, value: params.maxAge }),
    select("dealType", t("Open to"), choices("DealType", ["PERMANENT", "LOAN", "FREE"]), {
      ...any,
      value: params.dealType,
    }),
    select("sort", t("Order"), choices("MarketSort"), {
      blank: t("Best match"),
      value: params.sort,
    }),
  );
  const results = h("div.card.flush");
  whileTyping(filters, () => {
    if (!isComplete(filters)) return;
    const values = read(filters);
    remember({ only, ...values });
    fill(results, found(values, !!only));
  });
  return h(
    "div.stack",
    heading(t("Market"), t("Search the players that you may see.")),
    tabs(t("Market"), [
      { href: "#/market", text: t("Everyone"), current: !only },
      { href: "#/market?only=listed", text: t("Listed"), current: !!only },
    ]),
    filters,
    results,
  );
}

/** @param {import("../parts/form.js").Values} values @param {boolean} onlyListed */
function found({ text, position, nationality, maxAge, dealType, sort }, onlyListed) {
  const criteria = {
    positions: position && [position],
    nationalities: nationality && [nationality],
    dealTypes: dealType && [dealType],
    maxAge,
  };
  const variables = { text, criteria, sort, descending: sort === "VALUE" || undefined };
  return paged(
    async (after) => {
      if (!onlyListed) return (await ask(PEOPLE, { ...variables, after })).professionals;
      const { nodes, pageInfo } = (await ask(LISTINGS, { ...variables, after })).listings;
      return { pageInfo, nodes: nodes.map((listing) => listing.professional) };
    },
    (people) =>
      table(people, [
        [t("Player"), (each) => personLink(each)],
        [t("Age"), (each) => age(each.bornOn)],
        [t("Nationality"), (each) => listed(each.nationalities.map(country))],
        [t("Contract ends"), (each) => day(each.contractEndsOn), "date"],
        [t("Market value"), (each) => money(each.marketValue), "number"],
        [t("Asking"), askingChip, "number"],
      ]),
    () => empty("search", t("Nobody matches"), t("Try fewer filters, or another spelling.")),
  );
}
