/**
 * The controls of playback, and the population by grade along the scrubber.
 * @import { Palette } from "../lib/palette.js"
 * @import { Player } from "./player.js"
 */
import { api } from "../lib/api.js";
import { fill, h, icon, iconButton, setText } from "../lib/dom.js";
import { compact, moment } from "../lib/format.js";
import { oneAtATime } from "../lib/pacing.js";
import { INK } from "../lib/palette.js";
import { timeChart } from "./chart.js";
import { SPEEDS } from "./player.js";

/**
 * @param {Player} player @param {Palette} palette @param {AbortSignal} signal
 * @param {(error: unknown) => void} fail
 */
export function timeline(player, palette, signal, fail) {
  // Each area is the total up to its grade, so the top grade's is drawn first and covered in turn.
  const fromTop = palette.grades.toReversed();
  const chart = timeChart(player, signal, {
    series: fromTop.map(({ colour }) => ({
      fill: `color-mix(in srgb, ${colour} 82%, ${INK.ground})`,
      stroke: INK.ground,
      width: 0.75,
    })),
    y: { range: (_, __, most) => [0, 1.03 * (most || 1)] },
    label: compact,
  });
  chart.element.role = "img";
  chart.element.ariaLabel = "Population by grade over time";
  const toggle = h("button.primary.round", { onclick: () => player.toggle() });
  const clock = h("strong.clock");
  const extent = h("span.faint");
  const scrubber = h("input.scrubber", {
    type: "range",
    step: "any",
    ariaLabel: "Time",
    oninput: () => player.seek(scrubber.valueAsNumber),
  });
  const speed = h(
    "select",
    {
      ariaLabel: "Speed",
      title: "Turns per second",
      onchange: () => {
        player.setSpeed(Number(speed.value));
        speed.blur();
      },
    },
    ...SPEEDS.map((value) => h("option", { value: String(value) }, `${value}×`)),
  );
  const element = h(
    "section.timeline",
    { ariaLabel: "Playback" },
    h(
      "div.row",
      {},
      iconButton("first", "Go to the start", () => player.seek(0)),
      toggle,
      iconButton("last", "Go to the end", () => player.seek(Infinity)),
      speed,
      h("span.time", {}, h("span.faint", {}, "time "), clock, extent),
      h("h2.caption", {}, "Population by grade"),
    ),
    scrubber,
    chart.element,
  );

  return {
    element,
    refresh: oneAtATime(async () => {
      if (player.run.time === 0) return;
      const { times, grades } = await api.grades(player.run.id);
      let sums = times.map(() => 0);
      const stacked = palette.grades.map(({ name }) => {
        sums = sums.map((sum, index) => sum + (grades[name]?.[index] ?? 0));
        return sums;
      });
      chart.setData(times, stacked.reverse());
    }, fail),
    show() {
      const { time, run, isPlaying } = player;
      const action = isPlaying ? "Pause" : "Play";
      if (toggle.title !== action) {
        Object.assign(toggle, { title: action, ariaLabel: action });
        fill(toggle, icon(isPlaying ? "pause" : "play"));
      }
      if (speed.value !== String(player.speed) && document.activeElement !== speed) {
        speed.value = String(player.speed);
      }
      Object.assign(scrubber, { max: String(run.time), value: String(time), disabled: !run.time });
      scrubber.style.setProperty("--played", `${(100 * time) / (run.time || 1)}%`);
      setText(clock, moment(time, run.turn_time));
      setText(extent, ` of ${moment(run.time, run.turn_time).replace(/\.0+$/, "")}`);
      chart.show();
    },
  };
}
