/** The playhead: where it is, how it moves, and fetching the log just ahead of it. */
/** @import { RunInFull } from "../types.js" */
import { api } from "../lib/api.js";
import { clamp } from "../lib/format.js";
import { oneAtATime } from "../lib/pacing.js";
import { isLive } from "../lib/status.js";
import { Tape } from "./tape.js";
import { World } from "./world.js";

/** In turns a second. */
export const SPEEDS = [0.5, 1, 2, 5, 10, 25, 100];
/** An event has happened from one tick after its time. */
export const TICK = 1e-6;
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
  #onChange;
  #load;

  /** @param {RunInFull} run @param {() => void} onChange */
  constructor(run, onChange) {
    this.run = run;
    this.#onChange = onChange;
    this.#load = oneAtATime(
      () => this.#fetch(),
      (error) => {
        this.error = error;
        this.pause();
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

  /** Pause, and move by some turns. @param {number} turns */
  step(turns) {
    this.isPlaying = false;
    this.seek(this.time + turns * this.run.turn_time);
  }

  /** Pause just after the event at this time. @param {number} time */
  visit(time) {
    this.isPlaying = false;
    this.seek(time + TICK);
  }

  play() {
    this.isPlaying = true;
    this.error = null;
    if (this.time >= this.run.time && !isLive(this.run)) this.seek(0);
    else this.#sync();
  }

  pause() {
    this.isPlaying = false;
    this.#onChange();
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
    const turn = this.run.turn_time;
    // Short of the log's end it keeps some in hand, since games under way are found ahead.
    const limit = end < this.run.time ? Math.max(end - 2 * turn, this.time) : end;
    if (!this.#isJumping) this.time = Math.min(this.time + seconds * this.speed * turn, limit);
    if (this.time >= this.run.time && !isLive(this.run)) this.isPlaying = false;
    this.#sync();
  }

  #sync() {
    const reel = this.#tape.reelAt(this.time);
    if (reel) {
      if (!this.world?.leadsTo(reel) || this.time < this.world.time) {
        const earlier = this.#tape.reelAt(this.time - this.run.turn_time) ?? reel;
        this.world = new World(earlier, this.run.turn_time);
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
    const [turn, end] = [run.turn_time, this.#tape.end];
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
