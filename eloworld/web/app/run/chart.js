/** A uPlot chart over a run's time, with a playhead. Clicking or dragging on it seeks. */
/** @import { Player } from "./playback/player.js" */
import { h } from "../lib/dom.js";
import { clamp } from "../lib/format.js";
import { INK } from "../lib/palette.js";
import { AXIS, fitTo } from "../lib/plot.js";
import uPlot from "../vendor/uplot/uPlot.esm.js";

// The scrubber's margins in run.css match these, so that its thumb stays under the playhead.
const [LEFT, RIGHT] = [44, 16];
const DATE_PIXELS = 76;

/**
 * @param {Player} player @param {AbortSignal} signal
 * @param {{ series: uPlot.Series[], y: uPlot.Scale, label: (value: number) => string }} look
 */
export function timeChart(player, signal, { series, y, label }) {
  const element = h("div.chart.blank");
  const playhead = h("div.playhead");
  const { calendar } = player;
  const plot = new uPlot(
    {
      width: 100,
      height: 100,
      padding: [6, RIGHT, 0, 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
      scales: { x: { time: false, range: () => [0, player.run.time || 1] }, y },
      axes: [
        {
          ...AXIS,
          size: 20,
          gap: 4,
          space: 64,
          grid: { show: false },
          values: (_, times) => calendar.axis(times),
          ...(calendar.splits && {
            splits: (plot, _, __, end) =>
              calendar.splits?.(end, Math.max((plot.width - LEFT - RIGHT) / DATE_PIXELS, 1)) ?? [],
          }),
        },
        {
          ...AXIS,
          size: LEFT,
          space: 22,
          grid: { stroke: INK.grid, width: 1 },
          values: (_, values) => values.map((value) => (value % 1 ? "" : label(value))),
        },
      ],
      series: [{}, ...series.map((each) => ({ points: { show: false }, ...each }))],
    },
    [[], ...series.map(() => [])],
    element,
  );
  plot.over.append(playhead);
  /** @param {PointerEvent} event */
  const seek = (event) => {
    const share = (event.clientX - plot.over.getBoundingClientRect().left) / plot.over.clientWidth;
    player.scrub(clamp(share, 0, 1) * player.run.time);
  };
  plot.over.onpointerdown = (event) => {
    plot.over.setPointerCapture(event.pointerId);
    seek(event);
  };
  plot.over.onpointermove = (event) => {
    if (plot.over.hasPointerCapture(event.pointerId)) seek(event);
  };
  fitTo(plot, element, signal);
  return {
    element,
    /** Marks placed by `place` go here. */
    over: plot.over,
    /** @param {HTMLElement} mark @param {number} time @param {number} value */
    place(mark, time, value) {
      const { min = 0, max = 1 } = plot.scales.y ?? {};
      mark.style.left = `${(100 * time) / (player.run.time || 1)}%`;
      mark.style.top = `${100 * clamp((max - value) / (max - min || 1), 0, 1)}%`;
    },
    /** @param {() => void} listener called whenever the axes may have moved */
    onDraw(listener) {
      plot.hooks.draw = [listener];
    },
    /** @param {number[]} times @param {number[][]} values */
    setData(times, values) {
      plot.setData([times, ...values]);
      element.classList.toggle("blank", times.length === 0);
    },
    show() {
      const max = player.run.time;
      if (max && plot.scales.x?.max !== max) plot.setScale("x", { min: 0, max });
      playhead.style.left = `${(100 * player.time) / (player.run.time || 1)}%`;
    },
  };
}
