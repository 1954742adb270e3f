import { ask, gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { dotted } from "../core/format.js";
import { partyName } from "../core/session.js";
import { choices, isolated, t, word } from "../core/words.js";
import { buttonsFor } from "../parts/buttons.js";
import { reason, step } from "../parts/dialog.js";
import { avatar, chip, empty, heading, own, quote, tabs, when } from "../parts/layout.js";
import { paged } from "../parts/live.js";
import { contractRequests } from "./contracts.js";
import { inviteButton } from "./inviting.js";

const CLAIMS = gql`query Claims($state: ClaimState, $after: String) {
  claims(state: $state, after: $after) {
    pageInfo { ...Page }
    nodes {
      id state isTaken actions role email evidence reason createdAt agentName licenceNumber
      club { ...Named } professional { name arabicName } agent { name }
    }
  }
}`;
const VERIFY = gql`mutation VerifyClaim($id: ID!) { claimVerify(id: $id) { ...Outcome } }`;
const REJECT = gql`mutation RejectClaim($id: ID!, $reason: String!) {
  claimReject(id: $id, reason: $reason) { ...Outcome }
}`;

/** @param {import("../core/router.js").Params} params */
export function claims({ state = "PENDING" }) {
  const list = paged(
    async (after) => (await ask(CLAIMS, { state, after })).claims,
    (rows) => h("ul.rows", rows.map(claimRow)),
    () => empty("shield", t("No claims here")),
  );
  const states = choices("ClaimState", ["PENDING", "VERIFIED", "REJECTED"]);
  return h(
    "div.stack",
    heading(
      t("Claims"),
      t("People who ask for a seat. Check each outside Mercato before you verify it."),
      inviteButton(),
    ),
    tabs(
      t("Claims"),
      states.map(([each, text]) => ({
        href: `#/claims?state=${each}`,
        text,
        current: each === state,
      })),
    ),
    h("div.card.flush", list),
    contractRequests(),
  );
}

/** @param {Api.Claim} claim */
function claimRow(claim) {
  const { id, email, licenceNumber: licence } = claim;
  const name = claim.agentName ?? partyName(claim);
  const about = dotted(
    word("Role", claim.role),
    licence && t("Licence {licence}", { licence }),
    isolated(email),
  );
  const verifying = step(
    { title: t("Verify"), says: t("{email} will act for {name}.", { email, name }) },
    VERIFY,
    { id },
    "primary",
  );
  const rejecting = step({ title: t("Reject"), fields: reason, danger: true }, REJECT, { id });
  return h(
    "li.row.wraps",
    { "data-key": id },
    avatar(name),
    h(
      "div.grow.stack.tight",
      h("div", h("p.strong", own(name)), h("p.muted", about, " · ", when(claim.createdAt))),
      quote(claim.evidence),
      quote(claim.reason),
    ),
    claim.state === "PENDING" && claim.isTaken && chip(t("Has a seat already"), "warn"),
    buttonsFor(claim.actions, { VERIFY: verifying, REJECT: rejecting }),
  );
}
