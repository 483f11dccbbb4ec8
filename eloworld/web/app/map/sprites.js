/**
 * Where each agent is drawn, as it glides toward its cell and its seat.
 * @import { AgentAt } from "../types.js"
 * @import { World } from "../run/world.js"
 * @import { Camera } from "./camera.js"
 * @import { Seat } from "./seating.js"
 */
import { clamp } from "../lib/format.js";
import { seatAgents } from "./seating.js";

/**
 * @typedef {object} Sprite
 * @property {AgentAt} agent
 * @property {number} x in cells
 * @property {number} y
 * @property {number} dx in steps between seats
 * @property {number} dy
 * @property {number} px in pixels
 * @property {number} py
 */

const WIDEST_STEP = 32;

export class Sprites {
  /** @type {Map<number, Sprite>} */
  all = new Map();
  /** Pixels between neighbouring seats. */
  step = 0;
  /** @type {Map<number, Seat>} */
  #seats = new Map();
  #reach = 0;

  get radius() {
    return 0.41 * this.step;
  }

  /** @param {World} world @param {boolean} afresh whether to forget who sat where */
  seat(world, afresh) {
    const [agents, games] = [new Map(world.agents), world.meetings];
    // Players step away in the tick in which their game ends. They are shown where they played.
    for (const { challenger_id, opponent_id, x, y } of games.slice(world.games.length)) {
      for (const agent of [agents.get(challenger_id), agents.get(opponent_id)]) {
        if (agent) agents.set(agent.id, { ...agent, x, y });
      }
    }
    const { seats, reach } = seatAgents({ agents, games }, afresh ? new Map() : this.#seats);
    this.#seats = seats;
    this.#reach = reach;
    for (const id of this.all.keys()) if (!seats.has(id)) this.all.delete(id);
    for (const agent of agents.values()) {
      const [sprite, seat] = [this.all.get(agent.id), seats.get(agent.id)];
      if (sprite) sprite.agent = agent;
      else if (seat) {
        this.all.set(agent.id, {
          agent,
          x: agent.x,
          y: agent.y,
          dx: seat.x,
          dy: seat.y,
          px: 0,
          py: 0,
        });
      }
    }
  }

  /**
   * Close a share of the way in place, and another in size; say whether anything still moves.
   * @param {Camera} camera @param {number} share @param {number} sizeShare
   */
  glide(camera, share, sizeShare) {
    const { scale } = camera.view;
    // The fullest cell just holds its agents, unless that would make them too small to see.
    const narrowest = clamp(Math.min(190 / Math.sqrt(this.all.size), 0.75 * scale), 3.5, 18);
    const wanted = clamp((0.48 * scale) / (this.#reach + 0.45), narrowest, WIDEST_STEP);
    this.step = this.step ? this.step + (wanted - this.step) * sizeShare : wanted;
    let farthest = 10 * Math.abs(wanted - this.step);
    for (const [id, seat] of this.#seats) {
      const sprite = this.all.get(id);
      if (!sprite) continue;
      const { agent } = sprite;
      sprite.x += (agent.x - sprite.x) * share;
      sprite.y += (agent.y - sprite.y) * share;
      sprite.dx += (seat.x - sprite.dx) * share;
      sprite.dy += (seat.y - sprite.dy) * share;
      sprite.px = camera.screenX(sprite.x + 0.5) + sprite.dx * this.step;
      sprite.py = camera.screenY(sprite.y + 0.5) + sprite.dy * this.step;
      const cells = Math.abs(agent.x - sprite.x) + Math.abs(agent.y - sprite.y);
      const steps = Math.abs(seat.x - sprite.dx) + Math.abs(seat.y - sprite.dy);
      farthest = Math.max(farthest, cells * scale + steps * this.step);
    }
    return farthest > 0.3;
  }

  /** The agent drawn at or near a pixel. @param {number} x @param {number} y */
  at(x, y) {
    let [nearest, least] = [/** @type {Sprite | null} */ (null), Math.max(this.radius + 4, 12)];
    for (const sprite of this.all.values()) {
      const distance = Math.hypot(sprite.px - x, sprite.py - y);
      if (distance < least) [nearest, least] = [sprite, distance];
    }
    return nearest;
  }
}
