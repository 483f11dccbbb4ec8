/**
 * What each column of a file is read as: what was detected, with the user's choices on top.
 * A choice changes its own column alone, since the arrow keys choose every role that they pass.
 * @import { Preview } from "../types.js"
 */

/** @type {Record<string, string>} */
export const ROLES = {
  "": "ignored",
  first: "first player",
  second: "second player",
  winner: "winner",
  loser: "loser",
  "+first": "first's or winner's partner",
  "+second": "second's or loser's partner",
  result: "result",
  first_score: "first score",
  second_score: "second score",
  date: "date",
  neutral: "neutral venue",
  first_rating: "first rating",
  second_rating: "second rating",
  id: "game id",
  time: "time of day",
  round: "round",
  event: "event",
  season: "season",
  venue: "home or away",
  status: "status",
  game: "game of this row's player",
  player: "player",
  side: "player's side",
  rank: "place",
  score: "score",
  rating: "player's rating",
};
/** @type {Record<string, string>} */
const PARTNERS = { first: "+first", winner: "+first", second: "+second", loser: "+second" };
const SIDES = [...Object.keys(PARTNERS), "+first", "+second"];
const PLACINGS = ["game", "player", "side", "rank", "rating"];
// These are detected together, so a choice about one must name the others too.
const FAMILIES = [SIDES, ["first_score", "second_score"], PLACINGS];
const SHAREABLE = [...PLACINGS, "+first", "+second", "score", "first_rating", "second_rating"];
const NEEDED = [...SIDES, "game", "player"];

export class Roles {
  /** @type {string[]} */
  #titles = [];
  /** Each column's role in the latest reading that found any. @type {string[]} */
  #read = [];
  /** By place. `former` has the roles that were detected for it. @type {Map<number, { role: string, former: string[] }>} */
  #choices = new Map();

  /** @param {Preview} preview made with what is `asked` now */
  learn({ titles, places }) {
    if (JSON.stringify(titles) !== JSON.stringify(this.#titles)) this.#choices.clear();
    this.#titles = titles;
    if (Object.keys(places).length === 0 && this.#choices.size > 0) return;
    this.#read = titles.map(() => "");
    for (const [role, own] of Object.entries(places)) {
      own.forEach((place, index) => {
        this.#read[place] = (index > 0 && PARTNERS[role]) || role;
      });
    }
    // An ignored column may have been detected as something else, which must not go unseen.
    for (const [place, { role, former }] of this.#choices) {
      const read = this.#read[place];
      if (!role && read) this.#choices.set(place, { role: read, former: [...former, read] });
    }
  }

  /** @param {number} place */
  of(place) {
    return this.#choices.get(place)?.role ?? this.#read[place] ?? "";
  }

  /** @param {number} place @param {string} role */
  choose(place, role) {
    const former = this.#choices.get(place)?.former ?? [this.of(place)];
    if (role !== former[0]) {
      this.#choices.set(place, { role, former });
    } else {
      this.#choices.delete(place);
      this.#read[place] = role;
    }
  }

  /** What a message suggests, which does take roles from other columns. @param {Record<string, string>} headers */
  adopt(headers) {
    for (const [role, header] of Object.entries(headers)) {
      for (const place of this.#holders(role)) this.choose(place, "");
      const titles = this.#titles.includes(header) ? [header] : header.split("+");
      for (const [index, title] of header ? titles.entries() : []) {
        this.choose(this.#titles.indexOf(title), (index > 0 && PARTNERS[role]) || role);
      }
    }
  }

  /** Why the file cannot be read in these roles, if that is plain without trying. */
  get problem() {
    for (const { role } of this.#choices.values()) {
      const titles = this.#holders(role).map((place) => `“${this.#titles[place]}”`);
      if (role && titles.length > 1 && !SHAREABLE.includes(role)) {
        return `Only one column can be the ${ROLES[role]}, and ${titles.join(" and ")} are. Change one.`;
      }
    }
    const has = (/** @type {string} */ role) => this.#holders(role).length > 0;
    const hasSides = (has("first") && has("second")) || (has("winner") && has("loser"));
    if (hasSides || has("player") || !this.#isAbout(SIDES)) return null;
    return "Choose a first player and a second player, or else a winner and a loser.";
  }

  /** As ROLE=HEADER. Whatever is not asked for is detected. */
  get asked() {
    const chosen = [...this.#choices.values()];
    const kept = FAMILIES.filter((family) => this.#isAbout(family)).flat();
    const roles = new Set([...chosen.flatMap(({ role, former }) => [role, ...former]), ...kept]);
    const leaders = this.#holders("loser").length ? ["winner", "loser"] : ["first", "second"];
    return [...roles].flatMap((role) => {
      if (!role || role.startsWith("+")) return [];
      const partners = leaders.includes(role) ? this.#holders(PARTNERS[role] ?? "") : [];
      const headers = [...this.#holders(role), ...partners].map((place) => this.#header(place));
      const isGivenUp =
        !NEEDED.includes(role) && chosen.some(({ former }) => former.includes(role));
      return headers.length || isGivenUp ? [`${role}=${headers.join("+")}`] : [];
    });
  }

  /** @param {string} role */
  #holders(role) {
    return [...this.#titles.keys()].filter((place) => this.of(place) === role);
  }

  /** @param {string[]} family */
  #isAbout(family) {
    const touched = [...this.#choices.values()].flatMap(({ role, former }) => [role, ...former]);
    return touched.some((role) => family.includes(role));
  }

  /** Of several with one title, the second is `title#2`. @param {number} place */
  #header(place) {
    const title = this.#titles[place] ?? "";
    const twins = [...this.#titles.keys()].filter((at) => this.#titles[at] === title);
    return twins.length > 1 || !title ? `${title}#${twins.indexOf(place) + 1}` : title;
  }
}
