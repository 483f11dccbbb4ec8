/**
 * The last games before the playhead, newest first: who was with and against whom, and what each
 * game did to their ratings.
 * @import { PastGame, PastSeat } from "../types.js"
 * @import { Following } from "../run/following.js"
 * @import { Player } from "../run/playback/player.js"
 */
import { h, setClipped, setText } from "../lib/dom.js";
import { change, rating, whole } from "../lib/format.js";
import { followButton } from "../run/follow-button.js";

const MOST_SEATS = 24;

/** @typedef {Pick<PastGame, "time" | "seats">} Played */

/** @param {Player} player @param {Following} following */
export function latestGames(player, following) {
  function seat() {
    const [name, points, gain] = [h("span.name.clip"), h("span.faint"), h("span.gain")];
    const { element, aim } = followButton("button.seat.plain", following, name, points, gain);
    return {
      element,
      /** @param {PastSeat} shown */
      show(shown) {
        aim(shown.agent_id);
        setClipped(name, shown.name);
        setText(points, rating(shown.after));
        setText(gain, change(shown.after - shown.before));
      },
    };
  }

  function side() {
    const [word, members] = [h("span.faint"), reused("div.members", seat)];
    return {
      element: h("div.side", {}, word, members.element),
      /** @param {{ lead: string, seats: PastSeat[] }} shown */
      show({ lead, seats }) {
        setText(word, lead);
        members.show(seats);
      },
    };
  }

  function row() {
    const [time, sides, more] = [h("span.faint"), reused("div.sides", side), h("span.faint.rest")];
    return {
      element: h("div.pairing", {}, time, sides.element, more),
      /** @param {Played} game */
      show(game) {
        const all = sidesOf(game);
        const most = Math.max(Math.floor(MOST_SEATS / all.length), 1);
        const shown = all
          .map((seats, place) => ({
            lead: leadOf(all, place),
            seats: seats.filter(
              (each, at) => each.agent_id === following.id || (at < most && place < MOST_SEATS),
            ),
          }))
          .filter(({ seats }) => seats.length);
        const left = game.seats.length - shown.flatMap(({ seats }) => seats).length;
        setText(time, player.calendar.brief(game.time));
        setText(more, left ? `and ${whole(left)} more` : "");
        sides.show(shown);
      },
    };
  }

  const list = reused("div.scroller", row);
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

/** The winners first. @param {Played} game */
function sidesOf({ seats }) {
  const ranked = seats.toSorted((a, b) => a.rank - b.rank || a.side - b.side);
  return [...new Set(ranked.map(({ side }) => side))].map((side) =>
    ranked.filter((seat) => seat.side === side),
  );
}

/** What stands before a side: its place, or between two a verb. @param {PastSeat[][]} sides @param {number} place */
function leadOf(sides, place) {
  const rank = sides[place]?.[0]?.rank;
  if (sides.length > 2) return `${rank}.`;
  return place === 0 ? "" : rank === 1 ? "drew" : "beat";
}

/**
 * A list whose elements stay in place while its entries move on, so that none loses a click.
 * @template Entry
 * @param {`div.${string}`} selector
 * @param {() => { element: HTMLElement, show(entry: Entry): void }} make
 */
function reused(selector, make) {
  const element = h(selector);
  /** @type {ReturnType<typeof make>[]} */
  const parts = [];
  return {
    element,
    /** @param {Entry[]} entries */
    show(entries) {
      for (const part of parts.splice(entries.length)) part.element.remove();
      entries.forEach((entry, index) => {
        const part = parts[index] ?? make();
        if (index === parts.length) element.append(part.element);
        parts[index] = part;
        part.show(entry);
      });
    },
  };
}
