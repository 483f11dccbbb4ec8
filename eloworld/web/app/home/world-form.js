/**
 * The form that starts a run or a sweep: a preset, its main keys, and any others.
 * @import { Preset, Service } from "../types.js"
 * @import { Control } from "../lib/forms.js"
 */
import { fill, h, icon, setText } from "../lib/dom.js";
import { keepDraft, readDraft } from "../lib/drafts.js";
import { asToml, field, keysBox, linesOf, menu, nameInput, number, sender } from "../lib/forms.js";

/**
 * What sets one kind of form apart.
 * @typedef {object} Purpose
 * @property {"run" | "sweep"} noun
 * @property {[string, Control][]} fields shown after the preset's
 * @property {HTMLElement} [section] with further named controls
 * @property {(preset: Preset) => void} [onPreset]
 * @property {() => string[]} [taken] keys that it sets itself, whose fields are then blanked
 * @property {() => object} request what those add to the request
 * @property {(body: object) => Promise<void>} send
 */

/** @param {Preset[]} presets @param {Service} service @param {Purpose} purpose */
export function worldForm(presets, service, purpose) {
  const { noun } = purpose;
  const [description, fields, name] = [h("p.faint"), h("div.fields"), nameInput()];
  const more = keysBox("More settings", "rating.k = 24\nmemory.opponent_time = 20");
  const extras = h("details", {}, h("summary", {}, "More settings, one on each line"), more);
  /** Each scenario key's control, with the preset's own value. @type {Map<Control, string>} */
  let settings = new Map();
  let chosen = "";
  const start = sender(`Start ${noun}`, "Starting…", request, send, icon("play"));

  /** @param {Preset} preset */
  function choose(preset) {
    const { until, game, rating } = preset.settings;
    const most = String(service.limits.agents);
    /** @type {[string, Control][]} */
    const labelled = [
      ["Agents", number("agents", preset.agents, { min: "1", max: most, required: true })],
      ["Until time", number("until", until, { min: "0.000001", step: "any", required: true })],
      ["Rating system", menu("rating.system", rating.system, service.rating_systems)],
      ["Dice", menu("game.dice", game.dice, ["slides", "capped", "logistic"])],
      ...meetingControls(preset),
    ];
    chosen = preset.name;
    setText(description, preset.description);
    extras.open ||= more.value.trim() !== ""; // they apply to this preset too
    settings = new Map(labelled.map(([, control]) => [control, control.value]));
    labelled.push(...purpose.fields, ["Name", name]);
    fill(fields, ...labelled.map(([label, control]) => field(label, control)));
    purpose.onPreset?.(preset);
    start.problem.show();
  }

  function request() {
    const changed = [...settings].filter(
      ([each, before]) => !each.disabled && each.value !== before,
    );
    const values = new Map(changed.map(([control]) => [control.name, control.value || "none"]));
    const agents = values.get("agents");
    values.delete("agents");
    return {
      scenario: chosen,
      agents: agents ? Number(agents) : null,
      name: name.value.trim() || null,
      set: [...[...values].map(([key, value]) => `${key}=${asToml(value)}`), ...linesOf(more)],
      ...purpose.request(),
    };
  }

  /** @param {object} contents */
  async function send(contents) {
    await purpose.send(contents);
    keepDraft(noun, null);
  }

  function keep() {
    const taken = purpose.taken?.() ?? [];
    for (const control of settings.keys()) control.disabled = taken.includes(control.name);
    keepDraft(noun, Object.fromEntries(new FormData(form)));
  }

  const draft = readDraft(noun, /** @type {Record<string, string>} */ ({}));
  const first = presets.find((preset) => preset.name === draft.scenario) ?? presets[0];
  const cards = presets.map((preset) =>
    h(
      "label.preset",
      { title: preset.description },
      h("input", {
        type: "radio",
        name: "scenario",
        value: preset.name,
        checked: preset === first,
        onchange: () => choose(preset),
      }),
      h("strong", {}, preset.name),
    ),
  );
  const form = h(
    "form.card.new-run",
    { onsubmit: start.onsubmit, oninput: keep, onchange: keep },
    h("h2", {}, `New ${noun}`),
    h("div.presets", { role: "radiogroup", ariaLabel: "Preset" }, ...cards),
    description,
    purpose.section,
    fields,
    extras,
    start.footer,
  );
  if (first) choose(first);
  for (const [key, value] of Object.entries(draft)) {
    Object.assign(form.elements.namedItem(key) ?? {}, { value });
  }
  extras.open = more.value.trim() !== "";
  keep();
  return form;
}

/** How agents find each other: in a queue, or on the plane. @param {Preset} preset @returns {[string, Control][]} */
function meetingControls({ settings: { queue, world } }) {
  if (!queue) {
    return [
      ["Width", number("world.width", world.width, { min: "1", required: true })],
      ["Height", number("world.height", world.height, { min: "1", required: true })],
      ["Movement", menu("world.movement", world.movement, ["pursue", "drift"])],
      ["Sight", number("world.sight", world.sight ?? null, { min: "0", placeholder: "unlimited" })],
    ];
  }
  const amount = { min: "0", step: "any" };
  return [
    ["Window", number("queue.window", queue.window, { ...amount, required: true })],
    ["Widens by", number("queue.widen", queue.widen, { ...amount, required: true })],
    [
      "Widest window",
      number("queue.max_window", queue.max_window ?? null, { ...amount, placeholder: "unlimited" }),
    ],
    ["Consent", menu("queue.consent", queue.consent, ["both", "either"])],
  ];
}
