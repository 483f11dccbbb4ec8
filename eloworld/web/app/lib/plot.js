/** Lines with bands around them, and a legend that gives the values under the pointer. */
import uPlot from "../vendor/uplot/uPlot.esm.js";
import { h, setText } from "./dom.js";
import { compact, figure } from "./format.js";
import { INK } from "./palette.js";

/** @typedef {{ mean: number | null, low?: number | null, high?: number | null, text: string }} Point */
/** @typedef {{ label: string, colour: string, isDashed?: boolean, points: (Point | undefined)[] }} Line */
/**
 * @typedef {object} Across
 * @property {number[]} places in rising order
 * @property {(index: number) => string} describe a place
 * @property {(places: number[]) => string[]} label the marks of the axis
 * @property {((most: number) => number[]) | null} [splits] the marks, if not the plot's own
 * @property {number[]} [changes] where to draw a dotted line
 * @property {(place: number) => void} [open] what a click does
 */

export const AXIS = {
  stroke: INK.faint,
  font: "11px Inter, system-ui, sans-serif",
  ticks: { show: false },
};
const MARK_PIXELS = 76;
const MOST_DOTS = 12;

/** Keep a plot the size of its element, until `signal` aborts. @param {uPlot} plot @param {HTMLElement} element @param {AbortSignal} signal */
export function fitTo(plot, element, signal) {
  const sizing = new ResizeObserver(() => {
    const { clientWidth: width, clientHeight: height } = element;
    if (width) plot.setSize({ width, height });
  });
  sizing.observe(element);
  signal.addEventListener("abort", () => {
    sizing.disconnect();
    plot.destroy();
  });
}

/**
 * @param {string} title @param {Across} across @param {Line[]} lines @param {AbortSignal} signal
 * @param {boolean} [withZero] for differences
 */
export function linePlot(title, across, lines, signal, withZero = false) {
  const { places, splits, open } = across;
  const canvas = h("div.canvas", { role: "img", ariaLabel: title });
  const [where, readings] = [h("span.faint"), lines.map(() => h("strong"))];
  /** @param {number | null | undefined} pointed */
  function read(pointed) {
    const index = pointed ?? places.length - 1;
    setText(where, across.describe(index));
    readings.forEach((reading, line) => {
      setText(reading, lines[line]?.points[index]?.text || "–");
    });
  }

  const edge = { width: 0, points: { show: false }, spanGaps: true };
  const plot = new uPlot(
    {
      width: 100,
      height: 100,
      padding: [8, 34, 0, 0],
      legend: { show: false },
      cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
      scales: { x: { time: false }, y: { range: (_, low, high) => range(low, high, withZero) } },
      axes: [
        {
          ...AXIS,
          size: 22,
          gap: 4,
          space: 64,
          grid: { show: false },
          values: (_, marks) => across.label(marks),
          ...(splits && { splits: ({ width }) => splits(Math.max(width / MARK_PIXELS - 1, 1)) }),
        },
        {
          ...AXIS,
          size: 54,
          space: 30,
          grid: { stroke: INK.grid, width: 1 },
          values: (_, marks) => marks.map((at) => (Math.abs(at) < 1e5 ? figure : compact)(at)),
        },
      ],
      series: [{}, ...lines.flatMap((line) => [look(line), edge, edge])],
      bands: lines.map(({ colour }, index) => ({
        series: [3 * index + 2, 3 * index + 3],
        fill: `color-mix(in srgb, ${colour} 20%, transparent)`,
      })),
      hooks: {
        setCursor: [({ cursor }) => read(cursor.idx)],
        drawAxes: [(drawn) => guides(drawn, across.changes ?? [], withZero)],
      },
    },
    [
      places,
      ...lines.flatMap(({ points }) =>
        /** @type {const} */ (["mean", "high", "low"]).map((part) =>
          points.map((point) => point?.[part] ?? null),
        ),
      ),
    ],
    canvas,
  );
  if (open) plot.over.onclick = () => open(places[plot.cursor.idx ?? 0] ?? 0);
  canvas.classList.toggle("clickable", Boolean(open));
  fitTo(plot, canvas, signal);
  read(null);
  const keys = lines.map(({ label, colour, isDashed }, index) => {
    const stroke = h(isDashed ? "span.stroke.dashed" : "span.stroke");
    stroke.style.color = colour;
    return h("span.key", { title: label }, stroke, h("span.clip", {}, label), readings[index]);
  });
  return h(
    "figure.card.plot",
    {},
    h("figcaption", {}, h("h3", {}, title)),
    canvas,
    h("div.keys", {}, where, ...keys),
  );
}

/** @param {Line} line @returns {uPlot.Series} */
function look({ colour, isDashed, points }) {
  const known = points.filter((point) => (point?.mean ?? null) !== null).length;
  return {
    stroke: colour,
    width: 1.75,
    dash: isDashed ? [5, 4] : [],
    spanGaps: true,
    points: { show: known <= MOST_DOTS, size: 6, fill: colour },
  };
}

/** @param {number | null} low @param {number | null} high @param {boolean} withZero @returns {[number, number]} */
function range(low, high, withZero) {
  const ends = [low ?? 0, high ?? 0, ...(withZero ? [0] : [])];
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  const margin = 0.06 * (most - least) || 0.05 * Math.abs(most) || 1;
  return [least - margin, most + margin];
}

/** @param {uPlot} plot @param {number[]} changes @param {boolean} withZero */
function guides(plot, changes, withZero) {
  const { ctx: pen, bbox } = plot;
  pen.save();
  pen.beginPath();
  for (const x of changes.map((place) => plot.valToPos(place, "x", true))) {
    pen.moveTo(x, bbox.top);
    pen.lineTo(x, bbox.top + bbox.height);
  }
  if (withZero) {
    pen.moveTo(bbox.left, plot.valToPos(0, "y", true));
    pen.lineTo(bbox.left + bbox.width, plot.valToPos(0, "y", true));
  }
  pen.setLineDash([2 * devicePixelRatio, 3 * devicePixelRatio]);
  Object.assign(pen, { strokeStyle: INK.faint, lineWidth: devicePixelRatio });
  pen.stroke();
  pen.restore();
}
