/**
 * A run's metrics over time, a family at a time.
 * @import { RunInFull, RunMetrics, TimelineMark, Visit } from "../types.js"
 * @import { Across } from "../lib/plot.js"
 */
import { goTo, keepInAddress, leaveTab, tabAddress } from "../lib/address.js";
import { api } from "../lib/api.js";
import { fill, h, segments } from "../lib/dom.js";
import { capitalised, figure } from "../lib/format.js";
import { tick } from "../lib/forms.js";
import { Palette } from "../lib/palette.js";
import { linePlot } from "../lib/plot.js";
import { isImport, isLive } from "../lib/status.js";
import { calendarOf } from "../run/calendar.js";
import { runFrame } from "../run/frame.js";
import {
  answer,
  downloadButton,
  EVERYBODY,
  labelOf,
  lookOf,
  meaningOf,
  notices,
} from "./answer.js";

/** @param {string} reference a run's id or name @param {Visit} visit */
export async function metricsPage(reference, { query, signal }) {
  let run = await api.run(reference);
  let family = query.get("family") ?? "";
  /** The time that the run had reached when it was last measured. */
  let measured = 0;
  const families = h("div.families");
  const byGrade = tick("By grade", query.has("by_grade"), measure);
  const again = h("button", { onclick: measure, hidden: true }, "Measure again");
  const asked = () => ({ by_grade: byGrade.box.checked || undefined });
  const plots = answer(
    signal,
    () => Promise.all([api.metrics(run.id, asked(), signal), api.marks(run.id)]),
    ([metrics, marks], shown) => draw(metrics, marks.items, shown),
  );
  const remember = () => keepInAddress({ family: family || undefined, ...asked() });

  function measure() {
    remember();
    measured = run.time;
    again.hidden = true;
    if (measured) plots.refresh();
    else plots.say("This run has recorded nothing yet.");
  }

  /** @param {RunMetrics} result @param {TimelineMark[]} marks @param {AbortSignal} shown */
  function draw({ times, metrics, caveats }, marks, shown) {
    const names = [...new Set(metrics.map(({ metric }) => metric.family))];
    const current = names.includes(family) ? family : (names[0] ?? "");
    const chooser = segments(
      "Family of metrics",
      names.map((name) => [name, capitalised(name)]),
      (name) => {
        family = name;
        remember();
        plots.redraw();
      },
    );
    chooser.show(current);
    const hadFocus = families.contains(document.activeElement);
    fill(families, chooser.element);
    if (hadFocus) [...families.querySelectorAll("button")][names.indexOf(current)]?.focus();
    const changes = marks.filter(({ kind }) => kind === "change").map(({ time }) => time);
    const across = timeAcross(run, times, changes, signal);
    const grades = new Map(new Palette(run).grades.map((each) => [`grade ${each.name}`, each]));
    const figures = metrics
      .filter(({ metric }) => metric.family === current)
      .map(({ metric, courses }) => {
        const wanted = courses.filter(({ who }) => grades.has(who) === byGrade.box.checked);
        const drawn = new Set([...courses.filter(({ who }) => who === EVERYBODY), ...wanted]);
        const lines = [...(drawn.size ? drawn : courses)].map(({ who, values }) => ({
          ...lookOf(who, run.cohorts, drawn.size < 2),
          ...(grades.has(who) && { colour: grades.get(who)?.colour ?? "" }),
          points: values.map((mean) => ({ mean, text: figure(mean) })),
        }));
        const plot = linePlot(labelOf(metric), across, lines, shown);
        plot.firstChild?.appendChild(h("code.faint", {}, metric.name));
        plot.append(h("p.facts", {}, meaningOf(metric)));
        return plot;
      });
    const advice = [
      "Counts and shares of events cover the run from its start. Click a plot to replay that time.",
      changes.length && "Dotted lines mark changes of the rules.",
      !isImport(run) && "One run has no interval: for that, start a sweep.",
    ];
    return [
      ...notices(caveats),
      h("div.plots", {}, ...figures),
      h("p.faint", {}, advice.filter(Boolean).join(" ")),
    ];
  }

  const frame = runFrame(run, "metrics", signal, (latest) => {
    run = latest;
    again.hidden = run.time === measured;
    if (!again.hidden && (!measured || !isLive(run))) measure();
  });
  const [data, report] = [`runs/${run.id}/measurements`, `runs/${run.id}/report`];
  const tools = h(
    "div.row.toolbar",
    {},
    families,
    byGrade.element,
    h("span.grow"),
    again,
    downloadButton("Download CSV", data, () => ({ ...asked(), format: "csv" }), signal, frame.fail),
    downloadButton("Download report", report, () => ({}), signal, frame.fail),
  );
  measure();
  return h("div.lab", {}, ...frame.parts, h("div.page", {}, tools, plots.element));
}

/** @param {RunInFull} run @param {number[]} times @param {number[]} changes @param {AbortSignal} signal @returns {Across} */
function timeAcross(run, times, changes, signal) {
  const calendar = calendarOf(run);
  return {
    places: times,
    describe: (index) => calendar.when(times[index] ?? 0),
    label: (marks) => calendar.axis(marks),
    splits: calendar.splits && ((most) => calendar.splits?.(run.time, most) ?? []),
    changes,
    open(time) {
      leaveTab(`#/runs/${run.id}/metrics`);
      goTo(tabAddress(`#/runs/${run.id}`, { t: calendar.toAddress(time) }), signal);
    },
  };
}
