/**
 * Asking "what if?" of a run, of real games or of a preset.
 * @import { Subject } from "./changes.js" @import { Service, Visit } from "../types.js"
 */
import { notices } from "../lab/answer.js";
import { goTo, keepInAddress } from "../lib/address.js";
import { api } from "../lib/api.js";
import { fill, h, intro, lead, link, segments } from "../lib/dom.js";
import { field, keysBox, linesOf, menu, number, sender } from "../lib/forms.js";
import { longWork } from "../lib/long-work.js";
import { isImport } from "../lib/status.js";
import { runFrame } from "../run/frame.js";
import { commonChanges } from "./changes.js";

const TITLE = "What if a rule changed?";
const PROMISE = "many times, with the change and without, to tell who gains and who pays.";
const USUAL_WINDOW = 100;

/** @param {string} reference a run's id or name @param {Visit} visit */
export async function runWhatIfPage(reference, { service, signal }) {
  const run = await api.run(reference);
  const isReal = isImport(run);
  const subject = {
    rating: run.rules_now,
    window: run.rules_now.window ?? (isReal ? USUAL_WINDOW : null),
    start: isReal ? 0 : run.time,
    hasDates: run.epoch !== null,
    season: run.epoch === null ? null : 365,
  };
  const doing = isReal ? "Fitting a world to your games, and checking it…" : "Copying the past…";
  const how = isReal
    ? `A world is fitted to your games. It is simulated ${PROMISE}`
    : `This run goes on for as long again, ${PROMISE}`;
  const form = whatIfForm({ run: run.id }, subject, doing, service, signal);
  const frame = runFrame(run, "whatif", signal, () => {});
  return h("div.lab", {}, ...frame.parts, h("div.page.narrow", {}, lead(TITLE, how), form));
}

/** @param {Visit} visit */
export async function presetWhatIfPage({ service, query, signal }) {
  document.title = "What if? · Eloworld";
  const { items } = await api.presets();
  const names = items.map(({ name }) => name);
  const chooser = menu("scenario", query.get("scenario") ?? "queue", names);
  const [description, place] = [h("p.faint"), h("div")];

  function choose() {
    const preset = items.find(({ name }) => name === chooser.value);
    if (!preset) return;
    const { rating, queue, until } = preset.settings;
    const season = Math.ceil(until / 4); // one reset would come before anybody has a lead
    const subject = { rating, window: queue?.window ?? null, start: 0, hasDates: false, season };
    keepInAddress({ scenario: preset.name });
    fill(description, preset.description);
    fill(place, whatIfForm({ scenario: preset.name }, subject, "Starting…", service, signal));
  }

  chooser.onchange = choose;
  choose();
  const own = link("#/import", "", "import your own games");
  return h(
    "div.page.narrow",
    {},
    intro(TITLE, `A world is simulated ${PROMISE} Choose a made-up world, or `, own, "."),
    h("div.card.stack", {}, field("World", chooser), description),
    place,
  );
}

/**
 * @param {{ run: number } | { scenario: string }} world @param {Subject} subject
 * @param {string} doing @param {Service} service @param {AbortSignal} signal
 */
function whatIfForm(world, subject, doing, service, signal) {
  const changes = commonChanges(subject, service);
  let [chosen] = changes;
  const [meaning, fields, idle] = [h("p.faint"), h("div.varied"), h("div.stack.answer")];
  const now = keysBox("Today's rules", "rating.k = 20");
  const most = String(service.limits.sweep_runs);
  const seeds = number("seeds", 10, { min: "2", max: most, required: true });
  const work = longWork(`what if ${JSON.stringify(world)}`, doing, signal, api.whatIf);
  const names = changes.map(({ name }) => /** @type {[string, string]} */ ([name, name]));
  const kinds = segments("What to change", names, choose);
  const request = () => ({
    ...world,
    ...chosen?.request(),
    now: linesOf(now),
    seeds: Number(seeds.value),
  });

  /** @param {string} name */
  function choose(name) {
    chosen = changes.find((each) => each.name === name);
    kinds.show(name);
    fill(meaning, chosen?.meaning);
    fill(fields, ...(chosen?.fields ?? []).map(([label, control]) => field(label, control)));
  }

  /** @param {object} body */
  async function send(body) {
    fill(idle);
    const asked = await work.run(body);
    if (asked?.sweep) goTo(`#/sweeps/${asked.sweep.id}/answer`, signal);
    else fill(idle, ...notices(asked?.idle ?? []));
  }

  const ask = sender("Find out", "Working…", request, send);
  choose(chosen?.name ?? "");
  if (work.unfinished) send(work.unfinished).catch(ask.problem.show);
  const more = h(
    "details",
    {},
    h("summary", {}, "More options"),
    h(
      "div.varied",
      {},
      field("Today's rules, where they differ; one on each line", now),
      field("Seeds: more are slower, and surer", seeds),
    ),
  );
  const form = h(
    "form.card.new-run",
    { onsubmit: ask.onsubmit },
    h("div.families", {}, kinds.element),
    meaning,
    fields,
    more,
    ask.footer,
  );
  return h("div.stack", {}, form, work.element, idle);
}
