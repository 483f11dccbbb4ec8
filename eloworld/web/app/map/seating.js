/**
 * Fanning out those who share a cell. Each cell has a spiral of tables for two: the players of a
 * game sit at one together, anyone else has one alone, and all keep theirs for as long as they can.
 * @import { AgentAt, Game } from "../types.js"
 */

/** In steps between seats. @typedef {{ x: number, y: number }} Offset */
/** @typedef {Offset & { cell: number, table: number }} Seat */
/** The challenged comes first. @typedef {[AgentAt] | [AgentAt, AgentAt]} Party */

/** @typedef {{ agents: Map<number, AgentAt>, games: Game[] }} Company */

/** Each seat, and the mean of the seats up to it. @type {(Offset & { mean: Offset })[]} */
const spiral = [];
const ORIGIN = { x: 0, y: 0, mean: { x: 0, y: 0 } };
let angle = 2 * Math.PI;

/** Seats are one step apart along the spiral, as its turns are. @param {number} index */
function seatAt(index) {
  while (spiral.length <= index) {
    const last = spiral.at(-1);
    if (!last) {
      spiral.push(ORIGIN);
      continue;
    }
    const radius = angle / (2 * Math.PI);
    const [x, y, count] = [radius * Math.cos(angle), radius * Math.sin(angle), spiral.length + 1];
    const { mean } = last;
    spiral.push({
      x,
      y,
      mean: { x: mean.x + (x - mean.x) / count, y: mean.y + (y - mean.y) / count },
    });
    angle += 1 / radius;
  }
  return spiral[index] ?? ORIGIN;
}

/**
 * @param {Company} world @param {Map<number, Seat>} before
 * @returns {{ seats: Map<number, Seat>, reach: number }} `reach` is the widest fan's radius
 */
export function seatAgents(world, before) {
  /** @type {Map<number, Seat>} */
  const seats = new Map();
  let reach = 0;
  for (const [cell, parties] of partiesByCell(world)) {
    const tables = assignTables(parties, cell, before);
    const centre = seatAt(2 * tables.length - 1).mean;
    tables.forEach((party, table) => {
      const [first, second] = [seatAt(2 * table), seatAt(2 * table + 1)];
      const middle = { x: (first.x + second.x) / 2, y: (first.y + second.y) / 2 };
      party.forEach((agent, side) => {
        const spot = party.length === 1 ? middle : side ? second : first;
        const [x, y] = [spot.x - centre.x, spot.y - centre.y];
        seats.set(agent.id, { cell, table, x, y });
        reach = Math.max(reach, Math.hypot(x, y));
      });
    });
  }
  return { seats, reach };
}

/** @param {Company} world */
function partiesByCell(world) {
  /** @type {Map<number, Party[]>} */
  const cells = new Map();
  const placed = new Set();
  /** @param {AgentAt} agent */
  const cellOf = (agent) => agent.y * 2 ** 20 + agent.x;
  /** @param {Party} party */
  const add = (party) => {
    for (const agent of party) placed.add(agent);
    const cell = cellOf(party[0]);
    if (!cells.get(cell)?.push(party)) cells.set(cell, [party]);
  };
  for (const game of world.games) {
    const [host, guest] = [
      world.agents.get(game.opponent_id),
      world.agents.get(game.challenger_id),
    ];
    if (host && guest && cellOf(host) === cellOf(guest)) add([host, guest]);
  }
  for (const agent of world.agents.values()) if (!placed.has(agent)) add([agent]);
  return cells;
}

/**
 * A sparse array. A few gaps are left open, which saves much shuffling; newcomers fill the
 * innermost, the best rated first.
 * @param {Party[]} parties @param {number} cell @param {Map<number, Seat>} before
 */
function assignTables(parties, cell, before) {
  /** @type {Party[]} */
  const tables = [];
  const room = Math.floor(1.2 * parties.length);
  const newcomers = parties.filter((party) => {
    const kept = party
      .map((agent) => before.get(agent.id))
      .find((seat) => seat?.cell === cell && seat.table < room && !tables[seat.table]);
    if (kept) tables[kept.table] = party;
    return !kept;
  });
  let free = 0;
  for (const party of newcomers.sort(([a], [b]) => b.rating - a.rating)) {
    while (tables[free]) free += 1;
    tables[free] = party;
  }
  return tables;
}
