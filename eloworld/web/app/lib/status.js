/** A run's status, shown alike on every page. @import { Run } from "../types.js" */
import { h } from "./dom.js";

/** Of a run or a sweep. @param {{ status: string }} subject */
export function isLive({ status }) {
  return status === "running" || status === "queued";
}

/** @param {Pick<Run, "status" | "time" | "until">} run */
export function statusPill(run) {
  const percent = Math.floor((100 * run.time) / run.until);
  const isPartway = run.status !== "finished" && run.time > 0;
  return h(`span.pill.${run.status}`, {}, run.status, isPartway && ` · ${percent}%`);
}

/** @param {Pick<Run, "time" | "until">} run */
export function progressBar(run) {
  return h("progress", { max: run.until || 1, value: run.time, ariaLabel: "Progress" });
}

/** @param {Run} run */
export function isImport(run) {
  return run.origin === "import";
}

/** Whether it waits for a sweep's command, which may have ended, and not for this service. @param {Run} run */
export function waitsElsewhere(run) {
  return run.status === "queued" && run.origin !== "serve";
}

/** Where it came from. @param {Run} run */
export function provenance(run) {
  if (isImport(run)) return ["imported"];
  if (run.sweep_id === null) return [run.scenario, `seed ${run.seed}`];
  // The futures of a fork all have the seed of their past.
  const seed = run.forked_at === null ? "seed" : "future";
  return [run.scenario, `sweep ${run.sweep_id}`, `${seed} ${run.sweep_seed}`];
}

/** Of a fork, or of futures. @param {{ parent_id: number | null }} subject */
export function parentOf({ parent_id }) {
  return parent_id === null ? "a deleted run" : `run ${parent_id}`;
}

/** The keys that it began with, and then its changes in words. @param {Run} run */
export function changedKeys({ changed, changes }) {
  const told = Object.keys(changes).map((name) => `changes.${name}`);
  const keys = Object.entries(changed).filter(([key]) => !told.includes(key));
  return [...keys.map(([key, value]) => `${key} = ${value}`), ...Object.values(changes).flat()];
}
