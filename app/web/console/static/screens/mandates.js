import { ask, change, gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { day, listed } from "../core/format.js";
import { may, viewer } from "../core/session.js";
import { nameOf, t } from "../core/words.js";
import { button, buttonsFor } from "../parts/buttons.js";
import { askFirst, step } from "../parts/dialog.js";
import { checkbox, input } from "../parts/fields.js";
import { avatar, chip, empty, heading, own, table } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { agentPicker, personLink, personPicker } from "../parts/people.js";

const MANDATES = gql`query Mandates {
  viewer { mandates {
    id endsOn mayAnswer mayConsent confirmedAt actions
    agent { name } professional { ...Person }
  } }
}`;
const PROPOSE = gql`mutation ProposeMandate(
  $professionalId: ID!, $agentId: ID!, $endsOn: Date!, $mayAnswer: Boolean, $mayConsent: Boolean
) {
  mandatePropose(
    professionalId: $professionalId, agentId: $agentId, endsOn: $endsOn
    mayAnswer: $mayAnswer, mayConsent: $mayConsent
  ) { ...Outcome }
}`;
const CONFIRM = gql`mutation ConfirmMandate($id: ID!) { mandateConfirm(id: $id) { ...Outcome } }`;
const END = gql`mutation EndMandate($id: ID!) { mandateEnd(id: $id) { ...Outcome } }`;

export function mandates() {
  const isAgent = !!viewer.agent;
  const list = live(
    () => ask(MANDATES),
    (data) =>
      data.viewer?.mandates.length
        ? table(data.viewer.mandates, [
            isAgent
              ? [t("Player"), (each) => personLink(each.professional)]
              : [
                  t("Agent"),
                  ({ agent }) =>
                    h("div.person", avatar(agent.name), h("span.strong", own(agent.name))),
                ],
            [t("The agent may"), powers],
            [t("Until"), (each) => day(each.endsOn), "date"],
            [
              t("Status"),
              (each) =>
                each.confirmedAt ? chip(t("Running"), "good") : chip(t("Proposed"), "warn"),
            ],
            [t("Actions"), decisions, "end"],
          ])
        : empty("case", t("No mandate yet")),
  );
  const lead = t("An agent acts for a player once both have agreed to a mandate.");
  return h(
    "div.stack",
    heading(
      isAgent ? t("Clients") : t("Agent"),
      lead,
      may("PROPOSE_MANDATE") && button(t("Propose a mandate"), propose, "primary"),
    ),
    h("div.card.flush", list),
  );
}

/** @param {Api.Mandate} mandate */
function powers({ mayAnswer, mayConsent }) {
  return listed([
    mayAnswer ? t("Answer offers alone") : t("Act on instruction"),
    ...(mayConsent ? [t("Give the player's consent")] : []),
  ]);
}

/** @param {Api.Mandate} mandate */
function decisions(mandate) {
  const { id, actions, agent, professional, endsOn } = mandate;
  const says = t("{agent} acts for {name} until {day}, and may: {powers}.", {
    agent: agent.name,
    name: nameOf(professional),
    day: day(endsOn),
    powers: powers(mandate),
  });
  const ending = {
    title: t("End the mandate"),
    says: t("The agent loses the player's deals at once."),
    danger: true,
  };
  return buttonsFor(actions, {
    CONFIRM: step({ title: t("Confirm"), says }, CONFIRM, { id }, "primary"),
    END: step(ending, END, { id }, "quiet"),
  });
}

function propose() {
  const fields = [
    viewer.agent ? personPicker("professionalId") : agentPicker("agentId"),
    input("endsOn", t("Until"), { type: "date", required: true }),
    h(
      "fieldset",
      h("legend", t("The agent may")),
      checkbox("mayAnswer", t("Answer offers alone")),
      checkbox("mayConsent", t("Give the player's consent")),
    ),
  ];
  const self = { agentId: viewer.agent?.id, professionalId: viewer.professional?.id };
  askFirst({ title: t("Propose a mandate"), fields }, (values) =>
    change(PROPOSE, { ...self, ...values }),
  );
}
