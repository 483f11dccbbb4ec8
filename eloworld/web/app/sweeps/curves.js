/**
 * A sweep's means and differences as lines with bands: along a key, and over time.
 * @import { Cell, ComparedSetting, SweepComparison, SweepState } from "../types.js"
 * @import { Across } from "../lib/plot.js"
 */
import { lookOf } from "../lab/answer.js";
import { exact } from "../lib/format.js";
import { colourAmong } from "../lib/palette.js";
import { linePlot } from "../lib/plot.js";

const FEWEST_ON_A_CURVE = 3;

/** @typedef {{ look: { label: string, colour: string }, cells: (Cell | undefined)[], settings: (ComparedSetting | undefined)[] }} Strand */

/** With a second key, its values take the colours in place of the cohorts. @param {SweepState} sweep @param {SweepComparison} result @param {AbortSignal} shown */
export function curves({ varied }, { settings, measures, cohorts }, shown) {
  const keys = Object.entries(varied);
  const [along] = keys
    .filter(([, labels]) => labels.length >= FEWEST_ON_A_CURVE && labels.every(isNumber))
    .sort(([, one], [, other]) => other.length - one.length);
  const combinations = keys.reduce((count, [, labels]) => count * labels.length, 1);
  if (!along || keys.length > 2 || settings.length < combinations) return [];
  const [key, labels] = [along[0], along[1].toSorted((one, other) => Number(one) - Number(other))];
  const across = keyAcross(key, labels);
  /** @param {Strand["look"]} look @param {Cell[]} cells @param {(setting: ComparedSetting) => boolean} isIts @returns {Strand} */
  function strand(look, cells, isIts) {
    const places = labels.map((value) =>
      settings.findIndex((each) => each.values[key] === value && isIts(each)),
    );
    return {
      look,
      cells: places.map((at) => cells[at]),
      settings: places.map((at) => settings[at]),
    };
  }
  const [other, values = []] = keys.find(([name]) => name !== key) ?? [];
  if (!other) {
    const strands = measures.map(({ who, cells }) =>
      strand(lookOf(who, cohorts, measures.length < 2), cells, () => true),
    );
    return meanAndDifference(`by ${key}`, across, strands, shown);
  }
  return measures.flatMap(({ who, cells }) => {
    const strands = values.map((value, place) =>
      strand(
        { label: value, colour: colourAmong(place, values.length) },
        cells,
        (each) => each.values[other] === value,
      ),
    );
    return meanAndDifference(`of ${who} by ${key}, for each ${other}`, across, strands, shown);
  });
}

/** @param {SweepComparison} result @param {AbortSignal} shown */
export function overTime({ settings, measures }, shown) {
  return measures.flatMap(({ who, course }) => {
    if (course.length < 2) return [];
    const places = course.map(({ time }) => time);
    /** @type {Across} */
    const across = {
      places,
      describe: (index) => `at time ${exact(places[index] ?? 0)}`,
      label: (marks) => marks.map(exact),
    };
    const strands = settings.map((setting, index) => ({
      look: { label: setting.label, colour: colourAmong(index, settings.length) },
      cells: course.map(({ cells }) => cells[index]),
      settings: course.map(() => setting),
    }));
    return meanAndDifference(`of ${who} over time`, across, strands, shown);
  });
}

/** @param {string} subject @param {Across} across @param {Strand[]} strands @param {AbortSignal} shown */
function meanAndDifference(subject, across, strands, shown) {
  const means = strands.map(({ look, cells }) => ({
    ...look,
    points: cells.map((cell) => cell?.value),
  }));
  const differences = strands.map(({ look, cells, settings }) => ({
    ...look,
    points: cells.map((cell, index) =>
      // A baseline's difference from itself is 0, and anchors the line.
      settings[index]?.is_baseline && cell?.value.n && !cell.difference.n
        ? { mean: 0, low: 0, high: 0, text: "baseline" }
        : cell?.difference,
    ),
  }));
  const isCompared = strands.some(({ cells }) => cells.some((cell) => cell?.difference.n));
  return [
    linePlot(`Mean ${subject}`, across, means, shown),
    ...(isCompared ? [linePlot(`Difference ${subject}`, across, differences, shown, true)] : []),
  ];
}

/** @param {string} label */
function isNumber(label) {
  return label.trim() !== "" && Number.isFinite(Number(label));
}

/** Logarithmic for values that it spaces more evenly, such as doublings. @param {string} key @param {string[]} labels @returns {Across} */
function keyAcross(key, labels) {
  const values = labels.map(Number);
  /** The narrowest gap, as a share of the whole. @param {number[]} places */
  const evenness = (places) =>
    Math.min(...places.slice(1).map((place, index) => place - (places[index] ?? 0))) /
    ((places.at(-1) ?? 0) - (places[0] ?? 0));
  const logs = values.map(Math.log);
  const places = evenness(logs) > 1.4 * evenness(values) ? logs : values;
  return {
    places,
    describe: (index) => `${key} = ${labels[index]}`,
    label: (marks) => marks.map((mark) => labels[places.indexOf(mark)] ?? ""),
    splits: (most) =>
      places.filter((_, index) => index % Math.ceil(places.length / most / 2) === 0),
  };
}
