/** A run's name, status and totals, and the buttons that stop and resume it. */
/** @import { RunInFull } from "../types.js" */
import { api } from "../lib/api.js";
import { fill, h, link } from "../lib/dom.js";
import { counted, exact } from "../lib/format.js";
import { isLive, progressBar, statusPill } from "../lib/status.js";

/**
 * @param {() => void} showKeys
 * @param {(request: Promise<RunInFull>) => Promise<void>} act takes in the run that comes back
 */
export function runHeader(showKeys, act) {
  const title = h("div.title");
  const action = h("button.action");
  const query = link("#/sql", "button", "Query");
  const keys = h(
    "button.square.shortcuts",
    { onclick: showKeys, title: "Keyboard shortcuts" },
    "?",
  );
  const element = h("header.run-header", {}, title, h("div.row", {}, action, query, keys));
  let isStopping = false;

  /** @param {RunInFull} run */
  async function stop(run) {
    const answer = await api.stop(run.id);
    isStopping = true;
    return answer;
  }

  /** @param {RunInFull} run */
  function show(run) {
    const { games, rejections, pickups } = run.totals;
    const facts = [run.scenario, `seed ${run.seed}`, counted(games, "game")];
    facts.push(counted(rejections, "rejection"), ...(pickups ? [counted(pickups, "pickup")] : []));
    fill(
      title,
      h("h1.clip", {}, run.name),
      statusPill(run),
      h("span.facts.clip", {}, facts.join(" · ")),
      isLive(run) && progressBar(run),
    );
    query.href = `#/sql?run=${run.id}`;
    isStopping &&= isLive(run);
    const until = run.status === "finished" ? 2 * run.until : undefined;
    const resume = until ? `Extend to ${exact(until)}` : "Resume run";
    action.textContent = isStopping ? "Stopping…" : isLive(run) ? "Stop run" : resume;
    action.disabled = isStopping;
    action.onclick = async () => {
      action.disabled = true;
      await act(isLive(run) ? stop(run) : api.resume(run.id, until));
      action.disabled = isStopping;
    };
  }

  return { element, show };
}
