/**
 * Painting what moves: agents, their games, rejections and pickups, and the one being followed.
 * @import { Step } from "../types.js"
 * @import { Scene } from "./pen.js"
 * @import { Sprite } from "./sprites.js"
 */
import { change, rating } from "../lib/format.js";
import { INK } from "../lib/palette.js";
import { circle, font, stroke, tag } from "./pen.js";

const LEAST_LETTERED_RADIUS = 5.2;
const LEAST_DETAILED_RADIUS = 4;

/** A band joins the two players. Games that take no time show as they end. @param {Scene} scene */
export function paintGames({ pen, world, sprites }) {
  const instant = world.recent.filter((e) => e.kind === "game" && e.started_at === e.time);
  Object.assign(pen, { strokeStyle: INK.game, lineWidth: sprites.step * 0.98 });
  // Round ends are slow to draw, and on tiny discs they cannot be seen.
  if (sprites.radius < LEAST_DETAILED_RADIUS) pen.lineCap = "butt";
  for (const game of [...world.meetings, ...instant]) {
    if (game.kind !== "game") continue;
    const [a, b] = [sprites.all.get(game.challenger_id), sprites.all.get(game.opponent_id)];
    // One that has still to arrive would drag a band across the map.
    if (!a || !b || Math.hypot(a.px - b.px, a.py - b.py) > 2 * sprites.step) continue;
    pen.beginPath(); // many small paths are drawn much faster than one large one
    pen.moveTo(a.px, a.py);
    pen.lineTo(b.px, b.py);
    pen.stroke();
  }
  pen.lineCap = "round";
}

/** @param {Scene} scene */
export function paintAgents({ pen, camera, sprites, palette }) {
  const { radius } = sprites;
  const inView = [...sprites.all.values()].filter(
    ({ px, py }) => px > -20 && py > -20 && px < camera.width + 20 && py < camera.height + 20,
  );
  pen.font = font(Math.round(radius * 1.2), 700);
  for (const { agent, px, py } of inView) {
    const { colour, letter } = palette.of(agent);
    pen.beginPath();
    pen.arc(px, py, radius, 0, 2 * Math.PI);
    pen.fillStyle = colour;
    pen.fill();
    if (radius < LEAST_LETTERED_RADIUS) continue;
    pen.fillStyle = INK.void;
    pen.fillText(letter, px, py + radius * 0.07);
  }
}

/** A cross on whoever was just rejected, and a ring on whoever just took an item: a double one for spite. @param {Scene} scene */
export function paintIncidents({ pen, world, sprites }) {
  const { radius } = sprites;
  for (const event of world.recent) {
    if (event.kind === "game") continue;
    const sprite = sprites.all.get(event.kind === "pickup" ? event.agent_id : event.challenger_id);
    if (!sprite) continue;
    const age = (world.time - event.time) / world.linger;
    pen.globalAlpha = 1 - age ** 3;
    pen.beginPath();
    if (event.kind === "pickup") {
      circle(pen, sprite.px, sprite.py, radius + 3 + 10 * age);
      if (event.spiteful) circle(pen, sprite.px, sprite.py, radius + 7 + 10 * age);
      const colour = event.spiteful ? INK.spite : INK.item;
      stroke(pen, colour, 2);
      const label = `${event.item}${event.spiteful ? ", out of spite" : ""}`;
      tag(pen, label, sprite.px, sprite.py + radius + 22, colour);
      continue;
    }
    const [x, y, arm] = [sprite.px + radius * 0.8, sprite.py - radius * 0.8, 1 + radius * 0.28];
    for (const slant of [1, -1]) {
      pen.moveTo(x - arm, y - arm * slant);
      pen.lineTo(x + arm, y + arm * slant);
    }
    if (radius >= LEAST_DETAILED_RADIUS) stroke(pen, INK.void, arm * 0.6 + 2);
    stroke(pen, INK.rejection, arm * 0.6);
  }
  pen.globalAlpha = 1;
}

/** The cells it came through, fading with age. @param {Scene} scene @param {Sprite} sprite @param {Step[]} trail */
export function paintTrail({ pen, camera }, sprite, trail) {
  const points = trail.map(({ x, y }) => ({
    x: camera.screenX(x + 0.5),
    y: camera.screenY(y + 0.5),
  }));
  points.splice(-1, 1, { x: sprite.px, y: sprite.py });
  pen.lineCap = "butt";
  // Each bend runs from halfway along one step to halfway along the next.
  points.forEach((at, index) => {
    const [from = at, to = at] = [points[index - 1], points[index + 1]];
    pen.globalAlpha = 0.06 + 0.8 * (index / points.length) ** 3;
    pen.beginPath();
    pen.moveTo((from.x + at.x) / 2, (from.y + at.y) / 2);
    pen.quadraticCurveTo(at.x, at.y, (at.x + to.x) / 2, (at.y + to.y) / 2);
    stroke(pen, INK.trail, 2.5);
  });
  pen.lineCap = "round";
  pen.globalAlpha = 1;
}

/** A ring and a label, with what its last game brought. @param {Scene} scene @param {Sprite} sprite */
export function paintSpotlight({ pen, world, sprites }, { agent, px, py }) {
  const radius = Math.max(sprites.radius, 4) + 3;
  pen.beginPath();
  circle(pen, px, py, radius);
  stroke(pen, INK.void, 5);
  stroke(pen, "#fff", 2.5);
  let news = "";
  for (const game of world.recent) {
    if (game.kind !== "game") continue;
    if (game.challenger_id === agent.id)
      news = change(game.challenger_after - game.challenger_before);
    if (game.opponent_id === agent.id) news = change(game.opponent_after - game.opponent_before);
  }
  const label = `${agent.name} · ${rating(agent.rating)}${news && ` (${news})`}`;
  tag(pen, label, px, py - radius - 15, INK.text);
}
