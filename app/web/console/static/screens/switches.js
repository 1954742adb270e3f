import { ask, change, gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { t, word } from "../core/words.js";
import { button, toggle } from "../parts/buttons.js";
import { step } from "../parts/dialog.js";
import { input } from "../parts/fields.js";
import { card, heading } from "../parts/layout.js";
import { live } from "../parts/live.js";

const SETTINGS = gql`query Settings { directApproachSettings { actor enabled } offerLifetimeDays }`;
const SET = gql`mutation SetApproach($actor: ActorType!, $enabled: Boolean!) {
  directApproachSet(actor: $actor, enabled: $enabled) { ...Outcome }
}`;
const SET_LIFETIME = gql`mutation SetLifetime($days: Int!) { offerLifetimeSet(days: $days) { ...Outcome } }`;

export function switches() {
  const settings = live(
    () => ask(SETTINGS),
    ({ directApproachSettings, offerLifetimeDays: days }) => {
      const rows = directApproachSettings.map(({ actor, enabled }) =>
        toggle(
          word("ActorType", actor),
          enabled ? t("May approach directly") : t("Only through listings and needs"),
          enabled,
          (enabled) => change(SET, { actor, enabled }),
        ),
      );
      const fields = () =>
        input("days", t("Days"), { type: "number", min: 1, value: days, required: true });
      const title = t("An offer's default life");
      const [, edit] = step({ title, fields, label: t("Save") }, SET_LIFETIME, {});
      return [
        card(
          t("Direct approaches"),
          null,
          h(
            "p.muted",
            t("Who may open a deal without a listing or a need. Deals already sent go on."),
          ),
          h("div.rows", rows),
        ),
        card(
          title,
          button(t("Edit"), edit),
          h("div", h("p.muted", t("Days")), h("p.figure", days)),
        ),
      ];
    },
  );
  return h(
    "div.stack.narrow",
    heading(t("Switches"), t("A change holds at once on every server, and is audited.")),
    settings,
  );
}
