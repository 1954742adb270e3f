// How a file is read: the import's options, and the messages that name them.

import { h } from "../core/dom.js";
import { choices, isArabic, t, word } from "../core/words.js";
import { checkbox, currency, input, select } from "../parts/fields.js";
import { notice } from "../parts/layout.js";

/** @import { Tone } from "../parts/layout.js" */

/** @type {Record<keyof Api.SquadOptionsInput, string>} */
const LABELS = {
  columns: t("Columns"),
  dateOrder: t("Dates"),
  decimalMark: t("Decimal mark"),
  lookalikes: t("Similar names"),
  contractEndMonth: t("Contract-end month"),
  currency: t("Currency"),
  sheet: t("Sheet"),
  headerLine: t("Header row"),
  encoding: t("Encoding"),
  separator: t("Separator"),
  skipBadRows: t("Skip bad rows"),
};
const NAMES = new Map([
  ...Object.entries(LABELS),
  ...choices("SquadField"),
  ...choices("DateOrder"),
  ...choices("DecimalMark"),
  ...choices("Lookalike"),
]);

/** The API's English, with this page's label wherever it names an option or a choice. @param {string} text */
export const relabelled = (text) =>
  text.replace(/`(\w+)`/g, (written, name) =>
    NAMES.has(name) ? `“\u2068${NAMES.get(name)}\u2069”` : written,
  );

/** In Arabic it starts with the option that settles it. @param {Tone} tone @param {Api.UserError} problem */
export function remark(tone, { code, field, message }) {
  const option = NAMES.get(field?.[1] ?? "");
  const lead = option
    ? t("Check “{option}”.", { option })
    : tone === "bad" && word("ErrorCode", code);
  return notice(
    tone,
    isArabic && h("span.line", lead),
    h("bdi.line", { lang: "en", dir: "ltr" }, relabelled(message)),
  );
}

/** @param {() => void} oninput Told of an option that changes what the columns are. */
export function optionFields(oninput) {
  const automatic = t("Automatic");
  const layout = { placeholder: automatic, oninput };
  return h(
    "div.fields",
    select("dateOrder", LABELS.dateOrder, choices("DateOrder"), { blank: automatic }),
    select("decimalMark", LABELS.decimalMark, choices("DecimalMark"), { blank: automatic }),
    select("lookalikes", LABELS.lookalikes, choices("Lookalike"), { blank: t("Ask me") }),
    input("contractEndMonth", LABELS.contractEndMonth, { type: "number", min: 1, max: 12 }),
    currency("currency"),
    input("sheet", LABELS.sheet, layout),
    input("headerLine", LABELS.headerLine, { type: "number", min: 1, ...layout }),
    input("encoding", LABELS.encoding, { dir: "ltr", ...layout }),
    input("separator", LABELS.separator, { maxlength: 1, ...layout }),
    checkbox("skipBadRows", LABELS.skipBadRows),
  );
}

/** @param {Api.SquadColumn[]} columns @param {Map<number, string>} corrected */
export function columnChoices(columns, corrected) {
  const fields = columns.map(({ number, header, field, readAs }) =>
    select("", header || String(number), choices("SquadField"), {
      value: field,
      hint: relabelled(readAs ?? ""),
      oninput: ({ target }) => corrected.set(number, target.value),
    }),
  );
  return h("fieldset", h("legend", LABELS.columns), h("div.fields", fields));
}
