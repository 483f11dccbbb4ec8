/** One sweep: how far it has got, and its comparison or its runs. @import { Visit } from "../types.js" */
import { runList } from "../home/run-list.js";
import { api } from "../lib/api.js";
import { deleteButton } from "../lib/deleting.js";
import { alertBox, fill, h, link, setClipped, setText, tabs } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { poll } from "../lib/pacing.js";
import { isLive, parentOf, progressBar, statusPill } from "../lib/status.js";
import { comparison } from "./comparison.js";
import { factsOf, keysOf, progressOf } from "./facts.js";
import { verdict } from "./verdict.js";

const ELSEWHERE =
  "Some runs wait for the command that began this sweep. If that has ended, choose Resume sweep.";

/** @param {string} reference a sweep's id or name @param {string} tab @param {Visit} visit */
export async function sweepPage(reference, tab, { query, signal }) {
  let sweep = await api.sweep(reference);
  const { id, parent_id, forked_at } = sweep;
  document.title = `${sweep.name} · Eloworld`;
  const problem = alertBox();
  const compared = tab ? null : comparison(sweep, query, signal, problem.show);
  const hasAnswer = tab !== "runs" && Object.keys(sweep.varied).length > 0;
  const answered = hasAnswer || tab === "answer" ? verdict(sweep, Boolean(tab), signal) : null;
  const runs = tab === "runs" && (await runList(query, signal, id));
  const body = [answered?.element, ...(compared?.parts ?? []), runs];
  const loss = () => `The sweep ${sweep.name} and its ${counted(sweep.runs, "run")}`;
  const [title, name, facts] = [h("div.title"), h("h1.clip"), h("span.facts.clip")];
  const [keys, elsewhere] = [h("span.clip"), h("p.notice", {}, ELSEWHERE)];
  const stop = h("button", { onclick: () => steer("stop") }, "Stop sweep");
  const resume = h("button", { onclick: () => steer("resume") }, "Resume sweep");
  const parent = link(`#/runs/${parent_id}?t=${forked_at}`, "");
  parent.hidden = forked_at === null;
  let isStopping = false;

  /** @param {"stop" | "resume"} deed */
  async function steer(deed) {
    stop.disabled = resume.disabled = true;
    try {
      sweep = await api.steerSweep(id, deed);
      isStopping = deed === "stop";
      problem.show();
    } catch (error) {
      problem.show(error);
    }
    show();
  }

  function show() {
    const progress = progressOf(sweep);
    const isPending = isLive(sweep) || sweep.status === "interrupted";
    isStopping &&= isPending;
    setClipped(name, sweep.name);
    setClipped(facts, factsOf(sweep));
    setClipped(keys, keysOf(sweep));
    setText(parent, `From ${parentOf(sweep)}`);
    if (sweep.parent_id === null) parent.removeAttribute("href");
    fill(title, name, statusPill(progress), facts, isLive(sweep) && progressBar(progress));
    setText(stop, isStopping ? "Stopping…" : "Stop sweep");
    Object.assign(stop, { hidden: !isPending, disabled: isStopping });
    elsewhere.hidden = !sweep.waits_elsewhere || sweep.status === "running";
    const isHalted = Boolean(sweep.counts.stopped || sweep.counts.failed) && !isStopping;
    Object.assign(resume, { hidden: !isHalted && elsewhere.hidden, disabled: false });
    compared?.update(sweep);
    answered?.update(sweep);
  }

  const pause = () => (isLive(sweep) ? 700 : 2000);
  async function ask() {
    sweep = await api.sweep(id).catch((error) => problem.show(error) ?? sweep);
    show();
    return pause();
  }

  poll(ask, pause(), signal);
  show();
  /** @type {[string, string][]} */
  const views = [
    ["answer", "Answer"],
    ["", "Comparison"],
    ["runs", "Its runs"],
  ];
  const header = h(
    "header.run-header",
    {},
    h("div.grow", {}, title, h("p.lineage.facts", {}, parent, keys)),
    h(
      "div.row",
      {},
      tabs(`#/sweeps/${id}`, views, tab),
      stop,
      resume,
      deleteButton("sweeps", id, loss, signal),
    ),
  );
  return h(
    "div.lab",
    {},
    header,
    problem.element,
    elsewhere,
    h(tab === "answer" ? "div.page.narrow" : "div.page", {}, ...body),
  );
}
