/** A sweep, told alike on every page. @import { SweepState } from "../types.js" */
import { searchOf } from "../lib/api.js";
import { counted, exact, whole } from "../lib/format.js";

/** As that of a run, with runs for time. @param {SweepState} sweep */
export function progressOf({ status, counts, runs }) {
  return { status, time: counts.finished ?? 0, until: runs };
}

/** @param {SweepState} sweep */
export function factsOf({ scenario, forked_at, runs, counts }) {
  const source = forked_at === null ? scenario : `futures of ${scenario} from ${exact(forked_at)}`;
  const states = Object.entries(counts).filter(([, count]) => count < runs);
  const tally = states.map(([status, count]) => `${whole(count)} ${status}`).join(", ");
  return `${source} · ${counted(runs, "run")}${tally && `: ${tally}`}`;
}

/** @param {SweepState} sweep */
export function keysOf({ varied, forked_at, changes }) {
  const keys = Object.entries(varied)
    .filter(([key]) => forked_at === null || key !== "future")
    .map(([key, values]) => `${key} = ${values.join(", ")}`);
  return [...keys, ...changes].join(" · ") || "only the seed varies";
}

/** The address of a setting's runs. @param {SweepState} sweep @param {Record<string, string>} values */
export function runsOf({ id }, values) {
  const setting = Object.entries(values).map(([key, value]) => `${key}=${value}`);
  return `#/sweeps/${id}/runs${searchOf({ setting })}`;
}
