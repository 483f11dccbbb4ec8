/** The runs in the database, kept up to date. @import { Run } from "../types.js" */
import { api } from "../lib/api.js";
import { alertBox, fill, h, link } from "../lib/dom.js";
import { counted, exact } from "../lib/format.js";
import { oneAtATime, poll } from "../lib/pacing.js";
import { isLive, progressBar, statusPill } from "../lib/status.js";

const PAGE = 20;

/** @param {AbortSignal} signal */
export async function runList(signal) {
  const problem = alertBox();
  const list = h("div.run-list");
  const newer = h("button", { onclick: () => turn(-PAGE) }, "Newer");
  const older = h("button", { onclick: () => turn(PAGE) }, "Older");
  const pager = h("div.row", {}, newer, older);
  let offset = 0;
  let shown = "";
  let pause = 2000;

  const refresh = oneAtATime(async () => {
    const page = await api.runs({ limit: PAGE, offset });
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
      list.children[index]?.replaceChildren(...describe(run));
    });
    if (page.items.length === 0) fill(list, nothingYet());
  }, problem.show);

  /** @param {number} by */
  function turn(by) {
    offset = Math.max(offset + by, 0);
    refresh();
  }

  await refresh();
  poll(() => refresh().then(() => pause), pause, signal);
  return h("section.card", {}, h("h2", {}, "Runs"), problem.element, list, pager);
}

/** @param {Run} run */
function describe(run) {
  const { joined, retired, games } = run.totals;
  const facts = run.time
    ? [counted(joined - retired, "agent"), counted(games, "game")]
    : [`until ${exact(run.until)}`];
  return [
    h("strong.clip", {}, run.name),
    statusPill(run),
    h("span.facts.clip", {}, [run.scenario, ...facts].join(" · ")),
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
