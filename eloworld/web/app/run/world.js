/**
 * The world at one time: a frame, with the events since then applied to it.
 * @import { AgentAt, Game, LogEvent, PastGame, Pickup, Rejection, SeatInBrief } from "../types.js"
 * @import { Reel } from "./playback/tape.js"
 */
import { TICK } from "./calendar.js";

const PAST_GAMES = 30;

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
    /** Oldest first. @type {Pick<PastGame, "time" | "seats">[]} */
    this.pastGames = [...reel.earlier_games];
  }

  /** Those in the queue, best first. A wait is logged when it ends, so theirs lie ahead. */
  get waiting() {
    const { events, open_waits, queue_rules } = this.#reel;
    const ending = events.slice(this.#cursor).filter((event) => event.kind === "wait");
    const rule = queue_rules.findLast(({ since }) => since < this.time) ?? queue_rules[0];
    const waiting = [...ending, ...open_waits].flatMap(({ agent_id, entered_at }) => {
      const [agent, waited] = [this.agents.get(agent_id), this.time - entered_at];
      if (!agent || !rule || waited <= 0) return [];
      const window = Math.min(rule.window + rule.widen * waited, rule.max_window ?? Infinity);
      return [{ agent, waited, window }];
    });
    return waiting.sort((a, b) => byRank(a.agent, b.agent));
  }

  /** The games to draw: those under way, and those that ended in the last tick. */
  get meetings() {
    const ended = this.recent.filter((event) => event.kind === "game");
    return [...this.games, ...ended.filter((game) => this.time - game.time < 1.5 * TICK)];
  }

  /** The agents, best first, as `standings` orders them. */
  get ladder() {
    this.#ladder ??= [...this.agents.values()].sort(byRank);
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
      } else if (this.#reel.next && this.#reel.to <= time) {
        this.#reel = this.#reel.next;
        this.#cursor = 0;
        // Without recorded moves, a frame is the only news of places.
        for (const { id, x, y } of this.#reel.frames[0].agents) this.#update(id, { x, y });
      } else break;
    }
    this.time = time;
    this.pastGames = this.pastGames.slice(-PAST_GAMES);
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
      case "wait":
      case "settingchange":
        return;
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
        this.#score(event.time, duelSeats(event));
        break;
      case "teamgame":
        return this.#score(event.time, event.seats);
      case "pickup":
        Object.assign(this.items.get(event.item_id) ?? {}, { returns_at: event.returns_at });
        break;
    }
    this.recent.push(event);
  }

  /** @param {number} time @param {SeatInBrief[]} seats */
  #score(time, seats) {
    const named = seats.map((seat) => {
      const agent = this.agents.get(seat.agent_id);
      this.#update(seat.agent_id, { rating: seat.after, games: (agent?.games ?? 0) + 1 });
      return { ...seat, name: agent?.name ?? "" };
    });
    this.pastGames.push({ time, seats: named });
  }

  /** @param {number} id @param {Partial<AgentAt>} changes */
  #update(id, changes) {
    Object.assign(this.agents.get(id) ?? {}, changes);
  }
}

/** @param {Game} game @returns {SeatInBrief[]} */
function duelSeats(game) {
  return /** @type {const} */ (["challenger", "opponent"]).map((seat, index) => ({
    agent_id: game[`${seat}_id`],
    side: index + 1,
    rank: game.result === index ? 2 : 1,
    before: game[`${seat}_before`],
    after: game[`${seat}_after`],
  }));
}

/** @param {AgentAt} a @param {AgentAt} b */
function byRank(a, b) {
  return b.rating - a.rating || a.id - b.id;
}
