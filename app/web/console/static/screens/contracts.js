// Contracts that a club has recorded, and that wait for the person or an admin.

import { ask, gql } from "../core/api.js";
import { day } from "../core/format.js";
import { money } from "../core/money.js";
import { nameOf, t } from "../core/words.js";
import { buttonsFor } from "../parts/buttons.js";
import { step } from "../parts/dialog.js";
import { listCard, own, table } from "../parts/layout.js";
import { paged } from "../parts/live.js";

const REQUESTS = gql`query ContractRequests($professionalId: ID, $after: String) {
  contractRequests(professionalId: $professionalId, after: $after) {
    pageInfo { ...Page }
    nodes { id actions endsOn yearlySalary { ...Sum } club { ...Named } professional { id name arabicName } }
  }
}`;
const CONFIRM = gql`mutation ConfirmContract($id: ID!) { contractRequestConfirm(id: $id) { ...Outcome } }`;
const DECLINE = gql`mutation DeclineContract($id: ID!) { contractRequestDecline(id: $id) { ...Outcome } }`;

/** @param {Api.ContractRequest} request */
function decisions({ id, actions, professional, club, endsOn }) {
  const slots = { name: nameOf(professional), club: nameOf(club), day: day(endsOn) };
  const says = t(
    "{name} is under contract with {club} until {day}. This ends any contract with another club.",
    slots,
  );
  return buttonsFor(actions, {
    CONFIRM: step({ title: t("Confirm"), says }, CONFIRM, { id }),
    DECLINE: step({ title: t("Decline"), danger: true }, DECLINE, { id }, "quiet"),
  });
}

/** @param {string} [professionalId] */
export function contractRequests(professionalId) {
  return paged(
    async (after) => (await ask(REQUESTS, { professionalId, after })).contractRequests,
    (requests) =>
      listCard(
        t("Contracts to confirm"),
        null,
        table(requests, [
          [t("Player"), (each) => own(nameOf(each.professional))],
          [t("Club"), (each) => own(nameOf(each.club))],
          [t("Contract ends"), (each) => day(each.endsOn), "date"],
          [t("Yearly salary"), (each) => money(each.yearlySalary), "number"],
          [t("Actions"), decisions, "end"],
        ]),
      ),
    () => null,
  );
}
