/** The runs in the database, kept up to date. @import { Run } from "../types.js" */
import { api } from "../lib/api.js";
import { alertBox, fill, h, link } from "../lib/dom.js";
import { counted, exact } from "../lib/format.js";
import { oneAtATime, poll } from "../lib/pacing.js";
import { changedKeys, isLive, progressBar, provenance, statusPill } from "../lib/status.js";

const PAGE = 20;
const FILTERS = ["all", "live", "finished", "stopped", "interrupted", "failed"];

/** @param {URLSearchParams} query @param {AbortSignal} signal */
export async function runList(query, signal) {
  const search = h("input.grow", {
    type: "search",
    maxLength: 200,
    value: query.get("search") ?? "",
    placeholder: "Find a run",
    ariaLabel: "Find a run",
    oninput: () => turn(-offset),
  });
  const filter = h(
    "select",
    { ariaLabel: "Status", onchange: () => turn(-offset) },
    ...FILTERS.map((name) => h("option", { selected: name === query.get("status") }, name)),
  );
  const isNarrowed = () => search.value !== "" || filter.value !== "all" || offset > 0;
  const problem = alertBox();
  const list = h("div.run-list");
  const newer = h("button", { onclick: () => turn(-PAGE) }, "Newer");
  const older = h("button", { onclick: () => turn(PAGE) }, "Older");
  const pager = h("div.row", {}, newer, older);
  let offset = PAGE * Math.max((Number.parseInt(query.get("page") ?? "", 10) || 1) - 1, 0);
  let shown = "";
  let pause = 2000;

  const refresh = oneAtATime(async () => {
    const status = { all: {}, live: { live: "true" } }[filter.value] ?? { status: filter.value };
    const page = await api.runs({ limit: PAGE, offset, search: search.value.trim(), ...status });
    problem.show();
    newer.disabled = offset === 0;
    older.disabled = page.next_offset === null;
    pager.hidden = newer.disabled && older.disabled;
    pause = page.items.some(isLive) ? 1000 : 2000;
    const ids = page.items.map((run) => run.id).join() || "none";
    // The links stay in place, so that an update takes neither the focus nor a click.
    if (ids !== shown) fill(list, ...page.items.map((run) => link(`#/runs/${run.id}`, "entry")));
    shown = ids;
    page.items.forEach((run, index) => {
      const entry = list.children[index];
      entry?.replaceChildren(...describe(run));
      entry?.setAttribute("title", [run.name, ...changedKeys(run)].join("\n"));
    });
    if (page.items.length === 0)
      fill(list, isNarrowed() ? h("p.state", {}, "No run matches.") : nothingYet());
  }, problem.show);

  /** @param {number} by */
  function turn(by) {
    offset = Math.max(offset + by, 0);
    const wanted = new URLSearchParams();
    if (search.value) wanted.set("search", search.value);
    if (filter.value !== "all") wanted.set("status", filter.value);
    if (offset) wanted.set("page", String(offset / PAGE + 1));
    history.replaceState(null, "", wanted.size ? `#/?${wanted}` : "#/");
    refresh();
  }

  await refresh();
  poll(() => refresh().then(() => pause), pause, signal);
  return h(
    "section.card",
    {},
    h("h2", {}, "Runs"),
    h("div.row", {}, search, filter),
    problem.element,
    list,
    pager,
  );
}

/** @param {Run} run */
function describe(run) {
  const { joined, retired, games } = run.totals;
  const facts = run.time
    ? [counted(joined - retired, "agent"), counted(games, "game")]
    : [`until ${exact(run.until)}`];
  const apart = changedKeys(run);
  if (run.parent_id !== null) apart.unshift(`fork of run ${run.parent_id}`);
  return [
    h("strong.clip", {}, run.name),
    statusPill(run),
    h("span.facts.clip", {}, [...provenance(run), ...facts].join(" · ")),
    ...(apart.length ? [h("span.facts.clip", {}, apart.join(" · "))] : []),
    ...(run.status === "running" ? [progressBar(run)] : []),
  ];
}

function nothingYet() {
  return h(
    "div.state",
    {},
    h("img", { src: "app/icon.svg", alt: "", width: 44, height: 44 }),
    h("h3", {}, "No runs yet"),
    h(
      "p",
      {},
      "Start one here: classic takes about a second. Runs from the command line show up too.",
    ),
  );
}
