/** Painting what stays put: the plane, the items and the overview. @import { Scene } from "./pen.js" */
import { clamp } from "../lib/format.js";
import { INK } from "../lib/palette.js";
import { contains } from "./camera.js";
import { circle, font, stroke } from "./pen.js";

const OVERVIEW = { width: 124, height: 76, margin: 14 };

/** @param {Scene} scene */
export function paintPlane({ pen, camera }) {
  const { plane, visible, view } = camera;
  const [left, right] = [Math.max(visible.left - 1, 0), Math.min(visible.right + 1, plane.right)];
  const [top, bottom] = [Math.max(visible.top - 1, 0), Math.min(visible.bottom + 1, plane.bottom)];
  const [x0, x1] = [camera.screenX(left), camera.screenX(right)];
  const [y0, y1] = [camera.screenY(top), camera.screenY(bottom)];
  pen.fillStyle = INK.void;
  pen.fillRect(0, 0, camera.width, camera.height);
  pen.fillStyle = INK.ground;
  pen.fillRect(x0, y0, x1 - x0, y1 - y0);
  const every = 10 ** Math.max(Math.ceil(Math.log10(7 / view.scale)), 0);
  pen.beginPath();
  for (let x = Math.ceil(left / every) * every; x < right; x += every) {
    pen.rect(Math.round(camera.screenX(x)), y0, 1, y1 - y0);
  }
  for (let y = Math.ceil(top / every) * every; y < bottom; y += every) {
    pen.rect(x0, Math.round(camera.screenY(y)), x1 - x0, 1);
  }
  pen.fillStyle = INK.grid;
  pen.fill();
  pen.beginPath();
  pen.rect(x0, y0, x1 - x0, y1 - y0);
  stroke(pen, INK.edge, 1);
}

/** @param {Scene} scene */
export function paintItemCells({ pen, camera, world }) {
  const { scale } = camera.view;
  pen.fillStyle = INK.item;
  for (const item of world.items.values()) {
    pen.globalAlpha = item.returns_at <= world.time ? 0.16 : 0.04;
    pen.fillRect(camera.screenX(item.x) + 1, camera.screenY(item.y) + 1, scale - 1, scale - 1);
  }
  pen.globalAlpha = 1;
}

/** An item marks its cell's corner. It is painted over the agents, who crowd around it. @param {Scene} scene */
export function paintItems({ pen, camera, world }) {
  const { scale } = camera.view;
  const size = clamp(scale * 0.13, 4, 9);
  pen.font = font(clamp(scale * 0.17, 10, 13), 500);
  for (const item of world.items.values()) {
    const [left, top] = [camera.screenX(item.x), camera.screenY(item.y)];
    const [x, y] = [left + Math.min(size + 3, scale / 2), top + Math.min(size + 3, scale / 2)];
    const isThere = item.returns_at <= world.time;
    pen.fillStyle = INK.item;
    pen.globalAlpha = isThere ? 1 : 0.6;
    pen.beginPath();
    pen.moveTo(x - size, y);
    pen.lineTo(x, y - size);
    pen.lineTo(x + size, y);
    pen.lineTo(x, y + size);
    pen.closePath();
    stroke(pen, INK.void, 4);
    if (isThere) pen.fill();
    else stroke(pen, INK.item, 1.2);
    if (scale < 26) continue;
    Object.assign(pen, { strokeStyle: INK.void, lineWidth: 3, lineJoin: "round" });
    pen.strokeText(item.name, left + scale / 2, top - 7, 2 * scale);
    pen.fillText(item.name, left + scale / 2, top - 7, 2 * scale);
  }
  pen.globalAlpha = 1;
}

/** Where the view lies in the whole world, when it shows only a part. @param {Scene} scene */
export function paintOverview({ pen, camera, world }) {
  const { plane, visible } = camera;
  if (contains(visible, plane) || camera.width < 520) return;
  const scale = Math.min(OVERVIEW.width / plane.right, OVERVIEW.height / plane.bottom);
  const [width, height] = [plane.right * scale, plane.bottom * scale];
  pen.save();
  pen.translate(camera.width - OVERVIEW.margin - width, OVERVIEW.margin + 44);
  pen.beginPath();
  pen.roundRect(-3, -3, width + 6, height + 6, 5);
  pen.fillStyle = `${INK.void}e6`;
  pen.fill();
  stroke(pen, INK.edge, 1);
  pen.clip();
  const cells = new Map();
  for (const { x, y } of world.agents.values()) cells.set(y * plane.right + x, [x, y]);
  pen.beginPath();
  for (const [x, y] of cells.values()) circle(pen, (x + 0.5) * scale, (y + 0.5) * scale, 1);
  pen.fillStyle = INK.faint;
  pen.fill();
  const { left, top, right, bottom } = visible;
  pen.beginPath();
  pen.rect(left * scale, top * scale, (right - left) * scale, (bottom - top) * scale);
  stroke(pen, INK.text, 1);
  pen.restore();
}
