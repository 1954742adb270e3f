// What is read once, at the start: the seat, and the market's vocabulary.

import { ask, gql } from "./api.js";
import { credential } from "./credential.js";
import { country } from "./format.js";
import { nameOf, word } from "./words.js";

gql`fragment Place on Seat {
  id role club { ...Named } professional { name arabicName } agent { name }
}`;

const START = gql`query Start {
  viewer {
    id role email actions sections invitableRoles eventCursor marketCursor
    club { ...Named } professional { id name arabicName } agent { id name }
  }
  countries { code timeZone }
  lineKinds { key name legs dealTypes onlyOnce }
}`;

/** @type {Pick<Api.Query, "countries" | "lineKinds">} */
export let market;
/** Only screens behind the sign-in read it. @type {Api.Viewer} */
export let viewer;
/** Empty outside `mercato demo`. @type {{ role: string, token: string }[]} */
export let demoSeats = [];

export async function start() {
  const seats = fetch("console/demo-seats").then((response) => response.json());
  const [data, offered] = await Promise.all([credential && ask(START), seats]);
  demoSeats = offered;
  if (data?.viewer) [market, viewer] = [data, data.viewer];
}

/** @param {Api.SeatAction} action */
export const may = (action) => viewer.actions.includes(action);

/** @param {Api.Section} section */
export const reads = (section) => viewer.sections.includes(section);

/** An admin's seat stands for no party, so its screens are worded differently. */
export const isOnlooker = () => !(viewer.club ?? viewer.professional ?? viewer.agent);

/** @param {Pick<Api.Seat, "role" | "club" | "professional" | "agent">} seat */
export function partyName(seat) {
  const party = seat.club ?? seat.professional ?? seat.agent;
  return party ? nameOf(party) : word("Role", seat.role);
}

/** @returns {[string, string][]} */
export function countryChoices() {
  const named = market.countries.map(
    ({ code }) => /** @type {[string, string]} */ ([code, country(code)]),
  );
  return named.sort((a, b) => a[1].localeCompare(b[1]));
}
