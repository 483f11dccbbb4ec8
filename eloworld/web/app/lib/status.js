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
