import { ask, gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { age, anyOf, country, day, dotted, listed } from "../core/format.js";
import { money } from "../core/money.js";
import { nameOf, t, word } from "../core/words.js";
import { openingButtons } from "../offers/opening.js";
import { buttonsFor, linkButton } from "../parts/buttons.js";
import {
  avatar,
  card,
  entitle,
  facts,
  listCard,
  missingPage,
  own,
  table,
} from "../parts/layout.js";
import { live } from "../parts/live.js";
import { clubOf, trade } from "../parts/people.js";
import { contractRequests } from "./contracts.js";
import { dealList } from "./inbox.js";
import { editListing, listingCard } from "./listing.js";

const PLAYER = gql`query Player($id: ID!) {
  professional(id: $id) {
    ...Person nationalities foot heightCm loanClub { ...Named } loanEndsOn freeWindowOpensOn
    yearlySalary { ...Sum } releaseClause { ...Sum } email phone fitness medicalNote
    dealTypes listingTypes actions openings { dealType side leg } listings { ...Advert }
    pastTransfers { id movedOn fromClubName toClubName fee { ...Sum } }
  }
  bidComparison(professionalId: $id) { totalCount }
  deals(professionalId: $id) { totalCount }
  contractRequests(professionalId: $id) { totalCount }
}`;

/** @param {import("../core/router.js").Params} params */
export function player({ id }) {
  return live(
    () => ask(PLAYER, { id }),
    ({ professional: person, bidComparison, contractRequests: waiting, deals }, { keep }) => {
      if (!person) return missingPage();
      const count = bidComparison.totalCount;
      const hisDeals = () => dealList({ professionalId: id }, () => null);
      const compare =
        count > 0 && linkButton(t("Compare bids ({count})", { count }), `#/players/${id}/bids`);
      return [
        header(person),
        waiting.totalCount > 0 && keep("contracts", () => contractRequests(id)),
        h(
          "div.stack",
          person.listings.map((listing) => listingCard(person, listing)),
        ),
        deals.totalCount > 0 && listCard(t("Deals"), compare, keep("deals", hisDeals)),
        h(
          "div.pair",
          card(t("Profile"), null, profile(person)),
          card(
            t("Contract"),
            null,
            contract(person),
            h("p.muted", t("What is withheld from you is left out.")),
          ),
        ),
        person.pastTransfers.length > 0 &&
          listCard(t("Past transfers"), null, pastTransfers(person.pastTransfers)),
      ];
    },
  );
}

/** @param {Api.Professional} person */
function header(person) {
  const name = nameOf(person);
  entitle(name);
  const throughListing = person.listings.some(({ actions }) => actions.includes("BID"));
  const listing = buttonsFor(person.actions, {
    LIST: [t("List on the market"), () => editListing(person), "primary"],
  });
  return h(
    "header.heading.portrait",
    avatar(name),
    h("div.grow", h("h1", own(name)), h("p.lead", dotted(trade(person), clubOf(person)))),
    h("div.actions", listing, !throughListing && openingButtons(person)),
  );
}

/** @param {Api.Professional} person */
function profile(person) {
  return facts([
    [t("Age"), person.bornOn && age(person.bornOn)],
    [t("Born"), person.bornOn && day(person.bornOn)],
    [t("Nationality"), listed(person.nationalities.map(country))],
    [t("Foot"), word("Foot", person.foot)],
    [t("Height"), person.heightCm && t("{height} cm", { height: person.heightCm })],
    [t("Fitness"), word("Fitness", person.fitness)],
    [t("Medical note"), own(person.medicalNote)],
    [t("Email"), own(person.email)],
    [t("Phone"), person.phone && h("bdi", { dir: "ltr" }, person.phone)],
  ]);
}

/** @param {Api.Professional} person */
function contract(person) {
  return facts([
    [t("Market value"), person.marketValue && money(person.marketValue)],
    [t("Contract ends"), person.contractEndsOn && day(person.contractEndsOn)],
    [t("Free to talk from"), person.freeWindowOpensOn && day(person.freeWindowOpensOn)],
    [t("Yearly salary"), person.yearlySalary && money(person.yearlySalary)],
    [t("Release clause"), person.releaseClause && money(person.releaseClause)],
    [t("On loan at"), person.loanClub && own(nameOf(person.loanClub))],
    [t("Loan ends"), person.loanEndsOn && day(person.loanEndsOn)],
    [t("Open to"), anyOf(person.dealTypes.map((type) => word("DealType", type)))],
  ]);
}

/** @param {Api.PastTransfer[]} transfers */
function pastTransfers(transfers) {
  return table(transfers, [
    [t("Date"), (each) => day(each.movedOn), "date"],
    [t("Left"), (each) => own(each.fromClubName)],
    [t("Joined"), (each) => own(each.toClubName)],
    [t("Fee"), (each) => money(each.fee), "number"],
  ]);
}
