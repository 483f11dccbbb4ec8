/**
 * What stands in for the map: the queue, if there is one, and the latest games.
 * @import { Stage } from "../types.js"
 * @import { Palette } from "../lib/palette.js"
 * @import { Following } from "../run/following.js"
 * @import { Player } from "../run/playback/player.js"
 */
import { h } from "../lib/dom.js";
import { latestGames } from "./latest-games.js";
import { queueBoard } from "./queue.js";

/** @param {Player} player @param {Following} following @param {Palette} palette @returns {Stage} */
export function boards(player, following, palette) {
  const queue = player.run.settings.queue && queueBoard(player, following, palette);
  const games = latestGames(player, following);
  return {
    element: h("div.map.boards", {}, queue?.element, games.element),
    commands: queue?.commands ?? [],
    draw: () => false,
    show() {
      queue?.show();
      games.show();
    },
  };
}
