/** Which rules of rating forecast these games best? @import { Scores, Visit } from "../types.js" */
import { notices } from "../lab/answer.js";
import { goTo } from "../lib/address.js";
import { api } from "../lib/api.js";
import { alertBox, fill, h, lead, table } from "../lib/dom.js";
import { keepDraft, readDraft } from "../lib/drafts.js";
import { whole } from "../lib/format.js";
import { field, menu, nameInput, sender } from "../lib/forms.js";
import { longWork } from "../lib/long-work.js";
import { runFrame } from "../run/frame.js";
import { systemName } from "../whatif/changes.js";

/**
 * @typedef {{ system: string, games: number, log_loss: number, untuned_log_loss: number,
 *   standard_error: number, settings: Record<string, unknown> }} Tuned
 */

/** @param {string} reference a run's id or name @param {Visit} visit */
export async function tuningPage(reference, { signal }) {
  const run = await api.run(reference);
  const subject = `run ${run.id} of ${run.created_at}, with ${run.totals.games} games`;
  const [problem, results] = [alertBox(), h("div.stack.answer")];
  const work = longWork(`tuning ${subject}`, "Trying many settings…", signal, (body, wanted) =>
    api.rate(run.id, body, wanted),
  );
  const start = h("button.primary.large", { onclick: tune }, "Find the best settings");

  async function tune() {
    start.disabled = true;
    problem.show();
    const scores = await work.run({ tune: true }).catch(problem.show);
    start.disabled = false;
    if (!scores) return;
    keepDraft(`tuned ${subject}`, scores);
    draw(scores);
  }

  /** @param {Scores} scores */
  function draw({ rows, warnings }) {
    const tuned = /** @type {Tuned[]} */ (rows).toSorted((a, b) => a.log_loss - b.log_loss);
    const lines = tuned.map((row) => [
      nameOf(row),
      row.log_loss.toFixed(4),
      row.untuned_log_loss.toFixed(4),
      verdictOn(row),
      h("code.settings", {}, keysOf(row).join(", ")),
    ]);
    const columns = ["System", "Error, tuned", "Untuned", "Tuning", "Settings"];
    const method =
      `The error is the log loss of the forecasts for the last ${whole(tuned[0]?.games ?? 0)} ` +
      "games. Lower is better, and tossing a coin scores 0.693.";
    const numbers = table(columns, lines, (column) => column === 1 || column === 2);
    fill(
      results,
      ...notices(warnings),
      h("section.card.stack", {}, h("div.wide", {}, numbers), h("p.faint", {}, method)),
      saveForm(tuned),
    );
  }

  /** @param {Tuned[]} tuned the best first */
  function saveForm(tuned) {
    const which = menu(
      "row",
      "0",
      tuned.map((row, place) => [String(place), nameOf(row)]),
    );
    const name = Object.assign(nameInput(), { value: `${run.name}-tuned`, required: true });
    const save = sender("Save as a new run", "Saving…", Object, async () => {
      const row = tuned[Number(which.value)];
      const body = { set: row?.settings, system: [row?.system.replace("+margin", "")] };
      const { saved } = await api.rate(run.id, { ...body, save: name.value.trim() }, signal);
      goTo(`#/runs/${saved}`, signal);
    });
    return h(
      "form.card.stack",
      { onsubmit: save.onsubmit },
      h("h2", {}, "Rate all the games that way"),
      h("div.varied", {}, field("Rules", which), field("Name", name)),
      save.footer,
    );
  }

  const known = readDraft(`tuned ${subject}`, /** @type {Scores | null} */ (null));
  if (work.unfinished) tune();
  else if (known) draw(known);
  const page = h(
    "div.page",
    {},
    lead(
      "Which K, and which system, suit these games?",
      "Each system's settings are fitted on the first 80% of the games, and scored on the rest.",
    ),
    h("div", {}, start),
    work.element,
    problem.element,
    results,
  );
  return h("div.lab", {}, ...runFrame(run, "tune", signal, () => {}).parts, page);
}

/** @param {Tuned} row */
function nameOf({ system }) {
  const [name = "", margin] = system.split("+");
  return systemName(name) + (margin ? ", with the margin of victory" : "");
}

/** @param {Tuned} row */
function keysOf({ settings }) {
  return Object.entries(settings).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
}

/** @param {Tuned} row */
function verdictOn({ log_loss, untuned_log_loss, standard_error }) {
  const gain = untuned_log_loss - log_loss;
  if (Math.abs(gain) <= 2 * standard_error) return "no clear gain";
  return gain > 0 ? "helps" : "harms";
}
