/**
 * Who gained and who paid in one run, against another: by default the one it was forked from.
 * @import { AgentDifference, RunDifference, RunInFull, Visit } from "../types.js"
 */
import { goTo, keepInAddress } from "../lib/address.js";
import { api } from "../lib/api.js";
import { h, link, setText, table } from "../lib/dom.js";
import { change, counted, exact, rating, whole } from "../lib/format.js";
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
  /** How far the two runs had got when they were last compared. */
  let compared = "";
  const other = h("input", { value: against, required: true, placeholder: "its id or name" });
  const result = answer(
    signal,
    async () => {
      const base = first ?? run;
      compared = `${base.time} ${run.time}`;
      return { base, found: await api.diff(run.id, { against: base.id }, signal) };
    },
    ({ base, found }) => draw(base, run, found, signal, frame.fail),
  );
  /** The other run, as it was last seen. @type {RunInFull | null} */
  let first = null;

  /** @param {boolean} isAsked otherwise it waits for live runs to end */
  async function compare(isAsked) {
    csv.hidden = !against;
    if (!against) return result.say("Name another run, to see who is better off in this one.");
    first = await api.run(against).catch((error) => result.fail(error) ?? null);
    if (!first || (!isAsked && compared === `${first.time} ${run.time}`)) return;
    if (isAsked || !(isLive(run) || isLive(first))) return result.refresh();
    if (!compared) result.say("The comparison appears when both runs have finished.");
  }

  const frame = runFrame(run, "diff", signal, (latest) => {
    run = latest;
    if (first) compare(false);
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

/**
 * @param {RunInFull} first @param {RunInFull} second @param {RunDifference} found
 * @param {AbortSignal} signal @param {(error: unknown) => void} fail
 */
function draw(first, second, found, signal, fail) {
  const calendar = calendarOf(first);
  const shortfall = !isImport(first) && !isImport(second) && extension(first, second, fail);
  const isBeforeFork = second.parent_id === first.id && found.time <= (second.forked_at ?? 0);
  if (isBeforeFork) {
    return [h("h2.headline", {}, "There is nothing to compare after the fork yet"), shortfall];
  }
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
    shortfall,
    !isImport(first) && !isImport(second) && luck(first, second, found, signal),
    // An import's only cohort may merely share its name with a simulated one.
    isImport(first) === isImport(second) &&
      card(
        "Mean rating by cohort",
        ["Cohort", "Agents", "There", "Here", "Change", ""],
        cohorts,
        1,
      ),
    h("div.pair", {}, movers("Gained most", found.gainers), movers("Paid most", found.losers)),
    card("What differs", ["Key", "There", "Here"], keys, 3),
  ];
}

/** @param {string} title @param {string[]} columns @param {Parameters<typeof table>[1]} rows @param {number} labels columns of text */
function card(title, columns, rows, labels) {
  const shown = table(columns, rows, (column) => column >= labels);
  return rows.length > 0 && h("section.card", {}, h("h3", {}, title), h("div.wide", {}, shown));
}

/** @param {RunInFull} first @param {RunInFull} second @param {(error: unknown) => void} fail */
function extension(first, second, fail) {
  if (first.time >= second.time) return null;
  const until = Math.max(first.until, second.time);
  const button = h("button.primary", {}, `Run it to ${exact(until)}`);
  button.onclick = () => {
    button.disabled = true;
    api.resume(first.id, until).then(() => setText(button, "Running…"), fail);
  };
  const gap = `${first.name} has reached only time ${exact(first.time)}, and the comparison ends there.`;
  return h("div.card.row.offer", {}, h("p.grow", {}, gap), button);
}

/** @param {RunInFull} parent @param {RunInFull} fork @param {RunDifference} found @param {AbortSignal} signal */
function luck(parent, fork, { fork_keys: set, time }, signal) {
  const warning = "Two runs are one sample: luck alone moves single ratings by tens of points.";
  if (!set?.length) return h("p.notice", {}, warning);
  const { onsubmit, footer } = sender(
    "Get an interval",
    "Copying the past…",
    () => ({ at: fork.forked_at, until: time, set, seeds: FUTURES }),
    async (body) => goTo(`#/sweeps/${(await api.futures(parent.id, body)).id}`, signal),
  );
  const offer = `${warning} For an interval, run ${FUTURES} futures with the change and ${FUTURES} without.`;
  return h("form.card.row.offer", { onsubmit }, h("p.grow", {}, offer), footer);
}
