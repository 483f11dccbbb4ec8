/**
 * Who gained and who paid in one run, against another: by default the one it was forked from.
 * @import { AgentDifference, RunDifference, RunInFull, Visit } from "../types.js"
 */
import { goTo, keepInAddress } from "../lib/address.js";
import { api } from "../lib/api.js";
import { h, link, table } from "../lib/dom.js";
import { change, counted, rating, whole } from "../lib/format.js";
import { sender } from "../lib/forms.js";
import { isImport, isLive } from "../lib/status.js";
import { calendarOf } from "../run/calendar.js";
import { runFrame } from "../run/frame.js";
import { answer, downloadButton } from "./answer.js";
import { gainBars } from "./gain-bars.js";

const FUTURES = 20;

/** @param {string} reference a run's id or name @param {Visit} visit */
export async function differencePage(reference, { query, signal }) {
  let run = await api.run(reference);
  let against = query.get("against") ?? String(run.parent_id ?? "");
  /** The time that the run had reached when it was last compared. */
  let compared = -1;
  const other = h("input", { value: against, required: true, placeholder: "its id or name" });
  const result = answer(
    signal,
    async () => {
      const first = await api.run(against);
      return { first, found: await api.diff(run.id, { against: first.id }, signal) };
    },
    ({ first, found }) => draw(first, run, found, signal),
  );

  /** @param {boolean} isAsked otherwise it waits for a live run to end */
  function compare(isAsked) {
    csv.hidden = !against;
    if (!against) return result.say("Name another run, to see who is better off in this one.");
    if (isLive(run) && !isAsked) {
      return compared < 0 && result.say("The comparison appears when this run has finished.");
    }
    compared = run.time;
    return result.refresh();
  }

  const frame = runFrame(run, "diff", signal, (latest) => {
    run = latest;
    if (run.time !== compared) compare(false);
  });
  const asCsv = () => ({ against, format: "csv" });
  const csv = downloadButton("Download CSV", `runs/${run.id}/diff`, asCsv, signal, frame.fail);
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    against = other.value.trim();
    keepInAddress({ against });
    compare(true);
  }
  const form = h(
    "form.row.grow",
    { onsubmit },
    h("label.row", {}, "Against run", other),
    h("button", {}, "Compare"),
  );
  compare(false);
  const tools = h("div.row.toolbar", {}, form, csv);
  return h("div.lab", {}, ...frame.parts, h("div.page", {}, tools, result.element));
}

/** @param {RunInFull} first @param {RunInFull} second @param {RunDifference} found @param {AbortSignal} signal */
function draw(first, second, found, signal) {
  const calendar = calendarOf(first);
  const when = found.share_a_time ? calendar.when(found.time) : "at the end of each";
  const parting =
    found.parted_at === null ? "are the same up to then" : `part ${calendar.when(found.parted_at)}`;
  const headline = found.compared
    ? `Of ${counted(found.compared, "agent")}, ${whole(found.gained)} gained and ${whole(found.lost)} paid`
    : "No player is in both runs";
  const source = link(`#/runs/${first.id}`, "", first.name);
  /** @param {number | null} value */
  const points = (value) => (value === null ? "–" : rating(value));
  const bars = gainBars(found.cohorts.map(({ difference }) => ({ mean: difference })));
  const cohorts = found.cohorts.map((each, index) => [
    each.cohort,
    [...new Set([each.first_agents, each.second_agents])].map(whole).join(" to "),
    points(each.first_rating),
    points(each.second_rating),
    each.difference === null ? "–" : change(each.difference),
    bars[index],
  ]);
  const keys = found.settings.map((each) => [each.key, each.first ?? "–", each.second ?? "–"]);
  /** @param {string} title @param {AgentDifference[]} agents */
  const movers = (title, agents) =>
    card(
      title,
      ["Agent", "Cohort", "There", "Here", "Change", "Rank"],
      agents.map((each) => [
        link(`#/runs/${second.id}?t=${found.time}&agent=${each.second_id}`, "", each.name),
        each.cohort,
        rating(each.first_rating),
        rating(each.second_rating),
        change(each.difference),
        `${each.first_rank} to ${each.second_rank}`,
      ]),
      2,
    );
  return [
    h(
      "header",
      {},
      h("h2.headline", {}, headline),
      h(
        "p.faint",
        {},
        "Ratings here, against those in ",
        source,
        `, ${when}. The logs ${parting}.`,
      ),
    ),
    !isImport(first) && !isImport(second) && luck(first, second, found.fork_keys, signal),
    card("Mean rating by cohort", ["Cohort", "Agents", "There", "Here", "Change", ""], cohorts, 1),
    h("div.pair", {}, movers("Gained most", found.gainers), movers("Paid most", found.losers)),
    card("What differs", ["Key", "There", "Here"], keys, 3),
  ];
}

/** @param {string} title @param {string[]} columns @param {Parameters<typeof table>[1]} rows @param {number} labels columns of text */
function card(title, columns, rows, labels) {
  const shown = table(columns, rows, (column) => column >= labels);
  return rows.length > 0 && h("section.card", {}, h("h3", {}, title), h("div.wide", {}, shown));
}

/** @param {RunInFull} parent @param {RunInFull} fork @param {string[] | null} set @param {AbortSignal} signal */
function luck(parent, fork, set, signal) {
  const warning = "Two runs are one sample: luck alone moves single ratings by tens of points.";
  if (!set?.length) return h("p.notice", {}, warning);
  const { onsubmit, footer } = sender(
    "Get an interval",
    "Copying the past…",
    () => ({ at: fork.forked_at, until: fork.until, set, seeds: FUTURES }),
    async (wish) => goTo(`#/sweeps/${(await api.futures(parent.id, wish)).id}`, signal),
  );
  const offer = `${warning} For an interval, run ${FUTURES} futures with the change and ${FUTURES} without.`;
  return h("form.card.row.offer", { onsubmit }, h("p.grow", {}, offer), footer);
}
