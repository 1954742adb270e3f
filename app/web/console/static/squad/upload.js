// A squad's file is previewed, and the button imports exactly what was previewed.

import { ask, change, gql } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { country, day, listed } from "../core/format.js";
import { money } from "../core/money.js";
import { go } from "../core/router.js";
import { choices, t, word } from "../core/words.js";
import { button } from "../parts/buttons.js";
import { askFirst } from "../parts/dialog.js";
import { checkbox, currency, input, select } from "../parts/fields.js";
import { isComplete, read } from "../parts/form.js";
import { card, chip, heading, notice, own, table } from "../parts/layout.js";
import { preview } from "../parts/live.js";
import { sentence, toast, warningsOf } from "../parts/problems.js";

const PREVIEW = gql`query PreviewSquad($file: Upload!, $options: SquadOptionsInput) {
  squadPreview(file: $file, options: $options) {
    ...Outcome
    report {
      counts { added updated joined waiting unchanged leftAlone bad }
      layout { columns { number header field readAs } }
      rows { line name action note changes { field before after } }
      badRows { line column cause }
    }
  }
}`;
const IMPORT = gql`mutation ImportSquad($file: Upload!, $options: SquadOptionsInput) {
  squadImport(file: $file, options: $options) { ...Outcome }
}`;

export function upload() {
  const worked = { blank: t("Work it out") };
  const columns = h("div");
  /** @type {Map<number, string>} */
  const corrected = new Map();
  // Another file, or another way to read it, has other columns.
  const oninput = () => {
    corrected.clear();
    columns.replaceChildren();
  };
  const hint = t("Keep your own headers, dates and currencies.");
  const fields = h(
    "div.card",
    h(
      "div.drop",
      input("file", t("CSV or Excel file"), {
        type: "file",
        accept: ".csv,.tsv,.txt,.xlsx",
        oninput,
        hint,
      }),
    ),
    h(
      "div.fields",
      { "data-scope": "options" },
      select("dateOrder", t("Dates"), choices("DateOrder"), worked),
      select("decimalMark", t("Decimal mark"), choices("DecimalMark"), worked),
      select("lookalikes", t("Similar names"), choices("Lookalike"), { blank: t("Ask me") }),
      input("contractEndMonth", t("Month for a year alone"), { type: "number", min: 1, max: 12 }),
      currency("currency", undefined),
      input("sheet", t("Sheet"), { oninput }),
      input("headerLine", t("Header row"), { type: "number", min: 1, oninput }),
      input("encoding", t("Encoding"), { dir: "ltr", oninput }),
      input("separator", t("Separator"), { maxlength: 1, oninput }),
      checkbox("skipBadRows", t("Skip bad rows")),
    ),
    columns,
  );
  const result = preview(fields, async () => {
    const { file, options } = read(fields);
    if (!file || !isComplete(fields)) return null;
    options.columns = [...corrected].map(([number, field]) => ({ column: String(number), field }));
    const { errors, warnings, report } = (await ask(PREVIEW, { file, options })).squadPreview;
    const isSameFile = read(fields).file === file;
    if (report?.layout && isSameFile && !columns.firstChild)
      fill(columns, columnChoices(report.layout.columns, corrected));
    const confirm = () => result.ariaBusy || commit({ file, options });
    return [
      report?.counts.bad && errors.length
        ? notice(
            "bad",
            t("Nothing is imported while a row is bad. Correct the file, or skip bad rows."),
          )
        : errors.map((each) => notice("bad", sentence(labelled(each)))),
      warningsOf(warnings.map(labelled)),
      report &&
        (!errors.length || report.rows.length + report.badRows.length > 0) &&
        reportCard(report, errors.length ? null : confirm),
    ];
  });
  return h(
    "div.stack",
    heading(
      t("Upload a squad"),
      t("Nothing changes until you have seen the preview and confirmed it."),
    ),
    fields,
    result,
  );
}

/** The API names an option as a program gives it, and this page by its label. @param {Api.UserError} problem */
function labelled(problem) {
  /** @type {Record<string, string>} */
  const labels = {
    columns: t("How the columns were read"),
    dateOrder: t("Dates"),
    decimalMark: t("Decimal mark"),
    lookalikes: t("Similar names"),
    contractEndMonth: t("Month for a year alone"),
    currency: t("Currency"),
    sheet: t("Sheet"),
    headerLine: t("Header row"),
    encoding: t("Encoding"),
    separator: t("Separator"),
    skipBadRows: t("Skip bad rows"),
  };
  const message = problem.message.replace(/`(\w+)`/g, (written, name) =>
    Object.hasOwn(labels, name) ? `“${labels[name]}”` : written,
  );
  return { ...problem, message };
}

/** A value as the other screens show it. @param {Api.SquadField} field @param {string} value */
function spoken(field, value) {
  switch (field) {
    case "BORN_ON":
    case "CONTRACT_STARTS_ON":
    case "CONTRACT_ENDS_ON":
      return day(value);
    case "MARKET_VALUE":
    case "YEARLY_SALARY":
    case "RELEASE_CLAUSE": {
      const [currency, amount] = value.split(" ");
      return money({ currency, amount });
    }
    case "NATIONALITIES":
      return listed(value.split(", ").map(country));
    case "POSITION":
      return word("Position", value);
    case "FOOT":
      return word("Foot", value);
    case "FITNESS":
      return word("Fitness", value);
    case "PROFILE_TYPE":
      return word("ProfileType", value);
    default:
      return own(value);
  }
}

/** @param {Api.SquadColumn[]} columns @param {Map<number, string>} corrected */
function columnChoices(columns, corrected) {
  const fields = columns.map(({ number, header, field, readAs }) =>
    select("", header || String(number), choices("SquadField"), {
      value: field,
      hint: readAs ?? undefined,
      oninput: ({ target }) => corrected.set(number, target.value),
    }),
  );
  return h("fieldset", h("legend", t("How the columns were read")), h("div.fields", fields));
}

/** @param {Record<string, unknown>} given */
function commit(given) {
  askFirst(
    { title: t("Import"), says: t("Your squad changes as the preview shows. Nobody is removed.") },
    async () => {
      await change(IMPORT, given);
      toast(t("The squad is imported."));
      go("/squad");
    },
  );
}

/** @param {Api.SquadReport} report @param {(() => unknown) | null} confirm */
function reportCard({ counts, rows, badRows }, confirm) {
  const tally = Object.entries(counts).map(([name, count]) =>
    h("div", h("dt", word("SquadCount", name)), h("dd.figure", count)),
  );
  /** @param {Api.SquadChange} change */
  const changed = ({ field, before, after }) =>
    h(
      "li",
      h("span.muted", word("SquadField", field), ": "),
      before && [h("del", spoken(field, before)), " "],
      spoken(field, after),
    );
  return card(
    t("Preview"),
    confirm && button(t("Import"), confirm, "primary"),
    h("dl.facts.tally", tally),
    badRows.length > 0 &&
      table(badRows, [
        [t("Bad row"), (row) => chip(t("Row {line}", { line: row.line }), "bad")],
        [t("Column"), (row) => own(row.column)],
        [t("Reason"), (row) => own(row.cause)],
      ]),
    rows.length > 0 &&
      table(rows, [
        [
          t("Player"),
          (row) =>
            h(
              "div",
              h("p.strong", own(row.name)),
              h("p.muted", t("Row {line}", { line: row.line })),
            ),
        ],
        [
          t("Action"),
          (row) => chip(word("SquadAction", row.action), row.action === "ADD" ? "good" : "info"),
        ],
        [
          t("Changes"),
          (row) => h("div", h("ul.inline", row.changes.map(changed)), h("p.muted", own(row.note))),
        ],
      ]),
  );
}
