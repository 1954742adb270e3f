import { ask, gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { dotted } from "../core/format.js";
import { isolated, nameOf, t, word } from "../core/words.js";
import { icon } from "../parts/icons.js";
import { avatar, chip, entitle, missingPage, notice, own, quote } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { adviceCard } from "./advice.js";
import { milestonesCard, paymentsCard } from "./afterwards.js";
import { gates } from "./gates.js";
import { legCard } from "./leg.js";
import { progressCard } from "./progress.js";
import { STAGE_TONES, sideName } from "./sides.js";
import { exits } from "./steps.js";

const DEAL = gql`query Deal($id: ID!) {
  deal(id: $id) {
    ...Parties ...Gates ...Afterwards
    id headline stage frozen outOfScope dealType route season startsOn loanEndsOn actions
    closeReason closeNote professionalHasSeat cancellationAskedBy earliestRegistrationOn hasTermSheet
    missing { requirement sides } professional { dealTypes } agent { name }
    instructionChoices { step offerId }
    clubLeg { ...Leg } personalLeg { ...Leg }
  }
  advice: entries(dealId: $id, leg: PERSONAL, kind: RECOMMENDATION, descending: true, first: 1) {
    nodes { ...Counsel }
  }
  instruction: entries(dealId: $id, leg: PERSONAL, kind: INSTRUCTION, descending: true, first: 1) {
    nodes { ...Counsel }
  }
}`;

/** @param {import("../core/router.js").Params} params */
export function dealPage({ id }) {
  /** For each leg, the offer that was last shown with an Accept button. @type {Map<Api.Leg, string>} */
  const acceptable = new Map();
  return live(
    () => ask(DEAL, { id }),
    (data, region) => {
      const { deal, advice, instruction } =
        /** @type {Api.Query & Record<"advice" | "instruction", Api.EntryConnection>} */ (data);
      if (!deal) return missingPage();
      const legs = [
        legCard(deal, "CLUB", region, acceptable),
        legCard(deal, "PERSONAL", region, acceptable),
      ];
      return [
        header(deal),
        h("div.stack", notices(deal)),
        h("div.overview", progressCard(deal), gates(deal)),
        adviceCard(deal, advice.nodes[0], instruction.nodes[0]),
        // His side comes to the page for his own terms.
        h("div.legs", deal.viewerSide === "PROFESSIONAL" ? legs.reverse() : legs),
        milestonesCard(deal),
        paymentsCard(deal),
        exits(deal),
      ];
    },
  );
}

/** @param {Api.Deal} deal */
function header(deal) {
  const name = nameOf(deal.professional);
  entitle(name);
  const from = deal.owningClub &&
    deal.dealType !== "RENEWAL" && [
      own(nameOf(deal.owningClub)),
      icon("arrow"),
      h("span.unseen", t("to")),
    ];
  return h(
    "header.heading.portrait",
    avatar(name),
    h(
      "div.grow",
      h(
        "div.actions",
        h("h1", h("a", { href: `#/players/${deal.professional.id}` }, own(name))),
        chip(word("DealStage", deal.stage), STAGE_TONES[deal.stage]),
      ),
      h("p.move", from, own(nameOf(deal.acquiringClub))),
      h(
        "p.muted",
        dotted(
          word("DealType", deal.dealType),
          word("Route", deal.route),
          isolated(deal.season),
          deal.agent && t("Agent: {name}", { name: deal.agent.name }),
        ),
      ),
    ),
  );
}

/** @param {Api.Deal} deal */
function notices(deal) {
  const asking = deal.cancellationAskedBy.map((side) => sideName(deal, side));
  return [
    deal.closeReason &&
      notice("bad", h("p.strong", word("CloseReason", deal.closeReason)), quote(deal.closeNote)),
    deal.frozen && notice("warn", t("The listing was withdrawn, so this deal is frozen.")),
    deal.outOfScope &&
      notice("warn", t("This bid misses the listing's policy, and lies in the out-of-scope tray.")),
    deal.stage === "INVITATION_SENT" &&
      notice(
        "warn",
        t("The other club is not a member yet. It has been invited, and has seen no terms."),
      ),
    deal.professionalHasSeat === false &&
      notice("warn", t("He has no account yet. The admins have been asked to invite him.")),
    !deal.closeReason &&
      asking.length > 0 &&
      notice(
        "warn",
        h("p", t("Asking to cancel the deal: {names}", { names: dotted(...asking) })),
        quote(deal.closeNote),
      ),
  ];
}
