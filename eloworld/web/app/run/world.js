/**
 * The world at one time: a frame, with the events since then applied to it.
 * @import { AgentAt, Game, LogEvent, Pickup, Rejection } from "../types.js"
 * @import { Reel } from "./tape.js"
 */

export class World {
  /** What has only just happened, for the map to show. @type {(Game | Rejection | Pickup)[]} */
  recent = [];
  /** The games under way. @type {Game[]} */
  games = [];
  /** @type {AgentAt[] | null} */
  #ladder = null;
  #reel;
  #cursor = 0;

  /** @param {Reel} reel @param {number} linger for how long an event counts as recent */
  constructor(reel, linger) {
    const [frame] = reel.frames;
    this.#reel = reel;
    this.linger = linger;
    this.time = frame.time;
    this.agents = new Map(frame.agents.map((agent) => [agent.id, { ...agent }]));
    this.items = new Map(frame.items.map((item) => [item.id, { ...item }]));
  }

  /** The agents, best first, as `standings` orders them. */
  get ladder() {
    this.#ladder ??= [...this.agents.values()].sort((a, b) => b.rating - a.rating || a.id - b.id);
    return this.#ladder;
  }

  /** Whether playing on leads to this reel. @param {Reel} reel */
  leadsTo(reel) {
    return reel === this.#reel || reel === this.#reel.next;
  }

  /** Apply everything before `time`. @param {number} time */
  advance(time) {
    for (;;) {
      const event = this.#reel.events[this.#cursor];
      if (event) {
        if (event.time >= time) break;
        this.#apply(event);
        this.#cursor += 1;
      } else if (this.#reel.next) {
        this.#reel = this.#reel.next;
        this.#cursor = 0;
      } else break;
    }
    this.time = time;
    this.recent = this.recent.filter((event) => event.time > time - this.linger);
    this.games = this.#gamesUnderWay();
  }

  /** A game is logged when it ends, so those under way lie just ahead. */
  #gamesUnderWay() {
    /** @type {Game[]} */
    const games = [];
    let start = this.#cursor;
    for (let /** @type {Reel | null} */ reel = this.#reel; reel; reel = reel.next, start = 0) {
      for (let index = start, event = reel.events[index]; event; event = reel.events[++index]) {
        if (event.time > this.time + reel.longestGame) break;
        if (event.kind === "game" && event.started_at < this.time) games.push(event);
      }
    }
    return games;
  }

  /** @param {LogEvent} event */
  #apply(event) {
    if (event.kind !== "move") this.#ladder = null;
    switch (event.kind) {
      case "move":
        return this.#update(event.agent_id, { x: event.x, y: event.y });
      case "adjustment":
        return this.#update(event.agent_id, { rating: event.rating_after });
      case "leave":
        this.agents.delete(event.agent_id);
        return;
      case "join":
        this.agents.set(event.agent_id, { ...event, id: event.agent_id });
        return;
      case "game":
        this.#score(event.challenger_id, event.challenger_after);
        this.#score(event.opponent_id, event.opponent_after);
        break;
      case "pickup":
        Object.assign(this.items.get(event.item_id) ?? {}, { returns_at: event.returns_at });
        break;
    }
    this.recent.push(event);
  }

  /** @param {number} id @param {number} rating */
  #score(id, rating) {
    this.#update(id, { rating, games: (this.agents.get(id)?.games ?? 0) + 1 });
  }

  /** @param {number} id @param {Partial<AgentAt>} changes */
  #update(id, changes) {
    Object.assign(this.agents.get(id) ?? {}, changes);
  }
}
