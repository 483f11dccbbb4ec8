/**
 * The last games before the playhead, newest first, with what each did to the ratings.
 * @import { PastGame, PastSeat } from "../types.js"
 * @import { Following } from "../run/following.js"
 * @import { Player } from "../run/playback/player.js"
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
      /** Its figures are those of the player who is named first. @param {PastSeat[]} seats */
      show(seats) {
        const shown = seats.find((seat) => seat.agent_id === following.id) ?? seats[0];
        if (!shown) return;
        const others = seats.filter((seat) => seat !== shown);
        aim(shown.agent_id);
        setClipped(name, [shown, ...others].map((seat) => seat.name).join(", "));
        setText(points, rating(shown.after));
        setText(gain, change(shown.after - shown.before));
      },
    };
  }

  function row() {
    const [time, verb, first, second] = [h("span.faint"), h("span.faint"), side(), side()];
    return {
      element: h("div.pairing", {}, time, first.element, verb, second.element),
      /** The winners are named first. @param {Pick<PastGame, "time" | "seats">} game */
      show(game) {
        const seats = game.seats.toSorted((a, b) => a.rank - b.rank);
        const others = seats.filter((seat) => seat.side !== seats[0]?.side);
        setText(time, player.calendar.brief(game.time));
        setText(verb, others[0]?.rank === 1 ? "drew" : "beat");
        first.show(seats.filter((seat) => !others.includes(seat)));
        second.show(others);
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
