// What the deal still needs, and whose move that is.

import { h } from "../core/dom.js";
import { day, dotted } from "../core/format.js";
import { isolated, t, word } from "../core/words.js";
import { icon } from "../parts/icons.js";
import { card, chip, notice } from "../parts/layout.js";
import { sideName } from "./sides.js";
import { closingSteps } from "./steps.js";

/** @param {Api.Deal} deal */
export function progressCard(deal) {
  const rows = deal.missing.map(({ requirement, sides }) => {
    const isMine = sides.some((side) => side === deal.viewerSide);
    const names = dotted(...sides.map((side) => isolated(sideName(deal, side))));
    const whose = isMine
      ? chip(sides.length > 1 ? t("Either side") : t("Your side"), "warn")
      : h("span.muted", names);
    return h("li.row", icon("clock"), h("span.grow", word("Requirement", requirement)), whose);
  });
  const nothing =
    deal.stage === "REGISTERED"
      ? notice("good", t("Nothing. The move is registered."))
      : h("p.muted", deal.headline);
  return card(
    t("What is missing"),
    null,
    rows.length ? h("ol.rows.missing", rows) : nothing,
    deal.earliestRegistrationOn &&
      h(
        "p.muted",
        t("It can be registered from {day}.", { day: day(deal.earliestRegistrationOn) }),
      ),
    closingSteps(deal),
  );
}
