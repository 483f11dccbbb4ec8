/** The stretch of a run's log that the browser holds. @import { Window } from "../../types.js" */

const MOST_EVENTS = 150_000;
const MOST_WINDOWS = 30;

/** @typedef {Window & { next: Reel | null, longestGame: number }} Reel */

export class Tape {
  /** Each starts where the one before ends. @type {Reel[]} */
  #reels = [];

  get end() {
    return this.#reels.at(-1)?.to ?? -Infinity;
  }

  /** @param {number} time */
  reelAt(time) {
    return this.#reels.find((reel) => reel.from <= time && time <= reel.to);
  }

  /** Go on with a window, or start afresh with one from elsewhere. @param {Window} window */
  add(window) {
    let longestGame = 0;
    for (const event of window.events) {
      if (event.kind === "game") longestGame = Math.max(longestGame, event.time - event.started_at);
    }
    /** @type {Reel} */
    const reel = { ...window, next: null, longestGame };
    const last = this.#reels.at(-1);
    if (last?.to === window.from) last.next = reel;
    else this.#reels = [];
    this.#reels.push(reel);
  }

  /** Free the oldest windows, but none that `time` needs. @param {number} time */
  trim(time) {
    const reels = this.#reels;
    const events = () => reels.reduce((sum, reel) => sum + reel.events.length, 0);
    while (
      (reels[1]?.from ?? time) < time &&
      (reels.length > MOST_WINDOWS || events() > MOST_EVENTS)
    ) {
      reels.shift();
    }
  }
}
