// A squad's file is previewed, and the button imports exactly what was previewed.

import { ask, change, gql } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { go } from "../core/router.js";
import { t } from "../core/words.js";
import { askFirst } from "../parts/dialog.js";
import { input } from "../parts/fields.js";
import { isComplete, read } from "../parts/form.js";
import { heading, notice } from "../parts/layout.js";
import { preview } from "../parts/live.js";
import { toast } from "../parts/problems.js";
import { columnChoices, optionFields, remark } from "./options.js";
import { reportCard } from "./report.js";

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
  const columns = h("div");
  /** @type {Map<number, string>} */
  const corrected = new Map();
  // Another file, or another way to read it, has other columns.
  const oninput = () => {
    corrected.clear();
    columns.replaceChildren();
  };
  const chooser = input("file", t("CSV or Excel file"), {
    type: "file",
    accept: ".csv,.tsv,.txt,.xlsx",
    oninput,
    hint: t("Keep your own headers, dates and currencies."),
  });
  const settings = h(
    "details.settings",
    { "data-scope": "options" },
    h("summary.strong", t("How the file is read")),
    optionFields(oninput),
  );
  const fields = h("div.card", h("div.drop", chooser), columns, settings);
  const result = preview(fields, async () => {
    const { file, options } = read(fields);
    if (!file || !isComplete(fields)) return null;
    options.columns = [...corrected].map(([number, field]) => ({ column: String(number), field }));
    const { errors, warnings, report } = (await ask(PREVIEW, { file, options })).squadPreview;
    // Bad rows, too, are settled by an option.
    settings.open ||= [...errors, ...warnings].some(
      ({ field }) => field?.[1] && field[1] !== "columns",
    );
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
        : errors.map((each) => remark("bad", each)),
      warnings.map((each) => remark("warn", each)),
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
