import { news } from "./core/api.js";
import { fill, h } from "./core/dom.js";
import { here, screenIn } from "./core/router.js";
import { may, start, viewer } from "./core/session.js";
import { isArabic, language, t } from "./core/words.js";
import { dealPage } from "./deal/page.js";
import { button } from "./parts/buttons.js";
import { missingPage, notice } from "./parts/layout.js";
import { explained, sentence, toast, toasts } from "./parts/problems.js";
import { places, shell } from "./parts/shell.js";
import { account } from "./screens/account.js";
import { audit } from "./screens/audit.js";
import { bids } from "./screens/bids.js";
import { claims } from "./screens/claims.js";
import { inbox } from "./screens/inbox.js";
import { forgot, invitation, reset, signUp } from "./screens/joining.js";
import { mandates } from "./screens/mandates.js";
import { marketSearch } from "./screens/market.js";
import { need } from "./screens/need.js";
import { needs } from "./screens/needs.js";
import { notifications } from "./screens/notifications.js";
import { player } from "./screens/player.js";
import { doorway, signIn, signInWithKey } from "./screens/sign-in.js";
import { switches } from "./screens/switches.js";
import { visibility } from "./screens/visibility.js";
import { windows } from "./screens/windows.js";
import { squad } from "./squad/page.js";
import { upload } from "./squad/upload.js";

/** @type {import("./core/router.js").Routes} */
const OPEN = {
  "/invitation": invitation,
  "/sign-up": signUp,
  "/forgot": forgot,
  "/reset": reset,
  "/key": signInWithKey,
  "/sign-in": signIn,
};

/** A screen that is all controls. @param {Api.SeatAction} action @param {() => HTMLElement} screen */
const offered = (action, screen) => () => (may(action) ? screen() : missingPage());

/** @type {import("./core/router.js").Routes} */
const SEATED = {
  "/deals": inbox,
  "/deals/:id": dealPage,
  "/market": marketSearch,
  "/players/:id": player,
  "/players/:id/bids": bids,
  "/needs": needs,
  "/needs/:id": need,
  "/squad": squad,
  "/squad/upload": offered("IMPORT_SQUAD", upload),
  "/visibility": offered("SET_VISIBILITY", visibility),
  "/mandates": mandates,
  "/claims": claims,
  "/switches": offered("ADMINISTER", switches),
  "/windows": windows,
  "/audit": audit,
  "/notifications": notifications,
  "/account": account,
};
// Offers expire, and times grow old, without an event.
const STALE_MS = 60_000;

const main = h("main", { tabindex: -1 });
/** @type {import("./core/dom.js").Child} */
let frame;

function show() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  const open = screenIn(OPEN) ?? (viewer ? null : signIn());
  if (open) return fill(document.body, doorway(open), toasts);
  if (here().path === "/") return location.replace(`#${places()[0][0]}`);
  frame ??= shell(main);
  const isMove = main.isConnected;
  if (!isMove) {
    fill(document.body, frame, toasts);
    document.querySelector(".demo [aria-pressed=true]")?.scrollIntoView({ inline: "center" });
  }
  fill(main, screenIn(SEATED) ?? missingPage());
  if (isMove) main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function freshen() {
  if (!document.hidden) news.dispatchEvent(new Event("change"));
}

Object.assign(document.documentElement, { lang: language, dir: isArabic ? "rtl" : "ltr" });
news.addEventListener("warnings", (event) => {
  for (const warning of /** @type {CustomEvent<Api.UserError[]>} */ (event).detail)
    toast(sentence(warning), "warn");
});
try {
  await start();
  addEventListener("hashchange", show);
  document.addEventListener("visibilitychange", freshen);
  setInterval(freshen, STALE_MS);
  show();
} catch (error) {
  fill(
    document.body,
    doorway(
      notice(
        "bad",
        h("p", explained(error)),
        button(t("Try again"), () => location.reload()),
      ),
    ),
  );
}
