/**
 * The agent being followed: its story, its skill, and the trail that leads to where it now is.
 * @import { AgentInFull, CareerEvent, Step } from "../types.js"
 * @import { Player } from "./playback/player.js"
 */
import { api, isOutage } from "../lib/api.js";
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
  /** A learner's games from some time on. The log has its skill only in these. */
  #coming = { id: 0, from: 0, to: 0, games: /** @type {CareerEvent[]} */ ([]) };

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
    this.lookAhead = oneAtATime(() => this.#loadComing(), fail);
  }

  get isLearner() {
    return this.agent !== null && this.player.run.learners.includes(this.agent.cohort);
  }

  /** At the playhead; null if unknown. A learner's is what it brings to its next game. */
  get skill() {
    const { agent, player } = this;
    const now = agent && player.world?.agents.get(agent.id);
    if (!agent || !now || !this.isLearner) return now?.skill ?? null;
    if (!this.#knowsWhatComes()) return null;
    const next = this.#coming.games.find(({ time }) => time >= player.time);
    const hasItems = Object.keys(player.run.settings.items).length > 0;
    return next ? next.skill : hasItems ? null : agent.skill;
  }

  /** Ask again for what an outage kept from it; say whether there was any. */
  recover() {
    if (!isOutage(this.error)) return false;
    this.error = null;
    this.#jumps = -1;
    this.refresh();
    return true;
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
    const { world, jumps, run, calendar } = this.player;
    if (this.id === null || !world) return;
    if (this.isLearner && !this.error && !this.#knowsWhatComes()) this.lookAhead();
    if (!run.has_map) return;
    if (jumps !== this.#jumps) {
      this.#jumps = jumps;
      this.retrace();
    }
    const [agent, last] = [world.agents.get(this.id), this.trail.at(-1)];
    const since = world.time - TRAIL_TURNS * calendar.turn;
    this.trail = this.trail.filter(({ time }) => since <= time && time <= world.time);
    if (agent && (last?.x !== agent.x || last.y !== agent.y)) {
      this.trail.push({ time: world.time, x: agent.x, y: agent.y });
    }
  }

  #knowsWhatComes() {
    const { id, from, to } = this.#coming;
    return id === this.id && from <= this.player.time && this.player.time <= to;
  }

  async #loadComing() {
    const [{ id }, { run, time }] = [this, this.player];
    if (id === null || this.#knowsWhatComes()) return;
    const page = await api.career(run.id, id, { from: time, event: "game", limit: 200 });
    const to = page.next_offset === null ? run.time : (page.items.at(-1)?.time ?? time);
    this.#coming = { id, from: time, to, games: page.items };
    this.onChange();
  }

  async #loadStory() {
    const { id } = this;
    if (id === null || this.player.run.time === 0) return;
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
