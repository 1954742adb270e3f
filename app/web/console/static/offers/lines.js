// The fields of each kind of line. Which kinds an offer may hold is the API's to say.

import { h } from "../core/dom.js";
import { market } from "../core/session.js";
import { choices, t } from "../core/words.js";
import { amount, checkbox, input, item, repeated, select } from "../parts/fields.js";
import { personPicker } from "../parts/people.js";

/** @import { Values } from "../parts/form.js" */
/** @typedef {(line: Values) => HTMLElement} Field */

const required = { required: true };

/** @param {string} name @param {string} label @returns {Field} */
function sum(name, label, options = {}) {
  return (line) => amount(name, label, { value: line[name], ...options });
}

/** @param {string} name @param {string} label @returns {Field} */
function text(name, label, options = {}) {
  return (line) => input(name, label, { value: line[name], ...options });
}

/** @param {string} name @param {string} label */
const date = (name, label) => text(name, label, { type: "date" });
/** @param {string} name @param {string} label */
const count = (name, label, options = {}) =>
  text(name, label, { type: "number", min: 1, ...options });
/** The first is the default. @param {string} name @param {string} label @param {[string, string][]} options @returns {Field} */
const choice = (name, label, options) => (line) =>
  select(name, label, options, { value: line[name] });

/** @param {Field[]} fields @param {Values} line */
const grid = (fields, line) =>
  h(
    "div.fields",
    fields.map((field) => field(line)),
  );

/** @param {string} name @param {string} title @param {string} adds @param {Field[]} fields @returns {Field} */
const list = (name, title, adds, fields) => (line) =>
  repeated(name, adds, /** @type {Values[]} */ (line[name] ?? []), (each = {}) =>
    item(title, grid(fields, each)),
  );

const price = sum("amount", t("Amount"), required);
const percent = sum("percent", t("Percent"), required);
const payment = [price, date("dueOn", t("Due"))];
const period = [date("startsOn", t("From")), date("endsOn", t("Until"))];

/** @type {Record<keyof Api.LineInput, Field[]>} */
const FIELDS = {
  fixedFee: payment,
  compensation: payment,
  loanFee: payment,
  signingBonus: payment,
  instalments: [
    sum("total", t("Total")),
    count("count", t("How many")),
    count("everyMonths", t("Months apart"), { placeholder: 12 }),
    list("payments", t("Payment"), t("Or add dated payments"), payment),
  ],
  playerExchange: [
    ({ professionalId: id }) => personPicker("professionalId", id && [id, t("The same player")]),
    sum("value", t("Valued at"), required),
  ],
  addOn: [
    price,
    text("trigger", t("Trigger"), required),
    count("times", t("Times"), { placeholder: 1 }),
  ],
  sellOn: [
    percent,
    choice("basis", t("Share of"), choices("SellOnBasis")),
    choice("holder", t("Held by"), choices("Side", ["OWNING_CLUB", "ACQUIRING_CLUB"])),
    text("trigger", t("Trigger")),
    sum("threshold", t("Threshold")),
    sum("cap", t("Cap")),
  ],
  wageShare: [percent, sum("yearlyWage", t("Yearly salary"))],
  purchaseClause: [
    price,
    choice("kind", t("Type"), choices("PurchaseKind")),
    date("exerciseBy", t("Until")),
    text("condition", t("Condition")),
  ],
  buyBack: [list("prices", t("Price"), t("Add a price"), [price, ...period])],
  matchingRight: period,
  recallClause: period,
  salary: [
    price,
    choice("per", t("Paid"), choices("PayPeriod")),
    ...period,
    ({ net }) => checkbox("net", t("Net of tax"), net),
  ],
  releaseClause: [price, ...period],
  agentFee: [
    ...payment,
    choice("paidBy", t("Paid by"), choices("Side", ["ACQUIRING_CLUB", "PROFESSIONAL"])),
  ],
  other: [text("description", t("Description"), required), sum("amount", t("Amount"))],
};

/** @param {Values} line A `LineInput`, which has one key. */
export function lineEditor(line) {
  const [[key, values]] = Object.entries(line);
  const fields = grid(FIELDS[/** @type {keyof Api.LineInput} */ (key)], values);
  fields.dataset.scope = key;
  return item(market.lineKinds.find((kind) => kind.key === key)?.name ?? key, fields);
}
