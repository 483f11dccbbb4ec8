/** A run's status, shown alike on every page. @import { Run } from "../types.js" */
import { h } from "./dom.js";

/** @param {Run} run */
export function isLive(run) {
  return run.status === "running" || run.status === "queued";
}

/** @param {Run} run */
export function statusPill(run) {
  const percent = Math.floor((100 * run.time) / run.until);
  const isPartway = run.status !== "finished" && run.time > 0;
  return h(`span.pill.${run.status}`, {}, run.status, isPartway && ` · ${percent}%`);
}

/** @param {Run} run */
export function progressBar(run) {
  return h("progress", { max: run.until, value: run.time, ariaLabel: "Progress" });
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
  const sweep = run.sweep_id === null ? [] : [`sweep ${run.sweep_id}`];
  return [run.scenario, ...sweep, `seed ${run.seed}`];
}

/** @param {Run} run */
export function changedKeys(run) {
  return Object.entries(run.changed).map(([key, value]) => `${key} = ${value}`);
}
