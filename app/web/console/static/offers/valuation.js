// What terms are worth, as the API has valued them.

import { gql } from "../core/api.js";
import { h } from "../core/dom.js";
import { day } from "../core/format.js";
import { isZero, lengths, money, shortAmount } from "../core/money.js";
import { t, word } from "../core/words.js";
import { chip, facts, table } from "../parts/layout.js";

gql`fragment Worth on Valuation {
  guaranteed { ...Sum } contingent { ...Sum } inKind { ...Sum } maximum { ...Sum }
  schedule { dueOn amount { ...Sum } }
  seasons { season amount { ...Sum } }
}`;
gql`fragment Judged on CriterionResult { criterion verdict }`;

const MOST_BARS = 6;
const MOST_ROWS = 120;

/** @param {Api.Valuation} valuation */
export function worth({ guaranteed, contingent, inKind, maximum }) {
  const [sure, perhaps, swapped] = lengths([guaranteed, contingent, inKind, maximum]);
  const isAllSure = isZero(contingent) && isZero(inKind);
  return h(
    "div",
    h("p.muted", t("Guaranteed")),
    h("p.figure", money(guaranteed)),
    !isAllSure && [
      h(
        "div.meter",
        h("span", { "--length": sure }),
        h("span.perhaps", { "--length": perhaps }),
        h("span.swapped", { "--length": swapped }),
      ),
      facts([
        [t("Contingent"), !isZero(contingent) && money(contingent)],
        [t("In kind"), !isZero(inKind) && money(inKind)],
        [t("At most"), money(maximum)],
      ]),
    ],
  );
}

/** A bar for each payment, or for each season if they are many. @param {Api.Valuation} valuation */
export function scheduleChart({ schedule, seasons }) {
  if (!schedule.length) return null;
  const isShort = schedule.length <= MOST_BARS;
  const due = (/** @type {Api.ScheduledPayment} */ { dueOn }) =>
    dueOn ? day(dueOn) : t("Undated");
  const bars = isShort
    ? schedule.map((each) => ({ label: due(each), sum: each.amount }))
    : seasons.map((each) => ({ label: each.season ?? t("Undated"), sum: each.amount }));
  const heights = lengths(bars.map(({ sum }) => sum));
  const columns = bars.map(({ label, sum }, index) =>
    h(
      "li",
      h(
        "div.column",
        h("span.strong", shortAmount(sum)),
        h("span.bar", { "--length": heights[index] }),
      ),
      h("span.muted", label),
    ),
  );
  return h(
    "figure.schedule",
    h(
      "figcaption",
      isShort ? t("Payment schedule") : t("Payments by season"),
      h("span.muted", " · ", schedule[0].amount.currency),
    ),
    h("ol.chart", { tabindex: 0, "aria-label": t("Payment schedule") }, columns),
    h(
      "details",
      h("summary", t("Exact sums")),
      table(schedule.slice(0, MOST_ROWS), [
        [t("Due"), due, "date"],
        [t("Amount"), (each) => money(each.amount), "number"],
      ]),
      schedule.length > MOST_ROWS &&
        h("p.muted", t("Not shown: {count}", { count: schedule.length - MOST_ROWS })),
    ),
  );
}

/** @param {Api.CriterionResult[]} results */
export function verdicts(results) {
  const tones = /** @type {const} */ ({ MET: "good", MISSED: "bad", UNKNOWN: "warn" });
  const chips = results.map(({ criterion, verdict }) =>
    chip(`${word("Criterion", criterion)}: ${word("Verdict", verdict)}`, tones[verdict]),
  );
  return chips.length > 0 && h("div.actions", chips);
}
