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
  ["+first", "first's or winner's partner"],
  ["+second", "second's or loser's partner"],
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
  ["game", "game of this row's player"],
  ["player", "player"],
  ["side", "player's side"],
  ["rank", "place"],
  ["score", "score"],
  ["rating", "player's rating"],
];
const SEATS = ["first", "second"];
const OUTCOMES = ["winner", "loser"];
const SIDES = [...SEATS, ...OUTCOMES];
const SCORES = ["first_score", "second_score"];
const PLACINGS = ["game", "player", "side", "rank", "rating"];

/** Each role's header, or "" for none. @typedef {Record<string, string>} Roles */

/**
 * The role of a column, which may be one of several, as in red_1+red_2.
 * @param {Roles} shown @param {string} title
 */
function roleOf(shown, title) {
  const roles = title ? Object.keys(shown) : [];
  const joined = roles.find((name) => shown[name]?.split("+").includes(title));
  return roles.find((name) => shown[name] === title) ?? joined ?? "";
}

/**
 * What to ask for, once a column has been given a role. Whatever is not asked for is detected.
 * @param {Roles} chosen so far @param {Roles} shown @param {string} title @param {string} role
 */
export function corrected(chosen, shown, title, role) {
  const before = roleOf(shown, title);
  const isInGroup = before && shown[before] !== title;
  if (isInGroup || role.startsWith("+")) return regrouped(chosen, shown, title, role);
  const roles = { ...chosen };
  // A row is either a game or a player's part in one.
  if (PLACINGS.includes(role) && !shown.player) {
    for (const name of [...SIDES, before]) delete roles[name];
    return { ...roles, [role]: title };
  }
  if ([...SEATS, "loser"].includes(role)) for (const name of PLACINGS) delete roles[name];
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
  if ([...SIDES, "game", "player"].includes(before)) delete roles[before];
  else if (before) roles[before] = "";
  const rivals = role === "loser" ? SEATS : SEATS.includes(role) && roles.loser ? OUTCOMES : [];
  for (const name of rivals) delete roles[name];
  return role ? { ...roles, [role]: title } : roles;
}

/**
 * As `corrected`, for a column that leaves or joins a team's.
 * @param {Roles} chosen @param {Roles} shown @param {string} title @param {string} role
 */
function regrouped(chosen, shown, title, role) {
  const [roles, before] = [{ ...chosen }, roleOf(shown, title)];
  for (const name of SIDES) roles[name] ||= shown[name] ?? "";
  const others = (shown[before] ?? "").split("+").filter((each) => each !== title);
  if (before) roles[before] = others.join("+");
  const place = SEATS.indexOf(role.slice(1));
  const name = place < 0 ? role : ((shown.loser ? OUTCOMES : SEATS)[place] ?? "");
  const joins = place >= 0 || [...SIDES, "player"].includes(name);
  if (name) roles[name] = joins && roles[name] ? `${roles[name]}+${title}` : title;
  for (const side of SIDES) if (!roles[side]) delete roles[side];
  return roles;
}

/** @param {Preview} preview @param {Roles} shown @param {(title: string, role: string) => void} choose */
export function columnsTable({ titles, rows }, shown, choose) {
  const heads = titles.map((title) => {
    const role = roleOf(shown, title);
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
