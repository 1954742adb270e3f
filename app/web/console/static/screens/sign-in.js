import { ask, change, gql, Refused } from "../core/api.js";
import { enter } from "../core/credential.js";
import { h } from "../core/dom.js";
import { here } from "../core/router.js";
import { demoSeats } from "../core/session.js";
import { t } from "../core/words.js";
import { checkbox, input } from "../parts/fields.js";
import { form, submit } from "../parts/form.js";
import { heading, notice } from "../parts/layout.js";
import { brand, demoRoles, languageButton } from "../parts/shell.js";

export const SIGN_IN = gql`mutation SignIn(
  $email: String!, $password: String!, $code: String, $seatId: ID
) {
  signIn(email: $email, password: $password, code: $code, seatId: $seatId) { ...Outcome token }
}`;
const CHECK = gql`query CheckKey { viewer { id } }`;

export const emailField = () =>
  input("email", t("Email"), {
    type: "email",
    autocomplete: "username",
    required: true,
    dir: "ltr",
  });
export const passwordField = () =>
  input("password", t("Password"), {
    type: "password",
    autocomplete: "current-password",
    required: true,
  });
export const codeField = () =>
  input("code", t("Code from your authenticator app"), {
    inputmode: "numeric",
    autocomplete: "one-time-code",
    dir: "ltr",
  });

/** @param {string} name */
export function newPasswordField(name) {
  return input(name, t("New password"), {
    type: "password",
    autocomplete: "new-password",
    required: true,
    hint: t("Eight characters or more."),
  });
}

/** What surrounds the screens that need no seat. @param {HTMLElement} screen */
export function doorway(screen) {
  const pitch = h(
    "div.pitch",
    h("p.figure", t("From the first bid to registration, in one place.")),
    h("p", t("Two legs, two consents, and each side sees only what is its own.")),
  );
  return h(
    "div.doorway",
    h("header", h("div.split", brand(), languageButton()), pitch),
    h("main", screen),
  );
}

export function signIn() {
  const code = h("div", { hidden: true }, codeField());
  // A link to a deal is followed once its reader has signed in.
  const at = here().path === "/sign-in" ? "#/" : location.hash;
  const fields = [
    emailField(),
    passwordField(),
    code,
    checkbox("remember", t("Keep me signed in on this device")),
  ];
  const signing = form(fields, submit(t("Sign in")), async ({ remember, ...given }) => {
    const { token } = await change(SIGN_IN, given).catch((error) => {
      if (error instanceof Refused && error.errors[0].field?.[0] === "code") code.hidden = false;
      throw error;
    });
    enter({ token, isKey: false }, { remember, at });
  });
  return h(
    "div.stack",
    demoSeats.length > 0 &&
      h("div.roles", h("p.strong", t("This is the demo. Take a seat:")), h("div", demoRoles())),
    heading(t("Sign in"), ""),
    here().query.after === "reset" && notice("good", t("Your password is changed.")),
    signing,
    h(
      "p.links",
      h("a", { href: "#/forgot" }, t("Forgot your password?")),
      h("a", { href: "#/sign-up" }, t("Ask for a seat")),
      h("a", { href: "#/key" }, t("Use an API key")),
    ),
  );
}

export const backToSignIn = () => h("p.links", h("a", { href: "#/sign-in" }, t("Back to sign-in")));

export function signInWithKey() {
  const key = input("key", t("API key"), {
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
  });
  const signing = form(key, submit(t("Sign in")), async ({ key }) => {
    await ask(CHECK, {}, { authorization: `Bearer ${key.trim()}` });
    enter({ token: key.trim(), isKey: true }, { at: "#/" });
  });
  return h(
    "div.stack",
    heading(t("Use an API key"), t("Admins have no password. The key stays in this tab only.")),
    signing,
    backToSignIn(),
  );
}
