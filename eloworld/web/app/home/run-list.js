/** The runs in the database, kept up to date. @import { Run } from "../types.js" */
import { api } from "../lib/api.js";
import { h, link } from "../lib/dom.js";
import { counted, exact } from "../lib/format.js";
import { liveList, nothingYet } from "../lib/live-list.js";
import { changedKeys, parentOf, progressBar, provenance, statusPill } from "../lib/status.js";

const FILTERS = ["all", "live", "finished", "stopped", "interrupted", "failed"];
const ADVICE =
  "Start one here: classic takes about a second. Runs from the command line show up too.";

/** @param {URLSearchParams} query @param {AbortSignal} signal @param {number} [sweep] only its runs */
export async function runList(query, signal, sweep) {
  const search = h("input.grow", {
    type: "search",
    maxLength: 200,
    value: query.get("search") ?? "",
    placeholder: "Find a run",
    ariaLabel: "Find a run",
    oninput: () => list.restart(),
  });
  const filter = h(
    "select",
    { ariaLabel: "Status", onchange: () => list.restart() },
    ...FILTERS.map((name) => h("option", { selected: name === query.get("status") }, name)),
  );
  const setting = sweep ? query.getAll("setting") : [];
  const list = await liveList(query, signal, {
    section: "#/runs",
    load(paging) {
      const status = { all: {}, live: { live: true } }[filter.value] ?? { status: filter.value };
      return api.runs({ ...paging, ...status, search: search.value.trim(), sweep, setting });
    },
    describe,
    tooltip: (run) => [run.name, ...changedKeys(run)].join("\n"),
    empty: (isFirstPage) =>
      isFirstPage && !sweep && !search.value && filter.value === "all"
        ? nothingYet("No runs yet", ADVICE)
        : h("p.state", {}, "No run matches."),
    filters: () => ({
      setting,
      search: search.value || undefined,
      status: filter.value === "all" ? undefined : filter.value,
    }),
  });
  return h(
    "section.card.stack",
    {},
    h("h2", {}, setting.length ? `Runs with ${setting.join(", ")}` : "Runs"),
    setting.length > 0 && link(`#/sweeps/${sweep}/runs`, "", "Show all its runs"),
    h("div.row", {}, search, filter),
    ...list.parts,
  );
}

/** @param {Run} run */
function describe(run) {
  const { joined, retired, games } = run.totals;
  const facts = run.time
    ? [counted(joined - retired, "agent"), counted(games, "game")]
    : [`until ${exact(run.until)}`];
  const apart = changedKeys(run);
  if (run.forked_at !== null) apart.unshift(`fork of ${parentOf(run)}`);
  return [
    h("strong.clip", {}, run.name),
    statusPill(run),
    h("span.facts.clip", {}, [...provenance(run), ...facts].join(" · ")),
    ...(apart.length ? [h("span.facts.clip", {}, apart.join(" · "))] : []),
    ...(run.status === "running" ? [progressBar(run)] : []),
  ];
}
