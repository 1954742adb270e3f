import { change, gql } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { may, viewer } from "../core/session.js";
import { choices, t, word } from "../core/words.js";
import { button } from "../parts/buttons.js";
import { askFirst } from "../parts/dialog.js";
import { input, select } from "../parts/fields.js";
import { agentPicker, clubPicker, personPicker } from "../parts/people.js";
import { toast } from "../parts/problems.js";

const INVITE = gql`mutation Invite(
  $email: String!, $role: Role!, $clubId: ID, $professionalId: ID, $agentId: ID
) {
  inviteCreate(
    email: $email, role: $role, clubId: $clubId, professionalId: $professionalId, agentId: $agentId
  ) { ...Outcome }
}`;

/** Whose seat it is, unless it is one in the inviter's own club. @type {Record<string, () => HTMLElement>} */
const PARTIES = {
  OWNER: () => clubPicker("clubId", t("Club")),
  PROFESSIONAL: () => personPicker("professionalId"),
  AGENT: () => agentPicker("agentId"),
};

export const inviteButton = () => may("INVITE") && button(t("Invite someone"), invite);

function invite() {
  const party = h("div.stack.tight");
  /** @param {{ target: HTMLSelectElement }} event */
  const onchange = ({ target }) =>
    fill(
      party,
      h("p.muted", word("RoleCovers", target.value)),
      !viewer.club && PARTIES[target.value]?.(),
    );
  const fields = [
    input("email", t("Email"), { type: "email", required: true, dir: "ltr" }),
    select("role", t("Seat"), choices("Role", viewer.invitableRoles), {
      blank: t("Choose…"),
      required: true,
      onchange,
    }),
    party,
  ];
  const says = t("Whoever reads that address can take the seat.");
  askFirst(
    { title: t("Invite someone"), says, fields, label: t("Send the invitation") },
    async (values) => {
      await change(INVITE, values);
      toast(t("The invitation is on its way."));
    },
  );
}
