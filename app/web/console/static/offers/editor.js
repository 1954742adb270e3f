// The fields of a `TermsInput`.

import { h, morph } from "../core/dom.js";
import { market } from "../core/session.js";
import { choices, t } from "../core/words.js";
import { button } from "../parts/buttons.js";
import { addItem, currency, input, item, itemList, repeated, select } from "../parts/fields.js";
import { read } from "../parts/form.js";
import { icon } from "../parts/icons.js";
import { lineEditor } from "./lines.js";

/** @import { Values } from "../parts/form.js" */

/** @param {Api.Leg} leg @param {Api.DealType} dealType */
export function kindsFor(leg, dealType) {
  return market.lineKinds.filter(
    (kind) => kind.legs.includes(leg) && kind.dealTypes.includes(dealType),
  );
}

/** @param {Values} terms @param {Api.DealType[]} dealTypes @param {Api.Leg} leg */
export function termsEditor(terms, dealTypes, leg) {
  const lines = itemList("lines", terms.lines.map(lineEditor));
  const adders = h("div.actions.adders", { role: "group", "aria-label": t("Add a line") });
  const condition = (text = "") =>
    item(t("Condition"), input("#", t("Subject to"), { value: text, required: true }));
  const editor = h(
    "div.stack",
    { "data-scope": "terms", oninput: offerKinds },
    h(
      "div.fields",
      select(
        "dealType",
        t("Type"),
        choices("DealType", [...new Set([terms.dealType, ...dealTypes])]),
        { value: terms.dealType },
      ),
      input("startsOn", t("Starts"), { type: "date", value: terms.startsOn }),
      input("endsOn", t("Ends"), { type: "date", value: terms.endsOn }),
      currency("currency", terms.currency),
      leg === "CLUB" &&
        select("solidarity", t("Solidarity"), choices("Solidarity"), { value: terms.solidarity }),
    ),
    lines,
    adders,
    repeated("conditions", t("Add a condition"), terms.conditions ?? [], condition),
  );

  function offerKinds() {
    const { dealType, lines: held } = termsIn(editor);
    const isHeld = (/** @type {string} */ key) =>
      held.some((/** @type {Values} */ line) => key in line);
    const kinds = kindsFor(leg, dealType).filter(({ key, onlyOnce }) => !(onlyOnce && isHeld(key)));
    morph(
      adders,
      h(
        "div",
        kinds.map(({ key, name }) =>
          button([icon("plus"), name], () => addItem(lines, lineEditor({ [key]: {} }))),
        ),
      ),
    );
  }

  offerKinds();
  return editor;
}

/** @param {Element} root @returns {Values} */
export function termsIn(root) {
  const { terms } = read(root);
  // A buy-back has no field to read until it has a price.
  const items = root.querySelectorAll("[data-scope=lines] > .item");
  return {
    ...terms,
    lines: [...items].map((_, index) => terms.lines?.[index] ?? { buyBack: { prices: [] } }),
  };
}
