/**
 * The ladder at the playhead. Only the rows in view exist, so its length costs nothing.
 * @import { Palette } from "../lib/palette.js"
 * @import { Following } from "./following.js"
 * @import { Player } from "./player.js"
 */
import { h, setText } from "../lib/dom.js";
import { counted, rating, whole } from "../lib/format.js";

const ROW_PIXELS = 30;

/** @param {Player} player @param {Following} following @param {Palette} palette */
export function ladder(player, following, palette) {
  const search = h("input", {
    type: "search",
    placeholder: "Find an agent",
    ariaLabel: "Find an agent",
    oninput: () => show(),
    onkeydown: (event) => {
      if (event.key === "Enter") rows[0]?.element.click();
      if (event.key === "Enter" || event.key === "Escape") search.blur();
    },
  });
  const size = h("span.faint");
  const body = h("div.rungs");
  const nobody = h("p.state");
  const scroller = h("div.scroller", { onscroll: () => show() }, body, nobody);
  /** @type {ReturnType<typeof rung>[]} */
  const rows = [];
  /** @type {number | null} */
  let revealed = null;

  function show() {
    const agents = player.world?.ladder ?? [];
    const wanted = search.value.trim().toLowerCase();
    const listed = agents
      .map((agent, index) => ({ agent, rank: index + 1 }))
      .filter(({ agent }) => !wanted || agent.name.toLowerCase().includes(wanted));
    setText(size, player.world ? counted(agents.length, "agent") : "");
    setText(nobody, wanted ? "No agent matches that name." : "Nobody is here yet.");
    nobody.hidden = listed.length > 0 || player.isLoading;
    body.style.height = `${listed.length * ROW_PIXELS}px`;
    const place = listed.findIndex(({ agent }) => agent.id === following.id);
    const [height, top] = [scroller.clientHeight, scroller.scrollTop];
    if (revealed !== following.id && place >= 0 && height) {
      revealed = following.id;
      const offset = place * ROW_PIXELS;
      if (offset < top || offset + ROW_PIXELS > top + height)
        scroller.scrollTop = offset - ROW_PIXELS * Math.floor(height / ROW_PIXELS / 2);
    }
    const first = Math.floor(scroller.scrollTop / ROW_PIXELS);
    while (rows.length < height / ROW_PIXELS + 2) rows.push(rung(body, following));
    rows.forEach((row, index) => {
      const entry = listed[first + index];
      row.element.hidden = !entry;
      if (!entry) return;
      const { agent, rank } = entry;
      const grade = palette.grade(agent.rating);
      row.element.value = String(agent.id);
      row.element.ariaPressed = String(agent.id === following.id);
      row.element.style.top = `${(first + index) * ROW_PIXELS}px`;
      row.grade.style.background = grade.colour;
      setText(row.rank, String(rank));
      setText(row.grade, grade.letter);
      setText(row.name, agent.name);
      setText(row.games, whole(agent.games));
      setText(row.rating, rating(agent.rating));
    });
  }

  const heads = ["#", "", "Agent", "Games", "Rating"].map((text) => h("span", {}, text));
  return {
    element: h(
      "section.panel.ladder",
      { ariaLabel: "Ladder" },
      h("header.row", {}, h("h2", {}, "Ladder"), size),
      search,
      h("div.rung.heads", {}, ...heads),
      scroller,
    ),
    search,
    show,
  };
}

/** @param {HTMLElement} parent @param {Following} following */
function rung(parent, following) {
  const cells = {
    rank: h("span.faint"),
    grade: h("span.disc"),
    name: h("span.name.clip"),
    games: h("span.faint"),
    rating: h("span.rating"),
  };
  const element = h("button.rung.plain", {}, ...Object.values(cells));
  element.onclick = () => following.follow(Number(element.value));
  parent.append(element);
  return { element, ...cells };
}
