/** The form that starts a run. @import { Preset, Service } from "../types.js" */
import { ApiError, api } from "../lib/api.js";
import { alertBox, fill, h, icon, setText } from "../lib/dom.js";
import { keepDraft, readDraft } from "../lib/drafts.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/** @param {Preset[]} presets @param {Service} service @param {AbortSignal} signal */
export function newRunForm(presets, service, signal) {
  const problem = alertBox();
  const fields = h("div.fields");
  const seed = number("seed", null, { min: "0", placeholder: "random" });
  const name = h("input", { name: "name", placeholder: "automatic", maxLength: 200 });
  const more = h("textarea.code", {
    name: "more",
    rows: 3,
    spellcheck: false,
    placeholder: "rating.k = 24\nmemory.opponent_time = 20",
    ariaLabel: "More settings, one KEY = VALUE on each line",
  });
  const extras = h("details", {}, h("summary", {}, "More settings, one on each line"), more);
  const [description, startLabel] = [h("p.faint"), h("span", {}, "Start run")];
  const start = h("button.primary.large", {}, icon("play"), startLabel);
  /** Each scenario key's control, with the preset's own value. @type {Map<Control, string>} */
  let settings = new Map();
  let chosen = "";
  /** The form's contents when it was last warned about. Sent again unchanged, they start a run. */
  let warnedOf = "";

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
    labelled.push(["Seed", seed], ["Name", name]);
    fill(fields, ...labelled.map(([label, control]) => h("label.field", {}, label, control)));
    problem.show();
  }

  function wish() {
    const changed = [...settings].filter(([control, before]) => control.value !== before);
    const values = new Map(changed.map(([control]) => [control.name, control.value || "none"]));
    const agents = values.get("agents");
    values.delete("agents");
    const lines = more.value.split("\n").filter((line) => line.trim());
    return {
      scenario: chosen,
      agents: agents ? Number(agents) : null,
      seed: seed.value ? Number(seed.value) : null,
      name: name.value.trim() || null,
      set: [...[...values].map(([key, value]) => `${key}=${asToml(value)}`), ...lines],
    };
  }

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    start.disabled = true;
    setText(startLabel, "Starting…");
    const contents = JSON.stringify(wish());
    try {
      const run = await api.start({ ...wish(), strict: contents !== warnedOf });
      keepDraft("run", null);
      if (!signal.aborted) location.hash = `#/runs/${run.id}`;
    } catch (error) {
      const isWarning = error instanceof ApiError && error.status === 409;
      if (isWarning) warnedOf = contents;
      problem.show(
        isWarning ? new Error(`${error.message}. Start again to run it anyway.`) : error,
      );
      problem.element.scrollIntoView({ block: "nearest" });
      start.disabled = false;
      setText(startLabel, "Start run");
    }
  }

  const controls = () => [...settings.keys(), seed, name, more];
  function keep() {
    const values = Object.fromEntries(controls().map((control) => [control.name, control.value]));
    keepDraft("run", { ...values, scenario: chosen });
  }

  const draft = readDraft("run", /** @type {Record<string, string>} */ ({}));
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
  if (first) choose(first);
  for (const control of controls()) control.value = draft[control.name] ?? control.value;
  extras.open = more.value.trim() !== "";
  return h(
    "form.card.new-run",
    { onsubmit, oninput: keep, onchange: keep },
    h("h2", {}, "New run"),
    h("div.presets", { role: "radiogroup", ariaLabel: "Preset" }, ...cards),
    description,
    fields,
    extras,
    h("footer", {}, problem.element, start),
  );
}

/** How agents find each other: in a queue, or on the plane. @param {Preset} preset @returns {[string, Control][]} */
function meetingControls({ settings: { queue, world } }) {
  if (!queue) {
    return [
      ["Width", number("world.width", world.width, { min: "1", required: true })],
      ["Height", number("world.height", world.height, { min: "1", required: true })],
      ["Movement", menu("world.movement", world.movement, ["pursue", "drift"])],
      ["Sight", number("world.sight", world.sight, { min: "0", placeholder: "unlimited" })],
    ];
  }
  const amount = { min: "0", step: "any" };
  return [
    ["Window", number("queue.window", queue.window, { ...amount, required: true })],
    ["Widens by", number("queue.widen", queue.widen, { ...amount, required: true })],
    [
      "Widest window",
      number("queue.max_window", queue.max_window, { ...amount, placeholder: "unlimited" }),
    ],
    ["Consent", menu("queue.consent", queue.consent, ["both", "either"])],
  ];
}

/** A number field takes forms, such as .5 and 007, that TOML does not. @param {string} value */
function asToml(value) {
  return Number.isNaN(Number(value)) ? JSON.stringify(value) : String(Number(value));
}

/** @param {string} name @param {number | null} value @param {Partial<HTMLInputElement>} rules */
function number(name, value, rules) {
  return h("input", { type: "number", name, value: String(value ?? ""), ...rules });
}

/** @param {string} name @param {string} value @param {string[]} choices */
function menu(name, value, choices) {
  const options = choices.map((choice) => h("option", { selected: choice === value }, choice));
  return h("select", { name }, ...options);
}
