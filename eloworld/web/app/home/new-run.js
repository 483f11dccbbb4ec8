/** The form that starts a run. @import { Preset, Service } from "../types.js" */
import { ApiError, api } from "../lib/api.js";
import { alertBox, fill, h, icon } from "../lib/dom.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/** @param {Preset[]} presets @param {Service} service */
export function newRunForm(presets, service) {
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
  const start = h("button.primary.large", {}, icon("play"), "Start run");
  /** Each scenario key's control, with the preset's own value. @type {Map<Control, string>} */
  let settings = new Map();
  let chosen = "";
  /** The form's contents when it was last warned about. Sent again unchanged, they start a run. */
  let warnedOf = "";

  /** @param {Preset} preset */
  function choose(preset) {
    const { until, world, game, rating } = preset.settings;
    const most = String(service.limits.agents);
    /** @type {[string, Control][]} */
    const controls = [
      ["Agents", number("agents", preset.agents, { min: "1", max: most, required: true })],
      ["Until time", number("until", until, { min: "0.000001", step: "any", required: true })],
      ["Width", number("world.width", world.width, { min: "1", required: true })],
      ["Height", number("world.height", world.height, { min: "1", required: true })],
      ["Rating system", menu("rating.system", rating.system, service.rating_systems)],
      ["Dice", menu("game.dice", game.dice, ["slides", "capped", "logistic"])],
      ["Movement", menu("world.movement", world.movement, ["pursue", "drift"])],
      ["Sight", number("world.sight", world.sight, { min: "0", placeholder: "unlimited" })],
    ];
    chosen = preset.name;
    settings = new Map(controls.map(([, control]) => [control, control.value]));
    controls.push(["Seed", seed], ["Name", name]);
    fill(fields, ...controls.map(([label, control]) => h("label.field", {}, label, control)));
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
    const contents = JSON.stringify(wish());
    try {
      const run = await api.start({ ...wish(), strict: contents !== warnedOf });
      location.hash = `#/runs/${run.id}`;
    } catch (error) {
      const isWarning = error instanceof ApiError && error.status === 409;
      if (isWarning) warnedOf = contents;
      problem.show(isWarning ? new Error(`${error.message}. Start again to run it anyway.`) : error);
      problem.element.scrollIntoView({ block: "nearest" });
      start.disabled = false;
    }
  }

  const cards = presets.map((preset, index) =>
    h(
      "label.preset",
      {},
      h("input", {
        type: "radio",
        name: "scenario",
        value: preset.name,
        checked: index === 0,
        onchange: () => choose(preset),
      }),
      h("strong", {}, preset.name),
      h("span", {}, preset.description),
    ),
  );
  if (presets[0]) choose(presets[0]);
  return h(
    "form.card.new-run",
    { onsubmit },
    h("h2", {}, "New run"),
    h("div.presets", { role: "radiogroup", ariaLabel: "Preset" }, ...cards),
    fields,
    h("details", {}, h("summary", {}, "More settings, one on each line"), more),
    h("footer", {}, problem.element, start),
  );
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
