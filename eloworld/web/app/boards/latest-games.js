/**
 * The last games before the playhead, newest first, with what each did to the ratings.
 * @import { PastGame } from "../types.js"
 * @import { Following } from "../run/following.js"
 * @import { Player } from "../run/player.js"
 */
import { h, setClipped, setText } from "../lib/dom.js";
import { change, rating } from "../lib/format.js";
import { longList } from "../lib/long-list.js";
import { followButton } from "../run/follow-button.js";

/** @param {Player} player @param {Following} following */
export function latestGames(player, following) {
  const list = longList(row);

  function side() {
    const [name, points, gain] = [h("span.name.clip"), h("span.faint"), h("span.gain")];
    const { element, aim } = followButton("button.side.plain", following, name, points, gain);
    return {
      element,
      /** @param {PastGame} game @param {"challenger" | "opponent"} seat */
      show(game, seat) {
        const after = game[`${seat}_after`];
        aim(game[`${seat}_id`]);
        setClipped(name, game[seat]);
        setText(points, rating(after));
        setText(gain, change(after - game[`${seat}_before`]));
      },
    };
  }

  function row() {
    const [time, verb, first, second] = [h("span.faint"), h("span.faint"), side(), side()];
    return {
      element: h("div.pairing", {}, time, first.element, verb, second.element),
      /** @param {PastGame} game */
      show(game) {
        const isUpended = game.result === 0; // the winner is named first
        setText(time, player.calendar.brief(game.time));
        setText(verb, game.result === 0.5 ? "drew" : "beat");
        first.show(game, isUpended ? "opponent" : "challenger");
        second.show(game, isUpended ? "challenger" : "opponent");
      },
    };
  }

  return {
    element: h(
      "section.board.latest",
      { ariaLabel: "Latest games" },
      h("header.row", {}, h("h2", {}, "Latest games")),
      list.element,
    ),
    show: () => list.show(player.world?.pastGames.toReversed() ?? []),
  };
}
