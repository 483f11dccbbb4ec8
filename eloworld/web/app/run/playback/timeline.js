/**
 * The controls of playback, and the population by grade along the scrubber.
 * @import { TimelineMark } from "../../types.js"
 * @import { Palette } from "../../lib/palette.js"
 * @import { Player } from "./player.js"
 */
import { api } from "../../lib/api.js";
import { fill, h, icon, iconButton, setText } from "../../lib/dom.js";
import { compact, whole } from "../../lib/format.js";
import { oneAtATime } from "../../lib/pacing.js";
import { INK } from "../../lib/palette.js";
import { timeChart } from "../chart.js";
import { dateField } from "./date-field.js";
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
  const unit = h("span.faint");
  const marks = h("div.marks", { role: "group", ariaLabel: "Changes and spite" });
  const { calendar } = player;
  let marked = "";
  const extent = h("span.faint");
  const scrubber = h("input.scrubber", {
    type: "range",
    step: "any",
    ariaLabel: "Time",
    oninput: () => player.scrub(scrubber.valueAsNumber),
  });
  const speed = h(
    "select",
    {
      ariaLabel: "Speed",
      title: `${calendar.turnName} per second`,
      onchange: () => {
        player.setSpeed(Number(speed.value));
        speed.blur();
      },
    },
    ...SPEEDS.map((value) => h("option", { value: String(value) }, `${value}×`)),
  );
  const [tools, date] = [h("div.row"), dateField(player)];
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
      h("span.time", {}, unit, clock, extent),
      date.element,
      h("h2.caption", {}, "Population by grade"),
      tools,
    ),
    marks,
    scrubber,
    chart.element,
  );

  return {
    element,
    tools,
    refresh: oneAtATime(async () => {
      if (player.run.time === 0) return;
      const { id } = player.run;
      const [{ times, grades }, { items }] = await Promise.all([api.grades(id), api.marks(id)]);
      if (marked !== JSON.stringify(items)) fill(marks, ...items.map((mark) => flag(mark, player)));
      marked = JSON.stringify(items);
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
      marks.style.setProperty("--end", String(run.time || 1));
      const [before = "", after = ""] = calendar.around(time, run.time);
      setText(unit, before);
      setText(clock, isPlaying ? calendar.brief(time) : calendar.precise(time));
      setText(extent, after);
      date.show();
      chart.show();
    },
  };
}

/** @param {TimelineMark} mark @param {Player} player */
function flag({ time, kind, count, text }, player) {
  const more = count > 1 ? ` (${whole(count)} close together)` : "";
  const title = `${text}, ${player.calendar.when(time)}${more}`;
  const button = h(
    "button.plain",
    // Spite can have hundreds of marks, too many to tab through.
    {
      title,
      ariaLabel: title,
      tabIndex: kind === "spite" ? -1 : 0,
      onclick: () => player.visit(time),
    },
    h(`span.mark.${kind}`),
  );
  button.style.setProperty("--time", String(time));
  return button;
}
