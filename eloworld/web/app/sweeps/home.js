/** Start a sweep, or open one. @import { SweepState, Visit } from "../types.js" */
import { worldForm } from "../home/world-form.js";
import { goTo } from "../lib/address.js";
import { api } from "../lib/api.js";
import { fill, h, intro } from "../lib/dom.js";
import { whole } from "../lib/format.js";
import { field, number } from "../lib/forms.js";
import { liveList, nothingYet } from "../lib/live-list.js";
import { isLive, progressBar, statusPill } from "../lib/status.js";
import { factsOf, keysOf, progressOf } from "./facts.js";

const ADVICE = "Start one here, or fork a run with many futures.";

/** @param {Visit} visit */
export async function sweepsHome({ service, query, signal }) {
  document.title = "Sweeps · Eloworld";
  const [presets, list] = await Promise.all([
    api.presets(),
    liveList(query, signal, {
      section: "#/sweeps",
      load: api.sweeps,
      describe,
      tooltip: (sweep) => `${sweep.name}\n${keysOf(sweep)}`,
      empty: (isFirstPage) =>
        isFirstPage ? nothingYet("No sweeps yet", ADVICE) : h("p.state", {}, "No more sweeps."),
    }),
  ]);
  const most = service.limits.sweep_runs;
  const seeds = number("seeds", 10, { min: "1", max: String(most), required: true });
  const known = h("datalist", { id: "scenario-keys" });
  const rows = [
    variedRow("Vary", "Over the values", "rating.k", "16, 32, 64"),
    variedRow("And vary", "Over its values", "optional", ""),
  ];
  const form = worldForm(presets.items, service, {
    noun: "sweep",
    fields: [["Seeds", seeds]],
    section: h("div.varied", {}, ...rows.flatMap(({ parts }) => parts), known),
    onPreset: ({ settings }) =>
      fill(known, ...dottedKeys(settings).map((value) => h("option", { value }))),
    taken: () => rows.map(({ key }) => key.value.trim()),
    request: () => ({ seeds: Number(seeds.value), vary: rows.flatMap((row) => row.request()) }),
    send: async (body) => goTo(`#/sweeps/${(await api.startSweep(body)).id}`, signal),
  });
  return h(
    "div.page",
    {},
    intro(
      "Try several rules, many times each",
      "A sweep runs every combination of values with the same seeds, and compares them with 95% ",
      `intervals. List the control first. It can have up to ${whole(most)} runs.`,
    ),
    h("div.home", {}, form, h("section.card.stack", {}, h("h2", {}, "Sweeps"), ...list.parts)),
  );
}

/** @param {string} keyLabel @param {string} valuesLabel @param {string} keyHint @param {string} valuesHint */
function variedRow(keyLabel, valuesLabel, keyHint, valuesHint) {
  const key = h("input.code", { name: keyLabel, placeholder: keyHint, spellcheck: false });
  const values = h("input.code", { name: valuesLabel, placeholder: valuesHint, spellcheck: false });
  key.setAttribute("list", "scenario-keys");
  return {
    key,
    parts: [field(keyLabel, key), field(valuesLabel, values)],
    request: () =>
      key.value.trim() || values.value.trim() ? [`${key.value}=${values.value}`] : [],
  };
}

/** @param {object} table @returns {string[]} */
function dottedKeys(table) {
  return Object.entries(table).flatMap(([name, value]) =>
    value?.constructor === Object && !("distribution" in value)
      ? dottedKeys(value).map((key) => `${name}.${key}`)
      : [name],
  );
}

/** @param {SweepState} sweep */
function describe(sweep) {
  return [
    h("strong.clip", {}, sweep.name),
    statusPill(progressOf(sweep)),
    h("span.facts.clip", {}, factsOf(sweep)),
    h("span.facts.clip", {}, keysOf(sweep)),
    ...(isLive(sweep) ? [progressBar(progressOf(sweep))] : []),
  ];
}
