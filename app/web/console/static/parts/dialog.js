// A dialog lies outside every live part, so no update touches what is typed in it.

import { change } from "../core/api.js";
import { h } from "../core/dom.js";
import { t } from "../core/words.js";
import { button } from "./buttons.js";
import { textArea } from "./fields.js";
import { form, submit } from "./form.js";
import { icon } from "./icons.js";

/** @import { Child } from "../core/dom.js" */

/** @param {string} title @param {(close: () => void) => Child} body */
export function dialog(title, body, size = "") {
  /** @returns {void} */
  const close = () => element.close();
  const cross = h(
    "button.plain",
    { type: "button", "aria-label": t("Close"), onclick: close },
    icon("cross"),
  );
  const element = h(
    `dialog.dialog.${size}`,
    { "aria-label": title },
    h("header", h("h2", title), cross),
    body(close),
  );
  element.addEventListener("close", () => element.remove());
  document.body.append(element);
  element.showModal();
  // Never the button that commits: a key that is still held down must not press it.
  /** @type {HTMLElement | null} */ (element.querySelector("input, select, textarea"))?.focus();
  return element;
}

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {string} [says] What will follow.
 * @property {Child} [fields]
 * @property {string} [label] Of the button that commits; the title by default.
 * @property {boolean} [danger]
 */

/** Asks before a step is taken. @param {Question} question @param {(values: import("./form.js").Values) => unknown} work */
export function askFirst({ title, says, fields, label = title, danger }, work) {
  return dialog(title, (close) =>
    form(
      [says && h("p", says), fields],
      [button(t("Cancel"), close), submit(label, danger ? "danger" : "primary")],
      async (values) => {
        await work(values);
        close();
      },
    ),
  );
}

/**
 * An action for `buttonsFor` that asks first. The fields' values join the variables.
 * @param {Omit<Question, "fields"> & { fields?: () => Child }} question
 * @param {string} mutation @param {import("../core/api.js").Variables} variables
 * @param {import("./buttons.js").Look} look
 * @returns {[string, () => unknown, import("./buttons.js").Look]}
 */
export function step(question, mutation, variables, look = "") {
  const open = () =>
    askFirst({ ...question, fields: question.fields?.() }, (values) =>
      change(mutation, { ...variables, ...values }),
    );
  return [question.title, open, look];
}

export const reason = () => textArea("reason", t("Reason"), { required: true });
