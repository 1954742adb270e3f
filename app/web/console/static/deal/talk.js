// What is said on a leg.

import { acknowledge, ask, change, download, gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { dotted } from "../core/format.js";
import { isolated, t, word } from "../core/words.js";
import { button } from "../parts/buttons.js";
import { step } from "../parts/dialog.js";
import { textArea } from "../parts/fields.js";
import { form, read, submit } from "../parts/form.js";
import { icon } from "../parts/icons.js";
import { notice, own, quote, when } from "../parts/layout.js";
import { paged } from "../parts/live.js";
import { sideName } from "./sides.js";

const ENTRIES = gql`query Entries($dealId: ID!, $leg: Leg!, $after: String) {
  entries(dealId: $dealId, leg: $leg, descending: true, first: 20, after: $after) {
    pageInfo { ...Page }
    nodes { id kind at bySide byRole text step downloadPath isRead }
  }
}`;
const SEND = gql`mutation Say($dealId: ID!, $leg: Leg!, $text: String!) {
  messageSend(dealId: $dealId, leg: $leg, text: $text) { ...Outcome }
}`;
const MARK_READ = gql`mutation MarkSaidRead($id: ID!) { messagesMarkRead(entryId: $id) { ...Outcome } }`;
const ANSWER = gql`mutation Answer($questionId: ID!, $text: String!) {
  questionAnswer(questionId: $questionId, text: $text) { ...Outcome }
}`;

/** @param {Api.Deal} deal @param {Api.Leg} leg */
export function conversation(deal, leg) {
  const entries = paged(
    async (after) => {
      const page = (await ask(ENTRIES, { dealId: deal.id, leg, after })).entries;
      const unread = page.nodes.find(
        ({ bySide, isRead }) => isRead === false && bySide !== deal.viewerSide,
      );
      if (unread && deal.viewerSide) acknowledge(MARK_READ, unread.id);
      return page;
    },
    (rows) =>
      h(
        "ol.talk",
        rows.toReversed().map((entry) => bubble(deal, entry)),
      ),
    () => h("p.muted", t("Nothing has been said yet.")),
  );
  return h("div.conversation.stack", h("h3", t("Conversation")), entries);
}

/** @param {Api.Deal} deal @param {Api.Entry} entry */
function bubble(deal, { id, kind, at, bySide, byRole, text, step, downloadPath }) {
  const author =
    byRole === "AGENT" ? word("Role", byRole) : bySide && isolated(sideName(deal, bySide));
  const about = dotted(author, kind !== "MESSAGE" && word("EntryKind", kind), word("Step", step));
  const file =
    downloadPath && button([icon("download"), own(text)], () => download(downloadPath, text ?? ""));
  return h(
    bySide === deal.viewerSide ? "li.mine" : "li",
    { "data-key": id },
    h("p.muted", about, " · ", when(at)),
    file || (text && h("p.said", { dir: "auto" }, text)),
  );
}

/** @param {string} dealId @param {Api.Leg} leg */
export function messageBox(dealId, leg) {
  const field = textArea("text", t("Message to the other side"), { required: true, rows: 2 });
  const box = form(field, submit(t("Send message"), ""), async ({ text }) => {
    await change(SEND, { dealId, leg, text });
    // Whatever was typed while it went is kept.
    if (read(box).text === text) box.reset();
  });
  return box;
}

/** Questions are work owed until they are answered. @param {Api.Deal} deal @param {Api.Request} request */
export function questions(deal, { openQuestions, actions }) {
  const theirs = openQuestions.filter(
    ({ bySide }) => bySide !== deal.viewerSide && actions.includes("ANSWER_QUESTION"),
  );
  const fields = () => textArea("text", t("Your answer"), { required: true });
  const asked = theirs.map(({ id, text }) =>
    notice(
      "warn",
      quote(text),
      button(...step({ title: t("Answer"), fields }, ANSWER, { questionId: id })),
    ),
  );
  return h("div.stack", asked);
}
