/**
 * A file's first rows, with a menu over each column that says what it is read as.
 * @import { Preview } from "../types.js"
 */
import { h, table } from "../lib/dom.js";
import { menu } from "../lib/forms.js";

/** @type {[string, string][]} */
const ROLES = [
  ["", "ignored"],
  ["first", "first player"],
  ["second", "second player"],
  ["winner", "winner"],
  ["loser", "loser"],
  ["result", "result"],
  ["first_score", "first score"],
  ["second_score", "second score"],
  ["date", "date"],
  ["neutral", "neutral venue"],
  ["first_rating", "first rating"],
  ["second_rating", "second rating"],
  ["id", "game id"],
  ["time", "time of day"],
  ["round", "round"],
  ["event", "event"],
  ["season", "season"],
  ["venue", "home or away"],
  ["status", "status"],
];
const SEATS = ["first", "second"];
const OUTCOMES = ["winner", "loser"];
const SIDES = [...SEATS, ...OUTCOMES];
const SCORES = ["first_score", "second_score"];

/** Each role's header, or "" for none. @typedef {Record<string, string>} Roles */

/**
 * What to ask for, once a column has been given a role. Whatever is not asked for is detected.
 * @param {Roles} chosen so far @param {Roles} shown @param {string} title @param {string} role
 */
export function corrected(chosen, shown, title, role) {
  const before = Object.keys(shown).find((name) => shown[name] === title) ?? "";
  const roles = { ...chosen };
  // These are detected in pairs, so correcting one of a pair must keep the other.
  for (const group of [SIDES, SCORES].filter(
    (each) => each.includes(role) || each.includes(before),
  )) {
    for (const name of group) if (shown[name]) roles[name] = shown[name];
  }
  const sides = SIDES.filter((name) => roles[name]);
  if (sides.length === 2 && sides.includes(before) && SIDES.includes(role)) {
    // Both players' columns change together.
    const other = roles[sides.find((name) => name !== before) ?? ""] ?? "";
    const partner = (SEATS.includes(role) ? SEATS : OUTCOMES).find((name) => name !== role) ?? "";
    for (const name of sides) delete roles[name];
    return { ...roles, [role]: title, [partner]: other };
  }
  if (SIDES.includes(before)) delete roles[before];
  else if (before) roles[before] = "";
  const rivals = role === "loser" ? SEATS : SEATS.includes(role) && roles.loser ? OUTCOMES : [];
  for (const name of rivals) delete roles[name];
  return role ? { ...roles, [role]: title } : roles;
}

/** @param {Preview} preview @param {Roles} shown @param {(title: string, role: string) => void} choose */
export function columnsTable({ titles, rows }, shown, choose) {
  const heads = titles.map((title) => {
    const role = Object.keys(shown).find((name) => title && shown[name] === title) ?? "";
    const select = Object.assign(menu("", role, ROLES), {
      ariaLabel: `Read ${title} as`,
      disabled: !title,
      onchange: () => choose(title, select.value),
    });
    return h(role ? "div.column.read" : "div.column", {}, select, h("span.clip", { title }, title));
  });
  return h(
    "div.wide",
    {},
    table(heads, rows, () => false),
  );
}
