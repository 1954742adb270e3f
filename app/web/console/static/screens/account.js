import { ask, change, gql } from "../core/api.js";
import { credential, enter, isRemembered, leave } from "../core/credential.js";
import { h } from "../core/dom.js";
import { may, partyName, viewer } from "../core/session.js";
import { choices, t, word } from "../core/words.js";
import { button, segments, toggle } from "../parts/buttons.js";
import { askFirst, step } from "../parts/dialog.js";
import { avatar, card, chip, heading, own } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { inviteButton } from "./inviting.js";
import { codeField, newPasswordField, passwordField, SIGN_IN } from "./sign-in.js";

const ACCOUNT = gql`query Account {
  viewer { hasPassword hasTotp language seats { ...Place hasTotp } }
  digest { interval }
}`;
const SET_LANGUAGE = gql`mutation SetLanguage($language: Language!) {
  languageSet(language: $language) { ...Outcome }
}`;
const SET_DIGEST = gql`mutation SetDigest($interval: DigestInterval) {
  digestSet(interval: $interval) { ...Outcome }
}`;
const SIGN_OUT = gql`mutation SignOut { signOut { ...Outcome } }`;
const CHANGE_PASSWORD = gql`mutation ChangePassword($password: String!, $newPassword: String!) {
  passwordChange(password: $password, newPassword: $newPassword) { ...Outcome }
}`;
const BEGIN_TOTP = gql`mutation BeginTotp($password: String!) {
  totpBegin(password: $password) { ...Outcome uri }
}`;
const SET_TOTP = gql`mutation SetTotp($enabled: Boolean!, $password: String!, $code: String!) {
  totpSet(enabled: $enabled, password: $password, code: $code) { ...Outcome }
}`;

export function account() {
  const settings = live(
    () => ask(ACCOUNT),
    ({ viewer: me, digest }) =>
      me && [
        card(t("Your seats"), null, h("ul.rows", me.seats.map(seatRow))),
        may("MANAGE_ACCOUNT") && [
          emails(me.language, digest.interval),
          me.hasPassword && security(me.hasTotp),
        ],
      ],
  );
  return h(
    "div.stack.narrow",
    heading(t("Account"), own(viewer.email), inviteButton(), button(t("Sign out"), signOut)),
    settings,
  );
}

async function signOut() {
  // Signing out revokes the credential, and a key may be in use elsewhere.
  if (!credential?.isKey) await change(SIGN_OUT);
  history.replaceState(null, "", "#/");
  leave();
}

/** @param {Api.Seat} seat */
function seatRow(seat) {
  const name = partyName(seat);
  const take = () =>
    askFirst(
      { title: t("Switch"), says: name, fields: [passwordField(), seat.hasTotp && codeField()] },
      async (values) => {
        const { token } = await change(SIGN_IN, {
          email: viewer.email,
          seatId: seat.id,
          ...values,
        });
        enter({ token, isKey: false }, { remember: isRemembered, at: "#/" });
      },
    );
  const who = h("div.grow", h("p.strong", own(name)), h("p.muted", word("Role", seat.role)));
  return h(
    "li.row",
    avatar(name),
    who,
    seat.id === viewer.id ? chip(t("This seat"), "good") : button(t("Switch"), take),
  );
}

/** @param {Api.Language} language @param {Api.DigestInterval | null} interval */
function emails(language, interval) {
  const languages = segments(
    t("Language of emails"),
    "",
    choices("Language"),
    language,
    (language) => change(SET_LANGUAGE, { language }),
  );
  const intervals = segments(
    t("Digest"),
    t("New listings and needs, and what waits for you."),
    [["", t("Never")], ...choices("DigestInterval")],
    interval ?? "",
    (chosen) => change(SET_DIGEST, { interval: chosen || null }),
  );
  return card(t("Emails"), null, h("div.rows", languages, intervals));
}

/** @param {boolean} hasTotp */
function security(hasTotp) {
  const fields = () => [passwordField(), newPasswordField("newPassword")];
  const password = step(
    { title: t("Change password"), says: t("Your other sessions end."), fields },
    CHANGE_PASSWORD,
    {},
  );
  const second = toggle(
    t("Second factor"),
    t("A code from an authenticator app, at each sign-in."),
    hasTotp,
    hasTotp ? stopTotp : startTotp,
  );
  return card(t("Security"), button(...password), second);
}

function stopTotp() {
  askFirst(
    {
      title: t("Switch off the second factor"),
      fields: [passwordField(), codeField()],
      danger: true,
    },
    ({ password, code = "" }) => change(SET_TOTP, { enabled: false, password, code }),
  );
}

function startTotp() {
  askFirst(
    { title: t("Second factor"), fields: passwordField(), label: t("Continue") },
    async ({ password }) => {
      const { uri } = await change(BEGIN_TOTP, { password });
      const secret = h("p.recap", h("code", new URLSearchParams(uri.split("?")[1]).get("secret")));
      const fields = [
        secret,
        h("a", { href: uri }, t("Open in an app on this device")),
        codeField(),
      ];
      const says = t("Add this secret to your authenticator app. There are no recovery codes.");
      askFirst({ title: t("Switch on the second factor"), says, fields }, ({ code = "" }) =>
        change(SET_TOTP, { enabled: true, password, code }),
      );
    },
  );
}
