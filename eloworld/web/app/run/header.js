/** A run's name, status and totals, and the buttons that stop and resume it. */
/** @import { RunInFull } from "../types.js" */
import { api } from "../lib/api.js";
import { fill, h, link, setClipped, setText, tabs } from "../lib/dom.js";
import { counted, exact } from "../lib/format.js";
import {
  changedKeys,
  isImport,
  isLive,
  parentOf,
  progressBar,
  provenance,
  statusPill,
  waitsElsewhere,
} from "../lib/status.js";

/**
 * @param {string} tab
 * @param {(request: Promise<RunInFull>) => Promise<void>} act takes in the run that comes back
 * @param {HTMLElement[]} tools
 */
export function runHeader(tab, act, tools) {
  const title = h("div.title");
  const [name, facts, changed] = [h("h1.clip"), h("span.facts.clip"), h("span.clip")];
  const parent = link("", "");
  const sweep = link("", "");
  const lineage = h("p.lineage.facts", {}, sweep, parent, changed);
  const views = h("div");
  const action = h("button.action");
  const adopt = h("button", { title: "Give it to this service's workers" }, "Run it here");
  const query = link("#/sql", "button", "Query");
  const element = h(
    "header.run-header",
    {},
    h("div.grow", {}, title, lineage),
    h("div.row", {}, views, adopt, ...tools, action, query),
  );
  let isStopping = false;

  /** @param {RunInFull} run */
  async function stop(run) {
    const answer = await api.stop(run.id);
    isStopping = true;
    return answer;
  }

  /** @param {RunInFull} run */
  function show(run) {
    const { games, rejections, pickups, abandoned, skipped } = run.totals;
    const totals = [
      counted(games, "game"),
      run.has_map && counted(rejections, "rejection"),
      pickups && counted(pickups, "pickup"),
      abandoned && counted(abandoned, "abandoned wait"),
      skipped && counted(skipped, "skipped game"),
    ];
    setClipped(name, run.name);
    setClipped(facts, [...provenance(run), ...totals].filter(Boolean).join(" · "));
    fill(title, name, statusPill(run), facts, isLive(run) && progressBar(run));
    parent.hidden = run.forked_at === null;
    if (run.forked_at !== null) {
      setClipped(parent, `Forked from ${parentOf(run)} at time ${exact(run.forked_at)}`);
      if (run.parent_id === null) parent.removeAttribute("href");
      else parent.href = `#/runs/${run.parent_id}?t=${run.forked_at}`;
    }
    setClipped(changed, changedKeys(run).join(" · "));
    sweep.hidden = run.sweep_id === null;
    if (!sweep.hidden) setText(sweep, "Open its sweep");
    sweep.href = `#/sweeps/${run.sweep_id}`;
    if (!views.firstChild) fill(views, tabs(`#/runs/${run.id}`, tabsOf(run), tab));
    lineage.hidden = sweep.hidden && parent.hidden && !changed.title;
    action.hidden = isImport(run);
    adopt.hidden = !waitsElsewhere(run);
    adopt.onclick = () => act(api.resume(run.id));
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

/** @param {RunInFull} run @returns {[string, string][]} */
function tabsOf(run) {
  /** @type {[string, string][]} */
  const ofRealGames = [
    ["leaderboard", "Leaderboard"],
    ["tune", "Tune"],
  ];
  return [
    ["whatif", "What if?"],
    ["", "Replay"],
    ...(isImport(run) ? ofRealGames : []),
    ["metrics", "Metrics"],
    ["diff", run.parent_id === null ? "Compare" : "Who gained"],
  ];
}
