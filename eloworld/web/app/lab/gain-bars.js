/** Differences drawn from a line at 0, all to one scale. */
import { h } from "../lib/dom.js";

/**
 * One with an interval is a dot on a line, coloured only if that excludes 0. Another is a bar.
 * @param {{ mean: number | null, low?: number | null, high?: number | null }[]} gains
 */
export function gainBars(gains) {
  const ends = gains.flatMap(({ mean, low, high }) => [mean ?? 0, low ?? 0, high ?? 0]);
  const reach = ends.reduce((most, end) => Math.max(most, Math.abs(end)), 1e-6);
  /** @param {HTMLElement} part @param {number} from @param {number} to */
  function spanning(part, from, to) {
    part.style.left = `${50 + (48 * Math.min(from, to)) / reach}%`;
    part.style.width = `${(48 * Math.abs(to - from)) / reach}%`;
    return part;
  }
  return gains.map(({ mean, low, high }) => {
    if (mean === null) return h("div.gain-bar");
    const [least, most] = low === undefined ? [mean, mean] : [low ?? 0, high ?? 0];
    const mood = least > 0 ? "rise" : most < 0 ? "fall" : "level";
    if (low === undefined) return h(`div.gain-bar.${mood}`, {}, spanning(h("span.bar"), 0, mean));
    const interval = spanning(h("span.interval"), low ?? mean, high ?? mean);
    return h(`div.gain-bar.${mood}`, {}, interval, spanning(h("span.centre"), mean, mean));
  });
}
