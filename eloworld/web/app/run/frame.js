/**
 * What all of a run's tabs share: its header, its errors, and asking how far it has got.
 * @import { RunInFull } from "../types.js"
 */
import { api } from "../lib/api.js";
import { deleteButton } from "../lib/deleting.js";
import { alertBox, link } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { poll } from "../lib/pacing.js";
import { isImport, isLive } from "../lib/status.js";
import { runHeader } from "./header.js";

/**
 * @param {RunInFull} run @param {string} tab @param {AbortSignal} signal
 * @param {(latest: RunInFull, isNews: boolean) => void} onUpdate `isNews`: the log has grown, or
 * the service is back
 * @param {HTMLElement[]} tools
 */
export function runFrame(run, tab, signal, onUpdate, ...tools) {
  const [problem, failure] = [alertBox(), alertBox()];
  const addGames = link(`#/import?into=${run.id}`, "button", "Add games");
  const loss = () => `The run ${known.name} and its ${counted(known.totals.games, "game")}`;
  const deleting = deleteButton("runs", run.id, loss, signal);
  const header = runHeader(
    tab,
    (request) => request.then((answer) => problem.show(take(answer)), problem.show),
    [...tools, ...(isImport(run) ? [addGames] : []), deleting],
  );
  let known = run;
  let isCutOff = false;

  /** @param {RunInFull} latest */
  function show(latest) {
    known = latest;
    header.show(latest);
    failure.show(latest.error && `The run failed: ${latest.error}`);
  }

  /** @param {RunInFull} latest */
  function take(latest) {
    const isNews = isCutOff || latest.time !== known.time;
    show(latest);
    onUpdate(latest, isNews);
  }

  async function ask() {
    try {
      take(await api.run(run.id));
      if (isCutOff) problem.show();
      isCutOff = false;
    } catch (error) {
      problem.show(error);
      isCutOff = true;
    }
    return pauseFor(known);
  }

  poll(ask, pauseFor(run), signal);
  show(run);
  document.title = `${run.name} · Eloworld`;
  return { parts: [header.element, problem.element, failure.element], fail: problem.show, take };
}

/** Milliseconds until the run is worth asking about again. @param {RunInFull} run */
function pauseFor(run) {
  if (!isLive(run)) return 1500;
  return run.time === 0 ? 250 : 1000;
}
