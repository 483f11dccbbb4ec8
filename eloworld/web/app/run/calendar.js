/**
 * How a run's times are read and written: as plain numbers, as dates, or as numbers of games.
 * @import { RunInFull } from "../types.js"
 */
import { compact, exact, whole } from "../lib/format.js";
import { isImport } from "../lib/status.js";

/** An event has happened from one tick after its time. */
export const TICK = 1e-6;
const DAY_MS = 86_400_000;
const TURNS_IN_AN_IMPORT = 500;
const MONTH_STEPS = [1, 2, 3, 6, ...[1, 2, 5, 10, 20, 50, 100, 200, 500, 2000].map((n) => 12 * n)];

/** @param {RunInFull} run */
export function calendarOf(run) {
  if (run.epoch !== null) return new Dates(run.epoch, run.time);
  if (isImport(run)) return new GameNumbers(powerOfTenUpTo(run.time / TURNS_IN_AN_IMPORT, 1));
  // A wait is short beside the game and the rest that make up a turn in a queue.
  return new Calendar(run.has_map ? run.turn_time : powerOfTenUpTo(run.turn_time / 4, TICK));
}

/** @param {number} value @param {number} least */
function powerOfTenUpTo(value, least) {
  return 10 ** Math.floor(Math.log10(Math.max(value, least)));
}

export class Calendar {
  /** Whether the playhead rests only on multiples of `grain`, even in play. */
  isStepped = false;
  turnName = "Turns";
  /** The marks of an axis, if not the chart's own. @type {((end: number, most: number) => number[]) | null} */
  splits = null;

  /** @param {number} turn the time that one step of playback covers */
  constructor(turn) {
    this.turn = turn;
    this.digits = turn >= 1 ? 1 : Math.min(6, 1 - Math.floor(Math.log10(turn)));
    /** The finest time that `brief` tells apart. */
    this.grain = 10 ** -this.digits;
    const digits = { minimumFractionDigits: this.digits, maximumFractionDigits: this.digits };
    this.rounded = new Intl.NumberFormat("en", digits).format;
  }

  /** @param {number} time */
  snap(time) {
    return Number((Math.round(time / this.grain) * this.grain).toFixed(6));
  }

  /** The first time to stop at that shows an event. @param {number} time */
  after(time) {
    return this.isStepped ? Math.floor(time) + 1 : time + TICK;
  }

  /** @param {number} time */
  brief(time) {
    return this.rounded(time);
  }

  /** Unrounded, so that `standings --at` gives the same ladder. @param {number} time */
  precise(time) {
    return this.snap(time) === time ? this.brief(time) : exact(time);
  }

  /** The words before and after the clock. @param {number} _time @param {number} end */
  around(_time, end) {
    return ["time ", ` of ${exact(end)}`];
  }

  /** @param {number} time */
  when(time) {
    return `at time ${this.brief(time)}`;
  }

  /** @param {number} time */
  toAddress(time) {
    return String(Number(time.toFixed(6)));
  }

  /** NaN if it is no time. @param {string} text */
  fromAddress(text) {
    return text.trim() ? Number(text) : Number.NaN;
  }

  /** What `fromAddress` takes, in words. @param {number} end */
  range(end) {
    return `a number from 0 to ${this.toAddress(end)}`;
  }

  /** @param {number[]} times */
  axis(times) {
    return times.map((time) => (time >= 1e6 ? compact(time) : exact(time)));
  }
}

class GameNumbers extends Calendar {
  /** @param {number} turn */
  constructor(turn) {
    super(turn);
    Object.assign(this, { isStepped: true, grain: 1, turnName: `Steps of ${whole(turn)} games` });
  }

  /** @override @param {number} time */
  brief(time) {
    return whole(time);
  }

  /** @override @param {number} time @param {number} end */
  around(time, end) {
    return ["before game ", time < end ? ` of ${whole(end - 1)}` : ", the end"];
  }

  /** @override @param {number} time */
  when(time) {
    return `at game ${whole(time)}`;
  }

  /** @override @param {number[]} times */
  axis(times) {
    return super.axis(times).map((label, index) => (Number.isInteger(times[index]) ? label : ""));
  }
}

class Dates extends Calendar {
  /** @param {string} epoch @param {number} end */
  constructor(epoch, end) {
    const turn = [365, 30, 7].find((days) => days <= end / TURNS_IN_AN_IMPORT) ?? 1;
    super(turn);
    const turnName = turn === 1 ? "Days" : `Steps of ${turn} days`;
    Object.assign(this, { isStepped: true, grain: 1, turnName });
    this.epoch = Date.parse(epoch);
    this.splits = this.#roundDates;
  }

  /** @param {number} time */
  #date(time) {
    return new Date(this.epoch + Math.round(time * DAY_MS));
  }

  /** @override @param {number} time */
  brief(time) {
    return this.#date(time).toISOString().slice(0, 10);
  }

  /** @override @param {number} time */
  precise(time) {
    const hour = time % 1 ? ` ${this.#date(time).toISOString().slice(11, 16)}` : "";
    return this.brief(time) + hour;
  }

  /** @override @param {number} time */
  around(time) {
    return [time % 1 ? "" : "start of ", ""];
  }

  /** @override @param {number} time */
  when(time) {
    return `on ${this.brief(time)}`;
  }

  /** @override @param {number} time */
  toAddress(time) {
    return time % 1 ? super.toAddress(time) : this.brief(time);
  }

  /** @override @param {string} text */
  fromAddress(text) {
    if (!/^\d{4}-\d\d-\d\d$/.test(text)) return super.fromAddress(text);
    const time = (Date.parse(text) - this.epoch) / DAY_MS;
    // Some browsers take 30 February for a day in March.
    return !Number.isNaN(time) && this.brief(time) === text ? time : Number.NaN;
  }

  /** @override @param {number} end */
  range(end) {
    return `a date, year first, from ${this.brief(0)} to ${this.brief(end)}`;
  }

  /** Days, or else the first days of evenly spaced months or years. @param {number} end @param {number} most */
  #roundDates(end, most) {
    const days = Math.max(Math.ceil(end / most), 1);
    if (days < 20) return Array.from({ length: end / days + 1 }, (_, index) => index * days);
    const step = MONTH_STEPS.find((months) => 30.5 * months >= days) ?? Infinity;
    const first = this.#date(0);
    const times = [];
    let month = step * Math.floor((12 * first.getUTCFullYear() + first.getUTCMonth()) / step);
    for (; ; month += step) {
      const time = (new Date(0).setUTCFullYear(0, month, 1) - this.epoch) / DAY_MS;
      if (!(time <= end)) return times;
      if (time >= 0) times.push(time);
    }
  }

  /** @override @param {number[]} times */
  axis(times) {
    const dates = times.map((time) => this.brief(time));
    const shared = ["-01-01", "-01"].find((tail) => dates.every((date) => date.endsWith(tail)));
    return dates.map((date) => date.slice(0, date.length - (shared?.length ?? 0)));
  }
}
