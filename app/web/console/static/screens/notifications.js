import { acknowledge, ask, change, gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { may } from "../core/session.js";
import { t } from "../core/words.js";
import { button } from "../parts/buttons.js";
import { chip, empty, heading, when } from "../parts/layout.js";
import { paged } from "../parts/live.js";
import { addressOf } from "../parts/shell.js";

const NOTIFICATIONS = gql`query Notifications($after: String) {
  notifications(first: 20, after: $after) {
    pageInfo { ...Page startCursor }
    nodes { read event { cursor at headline deal { id } need { id } professional { id } } }
  }
}`;
const MARK = gql`mutation MarkRead($id: String!) {
  notificationMarkRead(eventCursor: $id) { ...Outcome }
}`;
const MARK_ALL = gql`mutation MarkAllRead($newest: String) {
  notificationsMarkRead(upTo: $newest) { ...Outcome }
}`;

export function notifications() {
  /** Marking all stops at what has been shown. @type {string | null} */
  let newest = null;
  const list = paged(
    async (after) => {
      const page = (await ask(NOTIFICATIONS, { after })).notifications;
      if (!after) newest = page.pageInfo.startCursor;
      return page;
    },
    (rows) => h("ul.rows", rows.map(notificationRow)),
    () => empty("bell", t("Nothing yet")),
  );
  const markAll =
    may("MANAGE_ACCOUNT") &&
    button(t("Mark all as read"), () => newest && change(MARK_ALL, { newest }));
  return h(
    "div.stack.narrow",
    heading(t("Notifications"), t("What the others have done, newest first."), markAll),
    h("div.card.flush", list),
  );
}

/** @param {Api.Notification} notification */
function notificationRow({ read, event }) {
  const onclick = () => void (read || acknowledge(MARK, event.cursor));
  const text = h(
    "div.grow",
    h(read ? "p" : "p.strong", event.headline),
    h("p.muted", when(event.at)),
  );
  return h(
    "li",
    { "data-key": event.cursor },
    h("a.row", { href: addressOf(event), onclick }, text, !read && chip(t("New"), "info")),
  );
}
