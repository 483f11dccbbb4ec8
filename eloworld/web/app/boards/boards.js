/**
 * What stands in for the map: the queue or a schedule's table, and the latest games.
 * @import { Stage } from "../types.js"
 * @import { Palette } from "../lib/palette.js"
 * @import { Following } from "../run/following.js"
 * @import { Player } from "../run/playback/player.js"
 */
import { h } from "../lib/dom.js";
import { latestGames } from "./latest-games.js";
import { leagueBoard } from "./league.js";
import { queueBoard } from "./queue.js";

/** @param {Player} player @param {Following} following @param {Palette} palette @returns {Stage} */
export function boards(player, following, palette) {
  const queue = player.run.settings.queue && queueBoard(player, following, palette);
  const league = player.run.settings.schedule && leagueBoard(player, following);
  const games = latestGames(player, following);
  return {
    element: h("div.map.boards", {}, queue?.element, league?.element, games.element),
    commands: queue?.commands ?? [],
    draw: () => false,
    show() {
      queue?.show();
      league?.show();
      games.show();
    },
  };
}
