// A control's name, under the scopes around it, is its path in the API's arguments.

import { fill, h } from "../core/dom.js";
import { grouped, parseAmount, USUAL_CURRENCY } from "../core/money.js";
import { t } from "../core/words.js";
import { button } from "./buttons.js";
import { icon } from "./icons.js";
import { whileTyping } from "./live.js";
import { explained } from "./problems.js";

/** @import { Attributes, Child } from "../core/dom.js" */
/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */
/** @typedef {Attributes & { hint?: string }} Options */

let made = 0;

/** @param {string} label @param {Control} control @param {string} [hint] */
function labelled(label, control, hint) {
  control.id = `field-${++made}`;
  control.setAttribute("aria-describedby", `${control.id}-note`);
  const note = h("div.note", { id: `${control.id}-note` }, h("p.muted", hint), h("p.wrong"));
  return h("div.field", h("label", { for: control.id }, label), control, note);
}

/** @param {string} name @param {string} label @param {Options} options */
export function input(name, label, { hint, ...attributes } = {}) {
  return labelled(label, h("input", { name, autocomplete: "off", ...attributes }), hint);
}

/** @param {string} name @param {string} label @param {Options} options */
export function textArea(name, label, { hint, value, ...attributes } = {}) {
  return labelled(
    label,
    h("textarea", { name, rows: 3, ...attributes }, String(value ?? "")),
    hint,
  );
}

/** @param {string} name @param {string} label @param {Options} options */
export function amount(name, label, { value, ...options } = {}) {
  /** @param {{ target: HTMLInputElement }} event */
  const oninput = ({ target }) => {
    const readable = !target.value.trim() || parseAmount(target.value);
    target.setCustomValidity(readable ? "" : t("Write a number such as 1,250,000, 1.25m or 12.5."));
  };
  /** @param {{ target: HTMLInputElement }} event */
  const onblur = ({ target }) => {
    const typed = parseAmount(target.value);
    if (typed) target.value = grouped(typed);
  };
  return input(name, label, {
    inputmode: "decimal",
    dir: "ltr",
    value: value ? grouped(String(value)) : "",
    oninput,
    onblur,
    ...options,
  });
}

/** @param {string} name @param {string} [value] */
export function currency(name, value) {
  return input(name, t("Currency"), {
    value,
    class: "code",
    dir: "ltr",
    maxlength: 3,
    pattern: "[A-Za-z]{3}",
    required: !!value,
  });
}

/** Read it with `sumOf`. @param {string} name @param {string} label @param {Api.Money | null} [sum] */
export function moneyField(name, label, sum) {
  return h(
    "div.money",
    { "data-scope": name },
    amount("amount", label, { value: sum?.amount }),
    currency("currency", sum?.currency ?? USUAL_CURRENCY),
  );
}

/** @param {Partial<Api.Money>} typed */
export const sumOf = (typed) => (typed.amount ? typed : null);

/** @param {[string, string][]} choices @param {unknown} chosen */
const optionsOf = (choices, chosen) =>
  choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text));

/** @param {string} name @param {string} label @param {[string, string][]} choices @param {Options & { blank?: string }} options */
export function select(name, label, choices, { hint, value, blank, ...attributes } = {}) {
  const none = blank && h("option", { value: "" }, blank);
  return labelled(
    label,
    h("select", { name, ...attributes }, none, optionsOf(choices, value)),
    hint,
  );
}

/** @param {string} name @param {string} label */
export function checkbox(name, label, checked = false) {
  return h("label.checkbox", h("input", { type: "checkbox", name, checked }), h("span", label));
}

/** Any number of the choices, as a list. @param {string} name @param {string} label @param {[string, string][]} choices */
export function several(name, label, choices) {
  const boxes = choices.map(([value, text]) =>
    h("label.pill", h("input", { type: "checkbox", name, value }), text),
  );
  return h("fieldset", h("legend", label), h("div.actions", boxes));
}

/**
 * One of many, found by name.
 * @param {string} name @param {string} label
 * @param {(text: string | null) => Promise<[string, string][]>} find
 * @param {[string, string]} [chosen]
 */
export function picker(name, label, find, chosen) {
  const text = h("input", { type: "search", autocomplete: "off" });
  const list = h(
    "select",
    { name, required: true },
    optionsOf(chosen ? [chosen] : [], chosen?.[0]),
  );
  const field = labelled(label, list);
  whileTyping(text, async (isLatest) => {
    if (chosen && !text.value) return;
    const found = await find(text.value.trim() || null).catch((error) =>
      fill(field.querySelector(".wrong") ?? field, explained(error)),
    );
    if (!found || !isLatest()) return;
    fill(
      list,
      h("option", { value: "" }, found.length ? t("Choose…") : t("Nothing found")),
      optionsOf(found, list.value),
    );
    edited(list);
  });
  return h("div.fields.wide", labelled(t("Search by name"), text), field);
}

/** @param {Element} element */
export const edited = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));

/** One of a list's items, which can be removed. @param {string} title @param {Child} body */
export function item(title, body) {
  const onclick = () => {
    const list = /** @type {HTMLElement} */ (element.parentElement);
    element.remove();
    list.focus();
    edited(list);
  };
  const remove = h(
    "button.plain",
    { type: "button", "aria-label": t("Remove: {what}", { what: title }), onclick },
    icon("cross"),
  );
  const element = h(
    "div.item",
    { "data-scope": "#", role: "group", "aria-label": title },
    h("header", h("p.strong", title), remove),
    body,
  );
  return element;
}

/** @param {string} name @param {HTMLElement[]} items */
export const itemList = (name, items) =>
  h("div.items", { "data-scope": name, tabindex: -1 }, items);

/** @param {HTMLElement} list @param {HTMLElement} added */
export function addItem(list, added) {
  list.append(added);
  /** @type {HTMLElement | null} */ (added.querySelector("input, select"))?.focus();
  edited(list);
}

/** @template Value @param {string} name @param {string} adds @param {Value[]} values @param {(value?: Value) => HTMLElement} make */
export function repeated(name, adds, values, make) {
  const list = itemList(
    name,
    values.map((value) => make(value)),
  );
  return h(
    "div.wide",
    list,
    button([icon("plus"), adds], () => addItem(list, make()), "quiet"),
  );
}
