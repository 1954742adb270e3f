// Where the links in emails land, and the forms that ask for those emails.

import { change, gql, Refused } from "../core/api.js";
import { credential, enter } from "../core/credential.js";
import { fill, h } from "../core/dom.js";
import { here, remember } from "../core/router.js";
import { t } from "../core/words.js";
import { input, textArea } from "../parts/fields.js";
import { form, submit } from "../parts/form.js";
import { heading, notice, tabs } from "../parts/layout.js";
import { clubPicker, personPicker } from "../parts/people.js";
import { backToSignIn, emailField, newPasswordField } from "./sign-in.js";

/** @import { Params } from "../core/router.js" */

const ACCEPT = gql`mutation AcceptInvitation($token: String!, $password: String!) {
  inviteAccept(token: $token, password: $password) { ...Outcome token }
}`;
const SIGN_UP = gql`mutation SignUp($email: String!, $claim: ClaimInput!, $evidence: String) {
  signUp(email: $email, claim: $claim, evidence: $evidence) { ...Outcome }
}`;
const CONFIRM = gql`mutation ConfirmSignUp($token: String!, $password: String!) {
  signUpConfirm(token: $token, password: $password) { ...Outcome }
}`;
const FORGOT = gql`mutation Forgot($email: String!) { passwordResetRequest(email: $email) { ...Outcome } }`;
const RESET = gql`mutation Reset($token: String!, $password: String!) {
  passwordReset(token: $token, password: $password) { ...Outcome }
}`;

/**
 * A form that gives way to a sentence once it has worked.
 * @param {{ title: string, lead?: string, label: string, done: string }} words
 * @param {import("../core/dom.js").Child} fields
 * @param {(values: import("../parts/form.js").Values) => Promise<unknown>} work
 */
function errand({ title, lead, label, done }, fields, work) {
  const outcome = h("div", { role: "status" });
  const top = heading(title, lead);
  const asking = form(fields, submit(label), async (values) => {
    await work(values).catch((error) => {
      if (!(error instanceof Refused && error.errors[0].field?.[0] === "token")) throw error;
      throw new Error(t("This link has been used, or has expired. Ask for a new one."));
    });
    if (here().query.token) remember({});
    asking.remove();
    top.replaceWith(heading(title, ""));
    fill(outcome, notice("good", done));
  });
  return h("div.stack", top, asking, outcome, backToSignIn());
}

/** @param {Params} params */
export function invitation({ token = "" }) {
  const words = {
    title: t("Accept your invitation"),
    lead: t("Choose a password. If you have a seat already, use the same one."),
    label: t("Join"),
    done: t("You have joined."),
  };
  return errand(words, newPasswordField("password"), async (values) => {
    // A repeat of a lost answer has no token, and he signs in with the password.
    const session = await change(ACCEPT, { token, ...values });
    if (session.token) enter({ token: session.token, isKey: false }, { at: "#/" });
  });
}

export function forgot() {
  const words = {
    title: t("Forgot your password?"),
    label: t("Email me a link"),
    done: t("If that address has a seat, a link is on its way."),
  };
  return errand(words, emailField(), (values) => change(FORGOT, values));
}

/** @param {Params} params */
export function reset({ token = "" }) {
  const words = {
    title: t("Reset your password"),
    lead: t("This also ends your sessions and API keys."),
    label: t("Save"),
    done: t("Your password is changed."),
  };
  return errand(words, newPasswordField("password"), async (values) => {
    await change(RESET, { token, ...values });
    if (!credential) return;
    // It may have ended this tab's session, which would then spoil the next sign-in.
    history.replaceState(null, "", "#/sign-in?after=reset");
    location.reload();
  });
}

/** @param {Params} params */
export function signUp({ token, as = "club" }) {
  if (token) {
    const words = {
      title: t("Confirm your address"),
      lead: t("Choose a password. If you have a seat already, use the same one."),
      label: t("Confirm"),
      done: t("An admin will check your claim. You can sign in once it is verified."),
    };
    return errand(words, newPasswordField("password"), (values) =>
      change(CONFIRM, { token, ...values }),
    );
  }
  const kinds = [
    ["club", t("Club")],
    ["player", t("Player")],
    ["agent", t("Agent")],
  ];
  const fields = [
    tabs(
      t("Ask for a seat"),
      kinds.map(([kind, text]) => ({ href: `#/sign-up?as=${kind}`, text, current: kind === as })),
    ),
    h("div", { "data-scope": "claim" }, claimFields(as)),
    emailField(),
    textArea("evidence", t("How can we check that it is you?")),
  ];
  const words = {
    title: t("Ask for a seat"),
    label: t("Email me a link"),
    done: t("Follow the link that we have emailed to you."),
  };
  return errand(words, fields, (values) => change(SIGN_UP, values));
}

/** @param {string} kind */
function claimFields(kind) {
  if (kind === "player") return personPicker("professionalId");
  if (kind !== "agent") return clubPicker("clubId", t("Club"));
  return h(
    "div.fields",
    { "data-scope": "agent" },
    input("name", t("Name"), { required: true }),
    input("licenceNumber", t("Licence number"), { required: true }),
  );
}
