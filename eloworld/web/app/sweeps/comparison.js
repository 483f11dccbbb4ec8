/**
 * One metric of a sweep, setting by setting: the choice of it, its table and its figures.
 * @import { MetricInBrief, SweepComparison, SweepState } from "../types.js"
 */
import { answer, downloadButton, labelOf, meaningOf, notices } from "../lab/answer.js";
import { gainBars } from "../lab/gain-bars.js";
import { keepInAddress } from "../lib/address.js";
import { api } from "../lib/api.js";
import { fill, h, link, table } from "../lib/dom.js";
import { capitalised } from "../lib/format.js";
import { menu, tick } from "../lib/forms.js";
import { isLive } from "../lib/status.js";
import { curves, overTime } from "./curves.js";
import { runsOf } from "./facts.js";
import { heatMaps } from "./heat-map.js";

// While a sweep goes on, comparing it may take this share of the time.
const SHARE_OF_TIME = 0.2;
const LEAST_PAUSE_MS = 3000;

/**
 * @param {SweepState} sweep @param {URLSearchParams} query @param {AbortSignal} signal
 * @param {(error?: unknown) => void} fail
 */
export function comparison(sweep, query, signal, fail) {
  const isFutures = sweep.forked_at !== null;
  const first = query.get("metric") ?? "mean_rating";
  const metric = menu("metric", first, [first]);
  const bases = Object.entries(sweep.varied).flatMap(([key, values]) =>
    values.map((value) => `${key}=${value}`),
  );
  const baseline = menu("baseline", query.get("baseline") ?? "", [
    ["", isFutures ? "the unchanged future" : "the first setting"],
    ...bases,
  ]);
  metric.onchange = baseline.onchange = choose;
  const byGrade = tick("By grade", query.has("by_grade"), choose);
  const courses = tick("Over time", query.has("over_time"), choose);
  const subject = () => ({ metric: metric.value, baseline: baseline.value || undefined });
  const asked = () => ({
    ...subject(),
    by_grade: byGrade.box.checked || undefined,
    over_time: courses.box.checked || undefined,
  });
  /** What the sweep's runs were at the last comparison, and when the next may be made. */
  let last = { counts: "", due: 0 };
  const shown = answer(
    signal,
    () => api.comparison(sweep.id, asked(), signal),
    (result, lasting) => {
      offer(metric, result.usual_metrics);
      return draw(sweep, result, lasting);
    },
  );

  function choose() {
    keepInAddress(asked());
    if (last.counts) shown.refresh();
  }

  /** @param {SweepState} latest */
  async function update(latest) {
    const { counts, status } = latest;
    if (!counts.finished) return shown.say("The comparison appears when a run has finished.");
    const [began, now] = [performance.now(), `${counts.finished} ${isLive(latest) || status}`];
    if (now === last.counts || (isLive(latest) && began < last.due)) return;
    last = { counts: now, due: Infinity };
    await shown.refresh();
    last.due = began + Math.max((performance.now() - began) / SHARE_OF_TIME, LEAST_PAUSE_MS);
  }

  const [data, report] = [`sweeps/${sweep.id}/comparison`, `sweeps/${sweep.id}/report`];
  const tools = h(
    "div.row.toolbar",
    {},
    h("label.row", {}, "Metric", metric),
    bases.length > 1 && h("label.row", {}, "Against", baseline),
    byGrade.element,
    courses.element,
    h("span.grow"),
    downloadButton("Download CSV", data, () => ({ ...asked(), format: "csv" }), signal, fail),
    downloadButton("Download report", report, subject, signal, fail),
  );
  return { parts: [tools, shown.element], update };
}

/** Only once, so that an open menu stays open. @param {HTMLSelectElement} select @param {MetricInBrief[]} metrics */
function offer(select, metrics) {
  if (select.querySelector("optgroup")) return;
  const { value } = select;
  const groups = [...new Set(metrics.map(({ family }) => family))].map((name) =>
    h(
      "optgroup",
      { label: capitalised(name) },
      ...metrics
        .filter(({ family }) => family === name)
        .map((each) => h("option", { value: each.name }, each.title)),
    ),
  );
  const isUsual = metrics.some(({ name }) => name === value);
  fill(select, !isUsual && h("option", {}, value), ...groups);
  select.value = value;
}

/** @param {SweepState} sweep @param {SweepComparison} result @param {AbortSignal} shown */
function draw(sweep, result, shown) {
  const metric = result.measures[0]?.metric;
  if (!metric) return [h("p.state", {}, "This metric is undefined in all of these runs.")];
  const figures = [
    ...heatMaps(sweep, result),
    ...curves(sweep, result, shown),
    ...overTime(result, shown),
  ];
  return [
    h(
      "header",
      {},
      h("h2.headline", {}, labelOf(metric), " ", h("code.faint", {}, metric.name)),
      h("p", {}, meaningOf(metric)),
      h("p.faint", {}, `Measured ${result.span}. ${result.explanation}`),
    ),
    ...notices(result.caveats),
    h("section.card", {}, h("div.wide.tall.compared", {}, numbers(sweep, result))),
    h("div.plots", {}, ...figures),
  ];
}

/** @param {SweepState} sweep @param {SweepComparison} result */
function numbers(sweep, { settings, measures }) {
  const bars = gainBars(measures.flatMap(({ cells }) => cells.map((cell) => cell.difference)));
  const rows = measures.flatMap(({ who, cells }, group) =>
    cells.map(({ value, difference, differs }, index) => {
      const { label = "", values = {}, is_baseline = false } = settings[index] ?? {};
      const isPartlyPaired = difference.n > 0 && difference.n < value.n;
      return [
        index === 0 && h("strong", {}, who),
        link(
          runsOf(sweep, values),
          "",
          (values.future === "changed" && sweep.changes.join(", ")) || label,
        ),
        `${value.n}${isPartlyPaired ? ` (${difference.n} paired)` : ""}`,
        unbroken(value.text) || "–",
        difference.text
          ? h(differs ? "strong" : "span", {}, unbroken(difference.text), differs && "\u00a0*")
          : h("span.faint", {}, is_baseline ? "baseline" : "–"),
        bars[group * cells.length + index],
      ];
    }),
  );
  const keys = Object.keys(sweep.varied).join(", ") || "Setting";
  const columns = ["Who", keys, "Seeds", "Mean", "Difference", ""];
  const width = settings.length > 1 ? columns.length : 4;
  const cut = rows.map((row) => row.slice(0, width));
  return table(columns.slice(0, width), cut, (column) => column >= 2);
}

/** So that a narrow cell breaks before the ±. @param {string} text */
function unbroken(text) {
  return text.replace("± ", "±\u00a0");
}
