/**
 * Who is waiting, by rating or by wait, each with the ratings that its window covers.
 * @import { AgentAt, Stage } from "../types.js"
 * @import { Palette } from "../lib/palette.js"
 * @import { Following } from "../run/following.js"
 * @import { Player } from "../run/playback/player.js"
 */
import { fill, h, setClipped, setText } from "../lib/dom.js";
import { clamp, rating, whole } from "../lib/format.js";
import { longList } from "../lib/long-list.js";
import { colouring } from "../run/colouring.js";
import { followButton } from "../run/follow-button.js";

/** @typedef {{ agent: AgentAt, waited: number, window: number }} Waiter */

/** @param {Player} player @param {Following} following @param {Palette} palette */
export function queueBoard(player, following, palette) {
  const colours = colouring(palette, following.onChange);
  const [count, ruler] = [h("span.faint.grow"), h("span.ruler")];
  const nobody = h("p.state", {}, "Nobody is waiting at this time.");
  const list = longList(row);
  list.element.append(nobody);
  let order = "Rating";
  let axis = { low: 0, high: 0, step: 0 };
  /** @param {number} value */
  const percent = (value) => clamp((100 * (value - axis.low)) / (axis.high - axis.low), 0, 100);

  function row() {
    const [disc, name, points] = [h("span.disc"), h("span.name.clip"), h("span.rating")];
    const [band, dot] = [h("span.band"), h("span.dot")];
    const [reach, wait] = [h("span.faint"), h("span.faint")];
    const cells = [disc, name, points, h("span.track", {}, band, dot), reach, wait];
    const { element, aim } = followButton("button.waiter.plain", following, ...cells);
    return {
      element,
      /** @param {Waiter} waiter */
      show({ agent, waited, window }) {
        const { colour, letter } = palette.of(agent);
        aim(agent.id);
        element.style.setProperty("--colour", colour);
        band.style.left = `${percent(agent.rating - window)}%`;
        band.style.right = `${100 - percent(agent.rating + window)}%`;
        dot.style.left = `${percent(agent.rating)}%`;
        setText(disc, letter);
        setClipped(name, agent.name);
        setText(points, rating(agent.rating));
        setText(reach, `±${whole(window)}`);
        setText(wait, player.calendar.brief(waited));
      },
    };
  }

  /** @param {AgentAt[]} ladder */
  function fitAxis(ladder) {
    const latest = axisFor(ladder.at(-1)?.rating ?? 0, ladder[0]?.rating ?? 0);
    if (JSON.stringify(latest) === JSON.stringify(axis)) return;
    axis = latest;
    const labels = [];
    for (let value = axis.low + axis.step; value < axis.high; value += axis.step) {
      const label = h("span", {}, rating(value));
      label.style.left = `${percent(value)}%`;
      labels.push(label);
    }
    fill(ruler, ...labels);
    element.style.setProperty("--division", `${percent(axis.low + axis.step)}%`);
  }

  /** @param {string} text */
  const head = (text) => h("span", {}, text);
  /** @param {string} text */
  function sorter(text) {
    const onclick = () => {
      order = text;
      following.onChange();
    };
    return h("button.plain.sorter", { onclick, title: "Sort by this" }, text);
  }
  const sorters = ["Rating", "Waited"].map(sorter);
  const heads = [head(""), head("Agent"), sorters[0], ruler, head("Window"), sorters[1]];
  const element = h(
    "section.board.queue",
    { ariaLabel: "Queue" },
    h("header.row", {}, h("h2", {}, "In the queue"), count, colours.element),
    h("div.waiter.heads", {}, ...heads),
    list.element,
  );
  return {
    element,
    /** @type {Stage["commands"]} */
    commands: [colours.command],
    show() {
      const { world } = player;
      const waiting = world?.waiting ?? [];
      if (order === "Waited") waiting.sort((a, b) => b.waited - a.waited);
      for (const each of sorters) each.ariaPressed = String(each.textContent === order);
      colours.show();
      if (world?.agents.size) fitAxis(world.ladder);
      setText(count, world ? `${whole(waiting.length)} of ${whole(world.agents.size)}` : "");
      nobody.hidden = waiting.length > 0 || !world?.agents.size;
      list.show(waiting);
    },
  };
}

/** Round ends beyond these ratings, a few steps apart. @param {number} least @param {number} most */
function axisFor(least, most) {
  const wanted = Math.max((most - least) / 3, 100);
  const unit = 10 ** Math.floor(Math.log10(wanted));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= wanted) ?? 10);
  const [low, high] = [Math.floor(least / step - 0.25), Math.ceil(most / step + 0.25)];
  return { low: low * step, high: high * step, step };
}
