import { ask, gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { country, dotted, NOTHING } from "../core/format.js";
import { money } from "../core/money.js";
import { isolated, nameOf, t, word } from "../core/words.js";
import { picker } from "./fields.js";
import { avatar, chip, own } from "./layout.js";

gql`fragment Person on Professional {
  id name arabicName profileType position bornOn standing contractEndsOn
  club { ...Named } marketValue { ...Sum }
}`;
gql`fragment Found on Professional { ...Person nationalities listings { asking { ...Sum } } }`;

const CLUBS = gql`query FindClubs($text: String) {
  clubs(text: $text, first: 20) { nodes { ...Named country } }
}`;
const PEOPLE = gql`query FindPeople($text: String) {
  professionals(text: $text, first: 20) { nodes { id name arabicName club { ...Named } } }
}`;
const AGENTS = gql`query FindAgents($text: String) {
  agents(text: $text, first: 20) { nodes { id name licenceNumber } }
}`;

/** @param {Pick<Api.Professional, "position" | "profileType">} person */
export const trade = (person) =>
  word("Position", person.position) || word("ProfileType", person.profileType);

/** @param {Pick<Api.Professional, "club" | "standing">} person */
export const clubOf = (person) =>
  person.club ? isolated(nameOf(person.club)) : word("Standing", person.standing);

/** @param {Api.Professional} person */
export function personLink(person, below = dotted(trade(person), clubOf(person))) {
  const name = h("a.strong", { href: `#/players/${person.id}` }, own(nameOf(person)));
  return h("div.person", avatar(nameOf(person)), h("div", name, h("p.muted", below)));
}

/** @param {Api.Professional} person */
export function askingChip({ listings: [listing] }) {
  return listing ? chip(listing.asking ? money(listing.asking) : t("Listed"), "good") : NOTHING;
}

/** @param {string} name @param {string} label */
export function clubPicker(name, label) {
  return picker(name, label, async (text) =>
    (await ask(CLUBS, { text })).clubs.nodes.map((club) => [
      club.id,
      dotted(nameOf(club), country(club.country)),
    ]),
  );
}

/** @param {string} name @param {[string, string]} [chosen] */
export function personPicker(name, chosen) {
  /** @type {Parameters<typeof picker>[2]} */
  const find = async (text) =>
    (await ask(PEOPLE, { text })).professionals.nodes.map((each) => [
      each.id,
      dotted(nameOf(each), each.club && nameOf(each.club)),
    ]);
  return picker(name, t("Player"), find, chosen);
}

/** @param {string} name */
export function agentPicker(name) {
  return picker(name, t("Agent"), async (text) =>
    (await ask(AGENTS, { text })).agents.nodes.map((agent) => [
      agent.id,
      dotted(agent.name, agent.licenceNumber),
    ]),
  );
}
