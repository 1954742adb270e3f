import { ask, gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { money } from "../core/money.js";
import { isOnlooker } from "../core/session.js";
import { choices, nameOf, t, word } from "../core/words.js";
import { STAGE_TONES } from "../deal/sides.js";
import { avatar, chip, empty, heading, tabs, when } from "../parts/layout.js";
import { live, paged } from "../parts/live.js";

gql`fragment Latest on Request { latestOffer { valuation { guaranteed { ...Sum } } } }`;

const DEALS = gql`query Inbox($box: DealBox, $professionalId: ID, $after: String) {
  deals(box: $box, professionalId: $professionalId, first: 25, after: $after) {
    pageInfo { ...Page }
    nodes {
      id headline stage box updatedAt nextDeadlineAt professional { name arabicName }
      clubLeg { ...Latest } personalLeg { ...Latest }
    }
  }
}`;
const COUNTS = gql`query Boxes {
  WORK_OWED: deals(box: WORK_OWED) { totalCount }
  WAITING: deals(box: WAITING) { totalCount }
  TRAY: deals(box: TRAY) { totalCount }
  DRAFTS: deals(box: DRAFTS) { totalCount }
  AGREED: deals(box: AGREED) { totalCount }
  FINISHED: deals(box: FINISHED) { totalCount }
}`;

/** @param {import("../core/router.js").Params} params */
export function inbox({ box }) {
  const none = () =>
    empty(
      "inbox",
      box === "WORK_OWED" ? t("Nothing is waiting for you") : t("No deals here"),
      t("Offers appear here the moment they are sent."),
    );
  const top = isOnlooker()
    ? heading(
        t("Deals"),
        t("How every deal stands. Terms stay private unless a leg is referred to you."),
      )
    : [heading(t("Inbox"), t("Your deals, with the latest activity first.")), boxes(box)];
  return h("div.stack", top, h("div.card.flush", dealList({ box }, none)));
}

/** @param {string | undefined} box */
function boxes(box) {
  return live(
    () => ask(COUNTS),
    (counts) =>
      tabs(t("Boxes"), [
        { href: "#/deals", text: t("All"), current: !box },
        ...choices("DealBox").map(([each, text]) => ({
          href: `#/deals?box=${each}`,
          text,
          current: each === box,
          count: Reflect.get(counts, each).totalCount,
        })),
      ]),
  );
}

/** @param {{ box?: string, professionalId?: string }} filter @param {() => import("../core/dom.js").Child} none */
export function dealList(filter, none) {
  return paged(
    async (after) => (await ask(DEALS, { ...filter, after })).deals,
    (deals) => h("ul.rows", deals.map(dealRow)),
    none,
  );
}

/** @param {Api.Deal} deal */
function dealRow(deal) {
  const [club, personal] = [deal.clubLeg?.latestOffer, deal.personalLeg?.latestOffer];
  const offer = club ?? personal;
  const expiry = deal.nextDeadlineAt && [" · ", t("expires"), " ", when(deal.nextDeadlineAt)];
  return h(
    "li",
    { "data-key": deal.id },
    h(
      "a.row.summary",
      { href: `#/deals/${deal.id}` },
      avatar(nameOf(deal.professional)),
      h("div.grow", h("p.strong", deal.headline), h("p.muted", when(deal.updatedAt), expiry)),
      h(
        "div.sum",
        offer && [
          h("p.strong", money(offer.valuation.guaranteed)),
          h("p.muted", word("Leg", club ? "CLUB" : "PERSONAL")),
        ],
      ),
      h(
        "div.state",
        deal.box === "WORK_OWED"
          ? chip(word("DealBox", deal.box), "warn")
          : chip(word("DealStage", deal.stage), STAGE_TONES[deal.stage]),
      ),
    ),
  );
}
