/** The playhead: where it is, how it moves, and fetching the log just ahead of it. */
/** @import { RunInFull } from "../../types.js" */
import { api } from "../../lib/api.js";
import { clamp } from "../../lib/format.js";
import { oneAtATime } from "../../lib/pacing.js";
import { isLive } from "../../lib/status.js";
import { calendarOf } from "../calendar.js";
import { World } from "../world.js";
import { Tape } from "./tape.js";

/** In turns a second. */
export const SPEEDS = [0.5, 1, 2, 5, 10, 25, 100];
const TURNS_AHEAD = 4;
const SECONDS_AHEAD = 1.5;

export class Player {
  time = 0;
  speed = 2;
  isPlaying = false;
  /** It lags behind `time` while a jump is loading. @type {World | null} */
  world = null;
  /** Counts the jumps that have landed. */
  jumps = 0;
  /** Why the log could not be fetched. @type {unknown} */
  error = null;
  #tape = new Tape();
  #isJumping = true;
  /** Time played that has yet to add up to a whole step of the calendar. */
  #spare = 0;
  #onChange;
  #load;

  /** @param {RunInFull} run @param {() => void} onChange */
  constructor(run, onChange) {
    this.run = run;
    this.calendar = calendarOf(run);
    this.#onChange = onChange;
    this.#load = oneAtATime(
      () => this.#fetch(),
      (error) => {
        this.error = error;
        this.isPlaying = false;
        onChange();
      },
    );
  }

  get isLoading() {
    return this.#isJumping && this.run.time > 0 && !this.error;
  }

  /** @param {RunInFull} run */
  update(run) {
    this.run = run;
    this.error = null;
    this.#sync();
  }

  /** @param {number} time */
  seek(time) {
    this.time = clamp(Math.round(time * 1e6) / 1e6, 0, this.run.time);
    this.#isJumping = true;
    this.error = null;
    this.#sync();
  }

  /** Go to the nearest time that the clock shows unrounded. @param {number} time */
  scrub(time) {
    this.seek(time >= this.run.time ? time : this.calendar.snap(time));
  }

  /** @param {number} time */
  pauseAt(time) {
    this.isPlaying = false;
    this.seek(time);
  }

  /** Pause, and move by some turns. @param {number} turns */
  step(turns) {
    this.pauseAt(this.calendar.snap(this.time + turns * this.calendar.turn));
  }

  /** Pause just after the event at this time. @param {number} time */
  visit(time) {
    this.pauseAt(this.calendar.after(time));
  }

  play() {
    this.isPlaying = true;
    this.error = null;
    if (this.time >= this.run.time && !isLive(this.run)) this.seek(0);
    else this.#sync();
  }

  pause() {
    this.isPlaying = false;
    // Without moves, places come only from frames, so it takes the frame that opening here would.
    if (this.run.has_map && !this.run.settings.record.moves) this.#tape = new Tape();
    this.scrub(this.time);
  }

  toggle() {
    if (this.isPlaying) this.pause();
    else this.play();
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
    this.#sync();
  }

  /** Let some real time pass. Playing waits at the end of what has been fetched. @param {number} seconds */
  tick(seconds) {
    if (!this.isPlaying) return;
    const { end } = this.#tape;
    const { turn, isStepped } = this.calendar;
    // Short of the log's end it keeps some in hand, since games under way are found ahead.
    const limit = end < this.run.time ? Math.max(end - 2 * turn, this.time) : end;
    const due = this.#spare + seconds * this.speed * turn;
    this.#spare = isStepped ? due % 1 : 0;
    if (!this.#isJumping) {
      const time = Math.min(this.time + (isStepped ? Math.floor(due) : due), limit);
      this.time = isStepped && time < this.run.time ? Math.max(Math.floor(time), this.time) : time;
    }
    if (this.time >= this.run.time && !isLive(this.run)) return this.pause();
    this.#sync();
  }

  #sync() {
    const reel = this.#tape.reelAt(this.time);
    if (reel) {
      if (!this.world?.leadsTo(reel) || this.time < this.world.time) {
        const earlier = this.#tape.reelAt(this.time - this.calendar.turn) ?? reel;
        this.world = new World(earlier, this.calendar.turn);
      }
      this.world.advance(this.time);
      this.jumps += Number(this.#isJumping);
      this.#isJumping = false;
    }
    if (this.#wanted()) this.#load();
    this.#onChange();
  }

  /** The span to fetch next, if any. @returns {[number, number] | null} */
  #wanted() {
    const { time, run } = this;
    const [turn, end] = [this.calendar.turn, this.#tape.end];
    if (run.time === 0 || this.error) return null;
    const isNear = time > end && time - end <= turn;
    if (!isNear && !this.#tape.reelAt(time)) {
      return [Math.max(time - turn, 0), time + TURNS_AHEAD * turn];
    }
    const turns = Math.max(TURNS_AHEAD - 1, this.isPlaying ? this.speed * SECONDS_AHEAD : 0);
    return end < Math.min(time + turns * turn, run.time) ? [end, end + 2 * turns * turn] : null;
  }

  async #fetch() {
    const span = this.#wanted();
    if (!span) return;
    this.#tape.add(await api.frames(this.run.id, span[0], Math.min(span[1], this.run.until)));
    this.#tape.trim(this.time);
    this.#sync();
  }
}
