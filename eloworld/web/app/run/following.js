/**
 * The agent being followed: its story, and the trail that leads to where it now is.
 * @import { AgentInFull, Step } from "../types.js"
 * @import { Player } from "./player.js"
 */
import { api } from "../lib/api.js";
import { oneAtATime } from "../lib/pacing.js";

const TRAIL_TURNS = 40;

export class Following {
  /** @type {number | null} */
  id = null;
  /** Null until it has loaded. @type {AgentInFull | null} */
  agent = null;
  /** @type {Step[]} */
  trail = [];
  /** @type {unknown} */
  error = null;
  #jumps = -1;

  /** @param {Player} player @param {() => void} onChange */
  constructor(player, onChange) {
    this.player = player;
    this.onChange = onChange;
    /** @param {unknown} error */
    const fail = (error) => {
      this.error = error;
      onChange();
    };
    this.refresh = oneAtATime(() => this.#loadStory(), fail);
    this.retrace = oneAtATime(() => this.#loadTrail(), fail);
  }

  /** @param {number | null} id */
  follow(id) {
    if (id === this.id) return;
    Object.assign(this, { id, agent: null, trail: [], error: null });
    this.#jumps = -1;
    this.refresh();
    this.onChange();
  }

  /** Follow whoever is some places further down the ladder, or else the leader. @param {number} places */
  shift(places) {
    const ladder = this.player.world?.ladder ?? [];
    const rank = ladder.findIndex((agent) => agent.id === this.id);
    const next = ladder[rank < 0 ? 0 : rank + places];
    if (next) this.follow(next.id);
  }

  /** Keep the trail up with the playhead: anew after a jump, else a step at a time. */
  track() {
    const { world, jumps, run } = this.player;
    if (this.id === null || !world) return;
    if (jumps !== this.#jumps) {
      this.#jumps = jumps;
      this.retrace();
    }
    const [agent, last] = [world.agents.get(this.id), this.trail.at(-1)];
    const since = world.time - TRAIL_TURNS * run.turn_time;
    this.trail = this.trail.filter(({ time }) => since <= time && time <= world.time);
    if (agent && (last?.x !== agent.x || last.y !== agent.y)) {
      this.trail.push({ time: world.time, x: agent.x, y: agent.y });
    }
  }

  async #loadStory() {
    const { id } = this;
    if (id === null) return;
    const agent = await api.agent(this.player.run.id, id);
    if (id !== this.id) return;
    Object.assign(this, { agent, error: null });
    this.onChange();
  }

  async #loadTrail() {
    const { id } = this;
    const { run, time, jumps } = this.player;
    if (id === null) return;
    const from = Math.max(time - TRAIL_TURNS * run.turn_time, 0);
    const steps = await api.trail(run.id, id, { from, to: time, limit: 1000 });
    if (id !== this.id || jumps !== this.player.jumps) return;
    this.trail = [...steps.items, ...this.trail.filter((step) => step.time > time)];
    this.onChange();
  }
}
