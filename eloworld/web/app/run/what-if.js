/**
 * Asking "what if?": in a fork from the playhead, or in the run itself as it goes on.
 * @import { Bindings, ChangedRun, Service } from "../types.js"
 * @import { Player } from "./playback/player.js"
 */
import { goTo } from "../lib/address.js";
import { api } from "../lib/api.js";
import { h, setText } from "../lib/dom.js";
import { exact } from "../lib/format.js";
import { field, menu, nameInput, number } from "../lib/forms.js";
import { isImport } from "../lib/status.js";
import { rulesDialog } from "./rules-dialog.js";

const FUTURES = [10, 20, 50];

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
  const [when, name] = [h("p.faint"), nameInput()];
  const until = number("until", null, { min: "0.000001", step: "any", required: true });
  /** @type {[string, string][]} */
  const counts = FUTURES.map((count) => [String(count), `${count}, with intervals`]);
  const seeds = menu("seeds", "", [["", "One"], ...counts]);
  let at = 0;
  const { element, open } = rulesDialog(player, service, {
    verb: "Fork",
    busyLabel: "Copying the past…",
    lead: when,
    fields: [field("Futures", seeds), field("Until time", until), field("Name", name)],
    request: () => ({
      at,
      until: Number(until.value),
      name: name.value.trim() || null,
      ...(seeds.value && { seeds: Number(seeds.value) }),
    }),
    async send(body) {
      const { id } = player.run;
      if ("seeds" in body) goTo(`#/sweeps/${(await api.futures(id, body)).id}`, signal);
      else goTo(`#/runs/${(await api.fork(id, body)).id}/diff`, signal);
    },
  });
  return {
    element,
    /** @param {boolean} adds */
    open(adds) {
      if (player.isPlaying) player.pause();
      at = player.time;
      until.value = String(at < player.run.until ? player.run.until : 2 * at);
      setText(when, `A copy keeps the past up to time ${exact(at)}, and goes on by new rules.`);
      open(adds);
    },
  };
}

/** @param {Player} player @param {Service} service @param {(run: ChangedRun) => void} onChange */
function changeDialog(player, service, onChange) {
  return rulesDialog(player, service, {
    verb: "Change",
    busyLabel: "Changing…",
    lead: h(
      "p.faint",
      {},
      "The change holds from the time that the simulation has reached, which is usually ahead of ",
      "the playhead. The replay jumps there. To change an earlier time, fork the run.",
    ),
    fields: [],
    request: () => ({}),
    send: async (body) => onChange(await api.change(player.run.id, body)),
  });
}
