/**
 * The ladder at the playhead, and the search for an agent, present or not.
 * @import { AgentAt, AgentInBrief } from "../types.js"
 * @import { Palette } from "../lib/palette.js"
 * @import { Following } from "./following.js"
 * @import { Player } from "./playback/player.js"
 */
import { api } from "../lib/api.js";
import { h, setClipped, setText } from "../lib/dom.js";
import { counted, rating, whole } from "../lib/format.js";
import { longList } from "../lib/long-list.js";
import { oneAtATime } from "../lib/pacing.js";
import { INK } from "../lib/palette.js";
import { followButton } from "./follow-button.js";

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
    oninput: () => {
      list.element.scrollTop = 0;
      show();
      lookUp();
    },
    onkeydown: (event) => {
      if (event.key === "Enter") followMatch().catch(fail);
      if (event.key === "Escape") search.blur();
    },
  });
  const size = h("span.faint");
  const nobody = h("p.state");
  const list = longList(() => rung(following, palette));
  list.element.append(nobody);
  list.element.onpointerleave = () => show();
  /** @type {Entry[]} */
  let listed = [];
  /** Matches from any time in the run. */
  let found = { text: "", agents: /** @type {AgentInBrief[]} */ ([]) };
  let [revealed, listedFor] = ["", ""];
  const wanted = () => search.value.trim();

  async function find() {
    const text = wanted();
    const agents = text ? (await api.agents(player.run.id, text)).items : [];
    if (text === wanted()) found = { text, agents };
    show();
  }
  const lookUp = oneAtATime(find, fail);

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
    const text = wanted().toLowerCase();
    if (!text) return present;
    const absent = (found.text === wanted() ? found.agents : [])
      .filter(({ id }) => !world?.agents.has(id))
      .map((agent) => ({ ...agent, absence: agent.joined_at < time ? "retired" : "later" }));
    /** @param {Entry} entry */
    const fit = ({ name }) => Number(name === wanted()) + Number(name.toLowerCase() === text);
    const matches = present.filter(({ name }) => name.toLowerCase().includes(text));
    return [...matches, ...absent].sort((a, b) => fit(b) - fit(a));
  }

  /** The latest figures in the order already shown, so that rows hold still under the pointer. @param {Entry[]} latest */
  function inPlace(latest) {
    const unplaced = new Map(latest.map((entry) => [entry.id, entry]));
    const kept = listed.map(({ id, name }) => unplaced.get(id) ?? { id, name, absence: "retired" });
    for (const { id } of kept) unplaced.delete(id);
    return [...kept, ...unplaced.values()];
  }

  function show() {
    const { world, jumps, isPlaying, isLoading } = player;
    const view = `${jumps} ${wanted()}`;
    const isHeld = isPlaying && !wanted() && view === listedFor && list.element.matches(":hover");
    listed = isHeld ? inPlace(entries()) : entries();
    listedFor = view;
    setText(size, world ? counted(world.agents.size, "agent") : "");
    setText(nobody, wanted() ? "No agent matches that name." : "Nobody is here yet.");
    nobody.hidden = listed.length > 0 || isLoading || found.text !== wanted();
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
      h("header.row", {}, h("h2", {}, "Ladder"), size),
      search,
      h("div.rung.heads", {}, ...heads),
      list.element,
    ),
    search,
    show,
  };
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
