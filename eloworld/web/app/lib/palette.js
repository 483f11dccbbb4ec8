/** Colours. @import { AgentAt, RunInFull } from "../types.js" */

// Cold to hot. A test checks that they stay apart under each kind of colour blindness.
const GRADES = ["#5b63e8", "#52b4f0", "#d8eff0", "#fbee77", "#f59e2b", "#dc4b4b"];
// For cohorts and settings, by their place. A test holds it to the list that reports use.
const COLOURS = [
  ...["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"],
  ...["#8c6bd8", "#999933", "#aa4499", "#44aa99", "#cc6677", "#a6761d"],
];

export const INK = {
  void: "#0a0d14",
  ground: "#111722",
  grid: "#1c2433",
  edge: "#313c52",
  text: "#e9edf5",
  faint: "#8f9bb1",
  game: "#69779a",
  trail: "#8fb8ff",
  rejection: "#ff8fc7",
  item: "#5fe3a1",
  spite: "#d59bff",
};

/** @param {number} share of the way from the lowest grade to the highest */
function onRamp(share) {
  const place = share * (GRADES.length - 1);
  const channels = [1, 3, 5].map((at) => {
    const [low = 0, high = 0] = [Math.floor(place), Math.ceil(place)].map((index) =>
      Number.parseInt(GRADES[index]?.slice(at, at + 2) ?? "", 16),
    );
    return Math.round(low + (high - low) * (place % 1));
  });
  return `rgb(${channels.join(" ")})`;
}

/** @param {number} place a cohort's, in its scenario */
export function colourAt(place) {
  return COLOURS[place % COLOURS.length] ?? INK.faint;
}

/** A sweep may have more settings than there are colours. @param {number} place @param {number} count */
export function colourAmong(place, count) {
  return count <= COLOURS.length ? colourAt(place) : onRamp(place / (count - 1));
}

/** @typedef {{ name: string, letter: string, colour: string }} Group */

const UNKNOWN = { name: "?", letter: "?", colour: INK.faint };
const SPARE_LETTERS = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/** Each name's initial, or else the first of its letters that is free. @param {string[]} names */
function lettersFor(names) {
  const taken = new Set([" "]);
  return names.map((name) => {
    const [initial = "?"] = name;
    const choices = [initial, initial.toUpperCase(), ...name.replace(/[^\p{L}\p{N}]/gu, "")];
    const letter = [...choices, ...SPARE_LETTERS].find((each) => !taken.has(each)) ?? initial;
    taken.add(letter);
    return letter;
  });
}

/** One run's grades and cohorts, and which of the two the map is coloured by. */
export class Palette {
  /** @type {"grade" | "cohort"} */
  by = "grade";

  /** @type {Map<string, Group>} */
  cohorts = new Map();

  /** @param {RunInFull} run */
  constructor(run) {
    const steps = Math.max(run.grades.length - 1, 1);
    const letters = lettersFor(run.grades.map(({ name }) => name));
    this.grades = run.grades.map(({ name, up_to }, level) => ({
      name,
      letter: letters[level] ?? "",
      colour: onRamp(level / steps),
      top: up_to ?? Infinity,
    }));
  }

  /** A run gains cohorts when it is resumed with a change. @param {string[]} names */
  setCohorts(names) {
    if (names.length === this.cohorts.size) return;
    const letters = lettersFor(names);
    this.cohorts = new Map(
      names.map((name, index) => [
        name,
        { name, letter: letters[index] ?? "", colour: colourAt(index) },
      ]),
    );
  }

  /** @param {number} rating @returns {Group} */
  grade(rating) {
    return this.grades.find(({ top }) => rating <= top) ?? UNKNOWN;
  }

  /** @param {AgentAt} agent */
  of(agent) {
    if (this.by === "grade") return this.grade(agent.rating);
    return this.cohorts.get(agent.cohort) ?? UNKNOWN;
  }

  /** @param {Group} group */
  meaning(group) {
    const level = this.grades.findIndex(({ name }) => name === group.name);
    if (this.by === "cohort") return `Cohort ${group.name}`;
    const [above, top] = [this.grades[level - 1]?.top, this.grades[level]?.top];
    const bounds = [above !== undefined && `above ${above}`, top !== Infinity && `up to ${top}`];
    return `Grade ${group.name}: ${bounds.filter(Boolean).join(", ") || "any rating"}`;
  }

  /** In the legend's order. @returns {Group[]} */
  get groups() {
    return this.by === "grade" ? this.grades.toReversed() : [...this.cohorts.values()];
  }
}
