/** What part of the world is in view. @import { World } from "../run/world.js" */
import { clamp } from "../lib/format.js";

/** In cells. @typedef {{ left: number, top: number, right: number, bottom: number }} Box */
/** The centre in cells, and pixels to a cell. @typedef {{ x: number, y: number, scale: number }} View */

const LEAST_CELLS = 2.5;
const MOST_SCALE = 2000;
// Room for the controls that float over the map.
const MARGIN = { x: 20, y: 52 };
const STRAGGLERS = 0.045;
// Cells around the crowd in which to see the items that it may go for.
const ITEM_MARGIN = 2;

export class Camera {
  /** "crowd" and "world" frame themselves; "free" is the user's own. @type {"crowd" | "world" | "free"} */
  mode = "crowd";
  width = 0;
  height = 0;
  /** @type {View} */
  view = { x: 0, y: 0, scale: 0 };
  /** @type {View | null} */
  #goal = null;

  /** @param {{ width: number, height: number }} plane */
  constructor(plane) {
    /** @type {Box} */
    this.plane = { left: 0, top: 0, right: plane.width, bottom: plane.height };
  }

  /** @param {number} x */
  screenX(x) {
    return (x - this.view.x) * this.view.scale + this.width / 2;
  }

  /** @param {number} y */
  screenY(y) {
    return (y - this.view.y) * this.view.scale + this.height / 2;
  }

  /** @returns {Box} */
  get visible() {
    return this.#box(this.view);
  }

  /**
   * Choose where to go. Unless told to frame `afresh`, it holds still while the crowd fits well.
   * @param {World} world @param {number | null} followed @param {boolean} afresh
   */
  aim(world, followed, afresh) {
    if (this.mode === "free" && this.#goal) return;
    const box = this.mode === "crowd" ? crowdBox(world, followed) : null;
    if (box && this.#goal && !afresh) {
      const fitsWell = this.#fit(box, 0).scale < 1.25 * this.#goal.scale;
      if (fitsWell && contains(this.#box(this.#goal), box)) return;
    }
    const whole = this.#fit(this.plane, 0);
    const close = box && this.#fit(box, 0.05);
    this.#goal = close && close.scale > 1.1 * whole.scale ? close : whole;
    if (!this.view.scale) this.view = { ...this.#goal };
  }

  /** Close this share of the way to the goal; say whether any is left. @param {number} share */
  glide(share) {
    const [view, goal] = [this.view, this.#goal];
    if (!goal) return false;
    view.x += (goal.x - view.x) * share;
    view.y += (goal.y - view.y) * share;
    // The span in view closes as the centre does, so that what is aimed at never leaves it.
    view.scale = 1 / (1 / view.scale + (1 / goal.scale - 1 / view.scale) * share);
    const apart = Math.hypot(goal.x - view.x, goal.y - view.y) * view.scale;
    return apart > 0.2 || Math.abs(view.scale / goal.scale - 1) > 0.001;
  }

  /** Zoom about a point, in pixels from the centre. @param {number} factor */
  zoom(factor, dx = 0, dy = 0) {
    const from = this.mode === "free" && this.#goal ? this.#goal : this.view;
    if (!from.scale) return;
    const scale = clamp(from.scale * factor, this.#fit(this.plane, 0).scale / 2, MOST_SCALE);
    const shift = 1 / from.scale - 1 / scale;
    this.#take({ x: from.x + dx * shift, y: from.y + dy * shift, scale });
  }

  /** Drag by some pixels. @param {number} dx @param {number} dy */
  pan(dx, dy) {
    const { x, y, scale } = this.view;
    if (scale) this.view = { ...this.#take({ x: x - dx / scale, y: y - dy / scale, scale }) };
  }

  /** @param {View} view */
  #take({ x, y, scale }) {
    this.mode = "free";
    this.#goal = { x: clamp(x, 0, this.plane.right), y: clamp(y, 0, this.plane.bottom), scale };
    return this.#goal;
  }

  /** @param {Box} box @param {number} slack in cells @returns {View} */
  #fit({ left, top, right, bottom }, slack) {
    /** @param {number} pixels @param {number} cells */
    const along = (pixels, cells) =>
      Math.max(pixels, 40) / Math.max(cells + 2 * slack, LEAST_CELLS);
    const scale = Math.min(
      along(this.width - 2 * MARGIN.x, right - left),
      along(this.height - 2 * MARGIN.y, bottom - top),
    );
    return { x: (left + right) / 2, y: (top + bottom) / 2, scale };
  }

  /** @param {View} view @returns {Box} */
  #box({ x, y, scale }) {
    const [dx, dy] = [this.width / 2 / scale, this.height / 2 / scale];
    return { left: x - dx, top: y - dy, right: x + dx, bottom: y + dy };
  }
}

/** @param {Box} outer @param {Box} inner */
export function contains(outer, inner) {
  const holdsWidth = outer.left <= inner.left && inner.right <= outer.right;
  return holdsWidth && outer.top <= inner.top && inner.bottom <= outer.bottom;
}

/**
 * The cells of the agents, less a few stragglers if they would cost much of the scale.
 * @param {World} world @param {number | null} followed @returns {Box | null}
 */
function crowdBox(world, followed) {
  const agents = [...world.agents.values()];
  if (agents.length === 0) return null;
  const chosen = world.agents.get(followed ?? 0);
  const margin = world.items.size ? ITEM_MARGIN : 0;
  /** @param {"x" | "y"} axis @returns {[number, number]} */
  const span = (axis) => {
    const sorted = Int32Array.from(agents, (agent) => agent[axis]).sort();
    const cut = Math.floor(agents.length * STRAGGLERS);
    const [least = 0, low = 0, high = 0, most = 0] = [0, cut, -1 - cut, -1].map((n) =>
      sorted.at(n),
    );
    const ends = most - least + 1 >= 1.25 * (high - low + 1) ? [low, high] : [least, most];
    if (chosen) ends.push(chosen[axis]);
    return [Math.min(...ends) - margin, Math.max(...ends) + 1 + margin];
  };
  const [[left, right], [top, bottom]] = [span("x"), span("y")];
  return { left, top, right, bottom };
}
