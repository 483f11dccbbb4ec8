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
];
// A file cannot do without these, so the service looks for one that is not given.
const SIDES = ["first", "second", "winner", "loser"];
// They are found in pairs, so one that was found is kept when its partner is corrected.
const PAIRED = [...SIDES, "first_score", "second_score"];

/** Each role's header, or "" for none. @typedef {Record<string, string>} Roles */

/**
 * What to ask for, once a column has been given a role.
 * @param {Roles} chosen so far @param {Roles} shown @param {string} title @param {string} role
 */
export function corrected(chosen, shown, title, role) {
  const found = Object.entries(shown).filter(([name]) => PAIRED.includes(name));
  const roles = { ...chosen, ...Object.fromEntries(found) };
  for (const [name, header] of Object.entries({ ...chosen, ...shown })) {
    if (header !== title) continue;
    if (SIDES.includes(name)) delete roles[name];
    else roles[name] = "";
  }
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
