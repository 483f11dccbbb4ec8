/**
 * The keyboard, and the sheet that lists what it does.
 * @import { Bindings, Stage } from "../types.js"
 * @import { Following } from "./following.js"
 */
import { dialog, h } from "../lib/dom.js";
import { SPEEDS } from "./playback/player.js";

/** @type {Record<string, string>} */
const CAPS = {
  " ": "Space",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

/**
 * @param {Stage} stage @param {Following} following @param {HTMLInputElement} search
 * @param {[string, Bindings][]} others @param {AbortSignal} signal
 */
export function keyboard(stage, following, search, others, signal) {
  const { player } = following;
  /** @param {number} way @returns {Bindings[string]} */
  const step = (way) => (event) => player.step(way * (event.shiftKey ? 25 : 1));
  /** @param {number} way */
  const shift = (way) => () =>
    player.setSpeed(SPEEDS[SPEEDS.indexOf(player.speed) + way] ?? player.speed);
  /** @type {[string, Bindings][]} */
  const commands = [
    ["Play or pause", { " ": () => player.toggle() }],
    ["Back or forward a turn; 25 with Shift", { ArrowLeft: step(-1), ArrowRight: step(1) }],
    ["The start or the end", { Home: () => player.seek(0), End: () => player.seek(Infinity) }],
    ["Slower or faster", { "[": shift(-1), "]": shift(1) }],
    [
      "Follow the next agent up or down the ladder",
      { ArrowUp: () => following.shift(-1), ArrowDown: () => following.shift(1) },
    ],
    ["Stop following", { Escape: () => following.follow(null) }],
    ["Find an agent", { "/": () => search.focus() }],
    ...others,
    ...stage.commands,
    ["This sheet", { "?": () => sheet.showModal() }],
  ];
  const bindings = new Map(commands.flatMap(([, keys]) => Object.entries(keys)));
  const lines = commands.flatMap(([text, keys]) => [
    h("dt", {}, ...Object.keys(keys).map((key) => h("kbd", {}, CAPS[key] ?? key))),
    h("dd", {}, text),
  ]);
  const sheet = dialog("Keyboard shortcuts", h("dl.shortcut-list", {}, ...lines));

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const action = bindings.get(event.key === "=" ? "+" : event.key);
    const owners = `select, input:not([type=range])${event.key === " " ? ", button" : ""}`;
    // A field of a dialog keeps the focus for a moment after that has closed.
    const isTaken =
      event.target instanceof Element && event.target.matches(`:is(${owners}):not(dialog *)`);
    const isAsking = document.querySelector("dialog[open]");
    if (!action || isTaken || isAsking || event.ctrlKey || event.metaKey) return;
    if (event.altKey && event.key.startsWith("Arrow")) return; // the browser's back and forward
    event.preventDefault();
    action(event);
  }

  /** A button that kept the focus after a click would take the space bar. @param {MouseEvent} event */
  function onClick(event) {
    if (event.detail && event.target instanceof Element) {
      const button = event.composedPath().find((node) => node instanceof HTMLButtonElement);
      button?.blur();
    }
  }

  addEventListener("keydown", onKey, { signal });
  addEventListener("click", onClick, { signal });
  const onclick = () => sheet.showModal();
  const button = h("button.square.shortcuts", { onclick, title: "Keyboard shortcuts" }, "?");
  return { sheet, button };
}
