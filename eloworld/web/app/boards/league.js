/**
 * A schedule's table at the playhead: of the season, or of all games so far.
 * @import { LeagueTable, TableRow } from "../types.js"
 * @import { Following } from "../run/following.js"
 * @import { Player } from "../run/playback/player.js"
 */
import { api } from "../lib/api.js";
import { alertBox, h, segments, setClipped, setText } from "../lib/dom.js";
import { exact, whole } from "../lib/format.js";
import { longList } from "../lib/long-list.js";
import { followButton } from "../run/follow-button.js";
import { trailing } from "../run/playback/trailing.js";

const HEADS = ["#", "Agent", "Played", "Won", "Drawn", "Lost", "Points"];
const POINTS = "A win is 1 point, and a draw half";

/** @param {Player} player @param {Following} following */
export function leagueBoard(player, following) {
  const [span, problem] = [h("span.faint.grow"), alertBox()];
  const nobody = h("p.state", {}, "No game has ended yet.");
  const list = longList(row);
  list.element.append(nobody);
  let scope = /** @type {"season" | "all"} */ ("season");
  /** @type {LeagueTable | null} */
  let table = null;
  const scopes = segments(
    "Games in the table",
    [
      ["season", "Season"],
      ["all", "All"],
    ],
    (value) => {
      scope = value;
      show();
    },
  );
  const keepUp = trailing(
    player,
    () => scope,
    async (to) => {
      table = await api.table(player.run.id, { to, from: scope === "all" ? 0 : undefined });
      problem.show();
      show();
    },
    problem.show,
  );

  function row() {
    const [rank, name] = [h("span.faint"), h("span.name.clip")];
    const figures = HEADS.slice(2).map(() => h("span"));
    const cells = [rank, name, ...figures];
    const { element, aim } = followButton("button.placing.plain", following, ...cells);
    return {
      element,
      /** @param {TableRow} entry */
      show(entry) {
        const { played, wins, draws, losses, points } = entry;
        const texts = [played, wins, draws, losses, Math.round(100 * points) / 100].map(exact);
        aim(entry.agent_id);
        setText(rank, whole(entry.rank));
        setClipped(name, entry.name);
        for (const [index, cell] of figures.entries()) setText(cell, texts[index] ?? "");
      },
    };
  }

  function show() {
    keepUp();
    scopes.show(scope);
    scopes.element.hidden = scope === "season" && !table?.from;
    if (!table) return;
    const cut = table.next_offset === null ? "" : `, the first ${whole(table.items.length)}`;
    setText(span, `time ${exact(table.from)} to ${exact(player.calendar.snap(table.to))}${cut}`);
    nobody.hidden = table.items.length > 0;
    list.show(table.items);
  }

  return {
    element: h(
      "section.board.league",
      { ariaLabel: "Table" },
      h("header.row", {}, h("h2", {}, "Table"), span, scopes.element),
      problem.element,
      h("div.placing.heads", { title: POINTS }, ...HEADS.map((text) => h("span", {}, text))),
      list.element,
    ),
    show,
  };
}
