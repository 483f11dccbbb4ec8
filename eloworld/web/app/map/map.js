/**
 * The animated map, with the controls that float over it.
 * @import { Stage } from "../types.js"
 * @import { Palette } from "../lib/palette.js"
 * @import { Player } from "../run/playback/player.js"
 * @import { Following } from "../run/following.js"
 */
import { h, iconButton, segments } from "../lib/dom.js";
import { clamp } from "../lib/format.js";
import { colouring } from "../run/colouring.js";
import { Camera } from "./camera.js";
import { paintAgents, paintGames, paintIncidents, paintSpotlight, paintTrail } from "./figures.js";
import { listenToGestures } from "./gestures.js";
import { paintItemCells, paintItems, paintOverview, paintPlane } from "./ground.js";
import { legend } from "./legend.js";
import { Sprites } from "./sprites.js";

const ZOOM_STEP = 1.5;
const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");

export class WorldMap {
  #canvas = h("canvas", {
    role: "img",
    ariaLabel: "Map of the world. The ladder lists its agents.",
  });
  #hint = h("span.hint", {}, "Click an agent to follow it");
  #sprites = new Sprites();
  /** @type {[number, number] | null} */
  #pointer = null;
  #seated = { time: -1, games: 0, jumps: 0, followed: /** @type {number | null} */ (null) };
  #mustReframe = true;

  /**
   * @param {Player} player @param {Following} following @param {Palette} palette
   * @param {() => void} wake asks for another frame
   */
  constructor(player, following, palette, wake) {
    const { world, items } = player.run.settings;
    this.player = player;
    this.following = following;
    this.palette = palette;
    this.wake = wake;
    this.camera = new Camera(world);
    this.legend = legend(palette, Object.keys(items).length > 0);
    this.framing = segments(
      "Framing",
      [
        ["crowd", "Crowd"],
        ["world", "Whole world"],
      ],
      (mode) => this.frame(mode),
    );
    this.colouring = colouring(palette, wake);
    /** @type {Stage["commands"]} */
    this.commands = [
      ["Zoom out or in", { "-": () => this.zoom(-1), "+": () => this.zoom(1) }],
      [
        "Fit the view to the crowd or the whole world",
        { c: () => this.frame("crowd"), w: () => this.frame("world") },
      ],
      this.colouring.command,
    ];
    this.element = h(
      "div.map",
      {},
      this.#canvas,
      h("div.tools.left", {}, this.colouring.element, this.#hint),
      h(
        "div.tools.right",
        {},
        this.framing.element,
        iconButton("minus", "Zoom out", () => this.zoom(-1)),
        iconButton("plus", "Zoom in", () => this.zoom(1)),
      ),
      this.legend.element,
    );
    listenToGestures(this.#canvas, this.camera, {
      moved: wake,
      hover: (at) => {
        this.#pointer = at;
        wake();
      },
      click: (x, y) => {
        const sprite = this.#sprites.at(x, y);
        if (sprite) following.follow(sprite.agent.id);
      },
    });
    new ResizeObserver(() => this.#resize()).observe(this.element);
  }

  /** @param {"crowd" | "world"} mode */
  frame(mode) {
    this.camera.mode = mode;
    this.#mustReframe = true;
    this.wake();
  }

  /** @param {number} steps */
  zoom(steps) {
    this.camera.zoom(ZOOM_STEP ** steps);
    this.wake();
  }

  /** Bring the controls and the legend up to date. */
  show() {
    this.framing.show(this.camera.mode === "free" ? null : this.camera.mode);
    this.#hint.hidden = this.following.id !== null || !this.player.world;
    this.colouring.show();
    this.legend.element.hidden = !this.player.world;
    if (this.player.world) this.legend.show(this.player.world);
  }

  /** Move everything on by some real time, and paint; say whether it still moves. @param {number} seconds */
  draw(seconds) {
    const { camera, palette, player } = this;
    const [world, sprites, pen] = [player.world, this.#sprites, this.#canvas.getContext("2d")];
    if (!world || !pen || !camera.width) return false;
    this.#seat(world);
    /** @param {number} lag in seconds */
    const share = (lag) => (prefersStillness.matches ? 1 : 1 - Math.exp(-seconds / lag));
    const isDrifting = player.isPlaying && camera.mode === "crowd";
    const isPanning = camera.glide(share(isDrifting ? clamp(2.5 / player.speed, 0.25, 1.2) : 0.1));
    const lag = player.isPlaying ? clamp(0.15 / player.speed, 0.04, 0.12) : 0.08;
    const isMoving = sprites.glide(camera, share(lag), share(isDrifting ? 0.6 : 0.05));

    const scene = { pen, camera, world, sprites, palette };
    const followed = sprites.all.get(this.following.id ?? 0);
    const hovered = this.#pointer && sprites.at(...this.#pointer);
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(pen, { lineCap: "round", textAlign: "center", textBaseline: "middle" });
    paintPlane(scene);
    paintItemCells(scene);
    paintOverview(scene);
    if (followed) paintTrail(scene, followed, this.following.trail);
    paintGames(scene);
    paintAgents(scene);
    paintItems(scene);
    paintIncidents(scene);
    for (const sprite of new Set([followed, hovered])) if (sprite) paintSpotlight(scene, sprite);
    this.#canvas.classList.toggle("pointing", Boolean(hovered));
    return isPanning || isMoving;
  }

  /** @param {import("../run/world.js").World} world */
  #seat(world) {
    const { jumps, isPlaying } = this.player;
    const before = this.#seated;
    const now = { time: world.time, games: world.games.length, jumps, followed: this.following.id };
    if (!this.#mustReframe && JSON.stringify(now) === JSON.stringify(before)) return;
    const hasLeapt = Math.abs(now.time - before.time) > 2 * world.linger && jumps !== before.jumps;
    this.#sprites.seat(world, hasLeapt && !isPlaying);
    this.camera.aim(world, now.followed, hasLeapt || this.#mustReframe);
    this.#seated = now;
    this.#mustReframe = false;
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.element;
    Object.assign(this.camera, { width, height });
    this.#canvas.width = Math.round(width * devicePixelRatio);
    this.#canvas.height = Math.round(height * devicePixelRatio);
    this.#mustReframe = true;
    this.draw(0); // resizing has wiped the canvas
    this.wake();
  }
}
