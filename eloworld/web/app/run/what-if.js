/**
 * Asking "what if?": in a fork from the playhead, or in the run itself as it goes on.
 * @import { Bindings, ChangedRun, Service } from "../types.js"
 * @import { Player } from "./player.js"
 */
import { goTo } from "../lib/address.js";
import { api } from "../lib/api.js";
import { dialog, h, setText } from "../lib/dom.js";
import { exact } from "../lib/format.js";
import { asToml, field, keysBox, linesOf, menu, nameInput, number, sender } from "../lib/forms.js";
import { isImport } from "../lib/status.js";

const FUTURES = [10, 20, 50];
const EXAMPLES = "rating.k = 16\nreset.keep = 0.5";

/**
 * @param {Player} player @param {Service} service @param {AbortSignal} signal
 * @param {(run: ChangedRun) => void} onChange
 */
export function whatIf(player, service, signal, onChange) {
  const fork = forkDialog(player, service, signal);
  const change = changeDialog(player, service, onChange);
  const forkButton = h("button", { onclick: () => fork.open(false) }, "Fork here");
  const changeButton = h("button", { onclick: () => change.open(false) }, "Change it now");
  /** @param {boolean} adds */
  const ask = (adds) => () => (changeButton.hidden ? fork : change).open(adds);
  /** @type {[string, Bindings][]} */
  const commands = [
    ["Fork here", { f: () => fork.open(false) }],
    ["Add agents or change a rule; in a finished run, by a fork", { a: ask(true), r: ask(false) }],
  ];
  return {
    forkButton,
    changeButton,
    dialogs: isImport(player.run) ? [] : [fork.element, change.element],
    commands: isImport(player.run) ? [] : commands,
    show() {
      forkButton.hidden = isImport(player.run);
      changeButton.hidden = player.run.time >= player.run.until;
    },
  };
}

/** @param {Player} player @param {Service} service @param {AbortSignal} signal */
function forkDialog(player, service, signal) {
  const rules = ruleFields(player, service);
  const [when, name] = [h("p.faint"), nameInput()];
  const until = number("until", null, { min: "0.000001", step: "any", required: true });
  /** @type {[string, string][]} */
  const counts = FUTURES.map((count) => [String(count), `${count}, with intervals`]);
  const seeds = menu("seeds", "", [["", "One"], ...counts]);
  let at = 0;
  const wish = () => ({
    at,
    set: rules.keys(),
    until: Number(until.value),
    name: name.value.trim() || null,
    ...(seeds.value && { seeds: Number(seeds.value) }),
  });
  const { onsubmit, problem, footer } = sender("Fork", "Copying the past…", wish, async (all) => {
    const { id } = player.run;
    if ("seeds" in all) goTo(`#/sweeps/${(await api.futures(id, all)).id}`, signal);
    else goTo(`#/runs/${(await api.fork(id, all)).id}/diff`, signal);
  });
  const ends = [field("Futures", seeds), field("Until time", until), field("Name", name)];
  const element = dialog(
    "Fork this run",
    h("form.stack", { onsubmit }, when, ...rules.parts, h("div.fields", {}, ...ends), footer),
  );
  return {
    element,
    /** @param {boolean} adds */
    open(adds) {
      if (player.isPlaying) player.pause();
      at = player.time;
      until.value = String(at < player.run.until ? player.run.until : 2 * at);
      setText(when, `A copy keeps the past up to time ${exact(at)}, and goes on by new rules.`);
      problem.show();
      element.showModal();
      rules.focus(adds);
    },
  };
}

/** @param {Player} player @param {Service} service @param {(run: ChangedRun) => void} onChange */
function changeDialog(player, service, onChange) {
  const rules = ruleFields(player, service);
  const wish = () => ({ set: rules.keys() });
  const { onsubmit, problem, footer } = sender("Change", "Changing…", wish, async (all) => {
    onChange(await api.change(player.run.id, all));
    element.close();
    form.reset();
  });
  const when = h(
    "p.faint",
    {},
    "The change holds from the time that the simulation has reached, which is usually ahead of ",
    "the playhead. The replay jumps there. To change an earlier time, fork the run.",
  );
  const form = h("form.stack", { onsubmit }, when, ...rules.parts, footer);
  const element = dialog("Change this run", form);
  return {
    element,
    /** @param {boolean} adds */
    open(adds) {
      problem.show();
      element.showModal();
      rules.focus(adds);
    },
  };
}

/** @param {Player} player @param {Service} service */
function ruleFields(player, service) {
  const box = keysBox("New rules", EXAMPLES);
  const most = String(service.limits.agents);
  const count = number("count", null, { min: "0", max: most, placeholder: "none" });
  const skill = number("skill", null, { min: "0", max: "1", step: "any", placeholder: "any" });
  const rating = number("rating", null, { step: "any", placeholder: "1000" });
  const traits = () => [count, skill, rating].filter(({ value }) => value !== "");
  const newcomers = h(
    "div.fields",
    { oninput: () => Object.assign(count, { required: traits().length > 0 }) },
    field("Add agents", count),
    field("Their skill, 0 to 1", skill),
    field("Their rating", rating),
  );
  return {
    parts: [field("New rules, one on each line", box), newcomers],
    keys() {
      if (!Number(count.value)) return linesOf(box);
      const { cohorts } = player.run;
      const names = [...cohorts, ""].map((_, index) => `newcomers${index ? index + 1 : ""}`);
      const cohort = `cohorts.${names.find((name) => !cohorts.includes(name))}`;
      // A cohort with only a count could be taken for a mistyped name.
      const usual = skill.value ? [] : [`${cohort}.skill=[0,1]`];
      const given = traits().map(({ name, value }) => `${cohort}.${name}=${asToml(value)}`);
      return [...linesOf(box), ...given, ...usual];
    },
    /** @param {boolean} adds */
    focus(adds) {
      if (adds) count.value ||= "10";
      (adds ? count : box).select();
      (adds ? count : box).focus();
    },
  };
}
