/**
 * The followed agent's milestones: as a list, and as dots on its rating curve.
 * @import { Milestone } from "../types.js"
 * @import { timeChart } from "./chart.js"
 * @import { Following } from "./following.js"
 */
import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { oneAtATime } from "../lib/pacing.js";
import { isLive } from "../lib/status.js";

// Telling a career reads all of it, so that of a live run is not told again each second.
const LIVE_MS = 10_000;
const RISES = ["promotion", "climb", "peak", "upset", "victim"];
const FALLS = ["demotion", "fall", "slump", "shock", "nemesis"];

/**
 * @param {Following} following @param {ReturnType<typeof timeChart>} chart
 * @param {AbortSignal} signal @param {(error: unknown) => void} fail
 */
export function story(following, chart, signal, fail) {
  const { player } = following;
  const list = h("div.scroller.events.story");
  const dots = h("div.milestones", { role: "group", ariaLabel: "Milestones" });
  /** @type {{ milestone: Milestone, row: HTMLElement, dot: HTMLElement }[]} */
  let entries = [];
  let told = { id: /** @type {number | null} */ (null), reach: 0, at: 0 };

  function place() {
    for (const { milestone, dot } of entries) chart.place(dot, milestone.time, milestone.rating);
  }

  /** @param {Milestone[]} milestones */
  function tell(milestones) {
    entries = milestones.map((milestone) => {
      const { time, kind, text } = milestone;
      const mood = RISES.includes(kind) ? "rise" : FALLS.includes(kind) ? "fall" : "level";
      const onclick = () => player.visit(time);
      const title = `${text}, ${player.calendar.when(time)}`;
      // The list has the same buttons, for the keyboard.
      const dot = h(`button.plain.dot.${mood}`, { onclick, title, ariaLabel: title, tabIndex: -1 });
      dot.onpointerdown = (event) => event.stopPropagation(); // or the chart would scrub
      const when = h("span.faint", {}, player.calendar.brief(time));
      const parts = [when, h(`span.dot.${mood}`), h("span", {}, text)];
      return { milestone, dot, row: h("button.milestone.plain", { onclick }, ...parts) };
    });
    fill(list, ...entries.map(({ row }) => row));
    fill(dots, ...entries.map(({ dot }) => dot));
    place();
  }

  const load = oneAtATime(async () => {
    const { id } = told;
    if (id === null) return;
    const { items } = await api.milestones(player.run.id, id, signal);
    if (id !== told.id) return;
    tell(items);
    show();
  }, fail);

  function show() {
    const [id, { run, time }] = [following.agent?.id ?? null, player];
    const isDue = !isLive(run) || performance.now() > told.at + LIVE_MS;
    if (id !== told.id) tell([]);
    if (id !== told.id || (run.time !== told.reach && isDue)) {
      told = { id, reach: run.time, at: performance.now() };
      load();
    }
    for (const { milestone, row } of entries) row.classList.toggle("ahead", milestone.time > time);
  }

  chart.over.append(dots);
  chart.onDraw(place);
  return {
    list,
    show,
    forget() {
      told.id = null;
    },
  };
}
