/**
 * The common changes, in plain words, and the keys that each stands for.
 * @import { Control } from "../lib/forms.js" @import { Service } from "../types.js"
 */
import { h } from "../lib/dom.js";
import { asToml, keysBox, linesOf, menu, number } from "../lib/forms.js";

/**
 * @typedef {object} Subject what the change is tried on
 * @property {{ system: string, k?: number | null }} rating today's
 * @property {number | null} window today's; null where there can be no queue
 * @property {number} start the time from which a change holds
 * @property {boolean} hasDates
 * @property {number | null} season the time between resets to suggest; null for one reset
 *
 * @typedef {object} Change
 * @property {string} name
 * @property {string} meaning
 * @property {[string, Control][]} fields
 * @property {() => { set?: string[], vary?: string[] }} request
 */

const SYSTEMS = new Map([
  ["elo", "Elo"],
  ["glicko2", "Glicko-2"],
  ["weng-lin", "Weng-Lin (openskill)"],
]);

/** @param {string} name */
export function systemName(name) {
  return SYSTEMS.get(name) ?? name;
}

/** @param {Subject} subject @param {Service} service @returns {Change[]} */
export function commonChanges(subject, service) {
  const { rating, window } = subject;
  const others = service.rating_systems.filter((name) => name !== rating.system);
  const system = menu(
    "system",
    others[0] ?? "",
    others.map((name) => [name, systemName(name)]),
  );
  const keys = Object.assign(keysBox("New rules", "rating.floor = 900"), { required: true });
  /** @type {(Change | false)[]} */
  const changes = [
    rating.system === "elo" && {
      name: "K",
      meaning: `How far one game moves a rating. Now it is ${rating.k ?? "set by each grade"}.`,
      ...values("rating.k", "New K", 2 * (rating.k ?? 16)),
    },
    {
      name: "Rating system",
      meaning: `How results become ratings. Now it is ${systemName(rating.system)}.`,
      fields: [["New system", system]],
      request: () => ({ set: [`rating.system=${asToml(system.value)}`] }),
    },
    seasonReset(subject),
    window !== null && {
      name: "Queue's window",
      meaning: "The widest gap in rating at which the queue pairs two players at once.",
      ...values("queue.window", "New window", window / 2),
    },
    {
      name: "Other keys",
      meaning: "Any keys of a scenario, one on each line.",
      fields: [["New rules", keys]],
      request: () => ({ set: linesOf(keys) }),
    },
  ];
  return changes.filter((each) => each !== false);
}

/** @param {string} key @param {string} label @param {number} value @returns {Pick<Change, "fields" | "request">} */
function values(key, label, value) {
  const input = h("input", { name: key, value: String(value), required: true });
  return {
    fields: [[`${label}, or several with commas`, input]],
    request: () => ({ vary: [`${key}=${input.value}`] }),
  };
}

/** @param {Subject} subject @returns {Change} */
function seasonReset({ start, hasDates, season }) {
  const kept = number("kept", 50, { min: "0", max: "100", step: "any", required: true });
  const every = number("every", season, {
    min: "1",
    step: "any",
    placeholder: "only once",
  });
  return {
    name: "Season reset",
    meaning: "Ratings are pulled toward their mean, so that everybody has a fresh chance.",
    fields: [
      ["Share of a lead that is kept (%)", kept],
      [`${hasDates ? "Days" : "Time"} between resets`, every],
    ],
    request() {
      const [keep, length] = [Number(kept.value) / 100, Number(every.value)];
      const seasons = `{at=${start || length}, every=${length}, reset={keep=${keep}}}`;
      return { set: [length ? `changes.new_season=${seasons}` : `reset.keep=${keep}`] };
    },
  };
}
