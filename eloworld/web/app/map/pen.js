/**
 * What the painters share.
 * @typedef {object} Scene
 * @property {CanvasRenderingContext2D} pen
 * @property {import("./camera.js").Camera} camera
 * @property {import("../run/world.js").World} world
 * @property {import("./sprites.js").Sprites} sprites
 * @property {import("../lib/palette.js").Palette} palette
 */
import { INK } from "../lib/palette.js";

/** @param {number} size */
export function font(size, weight = 600) {
  return `${weight} ${size}px Inter, system-ui, sans-serif`;
}

/** Add a circle to the path. @param {CanvasPath} path @param {number} x @param {number} y @param {number} radius */
export function circle(path, x, y, radius) {
  path.moveTo(x + radius, y);
  path.arc(x, y, radius, 0, 2 * Math.PI);
}

/** @param {CanvasRenderingContext2D} pen @param {string} colour @param {number} width */
export function stroke(pen, colour, width) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

/**
 * Text on a dark plate, centred on a point.
 * @param {CanvasRenderingContext2D} pen @param {string} text @param {number} x @param {number} y
 * @param {string} colour
 */
export function tag(pen, text, x, y, colour) {
  pen.font = font(12);
  const width = Math.min(pen.measureText(text).width, 320);
  pen.beginPath();
  pen.roundRect(x - width / 2 - 7, y - 10, width + 14, 20, 6);
  pen.fillStyle = `${INK.void}e6`;
  pen.fill();
  stroke(pen, INK.edge, 1);
  pen.fillStyle = colour;
  pen.fillText(text, x, y + 0.5, width);
}
