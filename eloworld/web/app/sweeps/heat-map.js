/** A sweep of two keys as grids of means. A cell opens its runs. @import { SweepComparison, SweepState } from "../types.js" */
import { h } from "../lib/dom.js";
import { figure } from "../lib/format.js";
import { runsOf } from "./facts.js";

const KEY =
  "Brighter is higher, within this grid. * differs from its baseline, which is outlined. A cell opens its runs.";

/** @param {SweepState} sweep @param {SweepComparison} result */
export function heatMaps(sweep, { settings, measures }) {
  const [down, across, ...others] = Object.entries(sweep.varied);
  if (!down || !across || others.length || down[1].length < 2 || across[1].length < 2) return [];
  const [[rowKey, rows], [columnKey, columns]] = [down, across];
  const skipped = settings.filter((each) => each.is_unchanged).length;
  if (settings.length - skipped !== rows.length * columns.length) return []; // listed points
  return measures.map(({ who, cells }) => {
    const means = cells.slice(skipped).flatMap(({ value }) => value.mean ?? []);
    const [least, most] = [Math.min(...means), Math.max(...means)];

    /** The settings are in the order of the grid. @param {number} place */
    function square(place) {
      const [setting, cell] = [settings[skipped + place], cells[skipped + place]];
      if (!setting || !cell) return null;
      const { value, difference, differs } = cell;
      const more = difference.text && `, difference ${difference.text}`;
      const title = `${setting.label}: ${value.text || "no value"}${more}`;
      const href = runsOf(sweep, setting.values);
      const anchor = h("a", { href, title }, figure(value.mean), differs && " *");
      const heat = value.mean === null ? null : (value.mean - least) / (most - least || Infinity);
      if (heat !== null) anchor.style.setProperty("--heat", String(heat));
      anchor.classList.toggle("hot", (heat ?? 0) > 0.55);
      anchor.classList.toggle("baseline", setting.is_baseline);
      return h("td", {}, anchor);
    }

    const heads = columns.map((label) => h("th", { scope: "col" }, label));
    const lines = rows.map((label, row) =>
      h(
        "tr",
        {},
        h("th", { scope: "row" }, label),
        ...columns.map((_, column) => square(row * columns.length + column)),
      ),
    );
    const grid = h(
      "table.heat-map",
      {},
      h(
        "thead",
        {},
        h("tr", {}, h("td"), h("th.code", { colSpan: columns.length }, columnKey)),
        h("tr", {}, h("th.code", {}, rowKey), ...heads),
      ),
      h("tbody", {}, ...lines),
    );
    return h(
      "figure.card.plot",
      {},
      h("figcaption", {}, h("h3", {}, `Mean of ${who}`)),
      h("div.wide", {}, grid),
      h("p.facts", {}, KEY),
    );
  });
}
