/**
 * The ladder at the playhead, and the search for an agent, present or not.
 * @import { AgentAt, ListedAgent } from "../types.js"
 * @import { Palette } from "../lib/palette.js"
 * @import { Following } from "./following.js"
 * @import { Player } from "./playback/player.js"
 */
import { api } from "../lib/api.js";
import { h, setClipped, setText } from "../lib/dom.js";
import { counted, rating, whole } from "../lib/format.js";
import { menu } from "../lib/forms.js";
import { longList } from "../lib/long-list.js";
import { oneAtATime } from "../lib/pacing.js";
import { INK } from "../lib/palette.js";
import { followButton } from "./follow-button.js";
import { trailing } from "./playback/trailing.js";

/** @type {[string, string][]} */
const LISTS = [
  ["", "Present"],
  ["quit", "Quit"],
  ["retired", "Retired"],
];

/** @typedef {{ id: number, name: string, now?: AgentAt, rank?: number, absence?: string }} Entry */

/**
 * @param {Player} player @param {Following} following @param {Palette} palette
 * @param {(error: unknown) => void} fail
 */
export function ladder(player, following, palette, fail) {
  const search = h("input", {
    type: "search",
    maxLength: 200,
    placeholder: "Find an agent",
    ariaLabel: "Find an agent",
    oninput: restart,
    onkeydown: (event) => {
      if (event.key === "Enter") followMatch().catch(fail);
      if (event.key === "Escape") search.blur();
    },
  });
  const who = Object.assign(menu("", "", LISTS), { ariaLabel: "Who is listed", onchange: restart });
  const [size, cut] = [h("span.faint"), h("p.notice", { role: "status" })];
  const nobody = h("p.state");
  const list = longList(() => rung(following, palette));
  list.element.append(nobody);
  list.element.onpointerleave = () => show();
  /** @type {Entry[]} */
  let listed = [];
  /** Matches from any time in the run, or else those who have left by the playhead. */
  let found = { subject: " ", agents: /** @type {ListedAgent[]} */ ([]), isCut: false };
  let [revealed, listedFor] = ["", ""];
  const wanted = () => search.value.trim();
  const subject = () => `${who.value} ${wanted()}`;

  async function find() {
    const [asked, left] = [subject(), who.value];
    const query = { search: wanted(), ...(left && { left, to: player.time }) };
    const page = asked.trim() ? await api.agents(player.run.id, query) : null;
    if (asked !== subject()) return;
    found = { subject: asked, agents: page?.items ?? [], isCut: Boolean(page?.next_offset) };
    show();
  }
  const lookUp = oneAtATime(find, fail);
  const keepUp = trailing(player, subject, lookUp, fail);

  function restart() {
    list.element.scrollTop = 0;
    show();
    lookUp();
  }

  async function followMatch() {
    const text = wanted();
    await find();
    if (!text || text !== wanted() || !listed[0]) return;
    following.follow(listed[0].id);
    search.blur();
  }

  /** @returns {Entry[]} */
  function entries() {
    const { world, time } = player;
    const present = (world?.ladder ?? []).map((now, index) => ({ ...now, now, rank: index + 1 }));
    if (!subject().trim()) return present;
    const known = found.subject === subject() ? found.agents : [];
    const absent = known
      .filter(({ id }) => !world?.agents.has(id))
      .map((agent) => ({ ...agent, absence: agent.joined_at < time ? leaving(agent) : "later" }));
    if (who.value) return absent;
    const [text, ids] = [folded(wanted()), new Set(known.map(({ id }) => id))];
    /** @param {Entry} entry */
    const fit = ({ name }) => Number(name === wanted()) + Number(folded(name) === text);
    const matches = present.filter(({ id, name }) => ids.has(id) || folded(name).includes(text));
    return [...matches, ...absent].sort((a, b) => fit(b) - fit(a));
  }

  /** The latest figures in the order already shown, so that rows hold still under the pointer. @param {Entry[]} latest */
  function inPlace(latest) {
    const unplaced = new Map(latest.map((entry) => [entry.id, entry]));
    const kept = listed.map(({ id, name }) => unplaced.get(id) ?? { id, name, absence: "left" });
    for (const { id } of kept) unplaced.delete(id);
    return [...kept, ...unplaced.values()];
  }

  function show() {
    const { world, jumps, isPlaying, isLoading } = player;
    const view = `${jumps} ${subject()}`;
    const isHeld =
      isPlaying && !subject().trim() && view === listedFor && list.element.matches(":hover");
    listed = isHeld ? inPlace(entries()) : entries();
    listedFor = view;
    if (who.value) keepUp();
    who.hidden = player.run.totals.retired === 0;
    const count = who.value ? listed.length : world?.agents.size;
    const isCut = found.isCut && found.subject === subject();
    setText(size, count === undefined || (who.value && isCut) ? "" : counted(count, "agent"));
    const none = who.value ? `Nobody has ${who.value} yet.` : "Nobody is here yet.";
    setText(nobody, wanted() ? "No agent matches that name." : none);
    nobody.hidden = listed.length > 0 || isLoading || found.subject !== subject();
    setText(
      cut,
      `More than ${whole(found.agents.length)} match, so some absent agents are not listed. Type more of the name.`,
    );
    cut.hidden = !isCut;
    const place = listed.findIndex(({ id }) => id === following.id);
    const sight = `${following.id} ${jumps} ${list.element.clientHeight}`;
    const mustReveal = sight !== revealed && place >= 0;
    if (mustReveal) revealed = sight;
    list.show(listed, mustReveal ? place : undefined);
  }

  const heads = ["#", "", "Agent", "Games", "Rating"].map((text) => h("span", {}, text));
  return {
    element: h(
      "section.panel.ladder",
      { ariaLabel: "Ladder" },
      h("header.row", {}, h("h2.grow", {}, "Ladder"), size, who),
      search,
      cut,
      h("div.rung.heads", {}, ...heads),
      list.element,
    ),
    search,
    show,
  };
}

/** In any case, and without accents. The service knows more such letters. @param {string} name */
function folded(name) {
  return name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/** @param {ListedAgent} agent */
function leaving({ left_reason }) {
  return left_reason === "quit" ? "quit" : "retired";
}

/** @param {Following} following @param {Palette} palette */
function rung(following, palette) {
  const cells = {
    rank: h("span.faint"),
    grade: h("span.disc"),
    name: h("span.name.clip"),
    games: h("span.faint"),
    rating: h("span.rating"),
  };
  const { element, aim } = followButton("button.rung.plain", following, ...Object.values(cells));
  return {
    element,
    /** @param {Entry} entry */
    show({ id, name, now, rank, absence }) {
      const grade = now && palette.grade(now.rating);
      aim(id);
      cells.grade.style.background = grade?.colour ?? INK.edge;
      setText(cells.rank, String(rank ?? ""));
      setText(cells.grade, grade?.letter ?? "");
      setClipped(cells.name, name);
      setText(cells.games, now ? whole(now.games) : "");
      setText(cells.rating, now ? rating(now.rating) : (absence ?? ""));
      cells.rating.className = now ? "rating" : "faint";
    },
  };
}
