/** Keeping what the service tells of a moment up with the playhead. @import { Player } from "./player.js" */
import { oneAtATime } from "../../lib/pacing.js";

const PLAYING_MS = 700;

/**
 * A function to call often. It loads anew if the time or the subject differs, and in play rarely.
 * @param {Player} player @param {() => string} subject
 * @param {(time: number) => Promise<void>} load @param {(error: unknown) => void} fail
 */
export function trailing(player, subject, load, fail) {
  let last = { subject: "", time: Number.NaN, at: 0 };
  const refresh = oneAtATime(() => load(last.time), fail);
  return () => {
    const now = { subject: subject(), time: player.time, at: performance.now() };
    const isDue = now.time !== last.time && (!player.isPlaying || now.at > last.at + PLAYING_MS);
    if (player.run.time === 0 || !(isDue || now.subject !== last.subject)) return;
    last = now;
    refresh();
  };
}
