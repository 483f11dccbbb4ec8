/**
 * What the map's colours and marks mean, with a count of each colour.
 * @import { Group, Palette } from "../lib/palette.js"
 * @import { World } from "../run/world.js"
 */
import { fill, h } from "../lib/dom.js";
import { whole } from "../lib/format.js";

/** @param {Palette} palette @param {boolean} hasItems */
export function legend(palette, hasItems) {
  const groups = h("span.keys");
  /** @param {string} kind @param {string} text */
  const mark = (kind, text) => h("span.key", {}, h(`span.mark.${kind}`), text);
  const marks = h(
    "span.keys.faint",
    {},
    mark("game", "playing"),
    mark("rejection", "rejected"),
    hasItems && mark("item", "item"),
    hasItems && mark("item.taken", "taken"),
    hasItems && mark("spite", "out of spite"),
  );
  let shown = "";
  return {
    element: h("div.legend.floating", { ariaLabel: "Legend", role: "group" }, groups, marks),
    /** @param {World} world */
    show(world) {
      const counts = new Map(palette.groups.map((group) => [group, 0]));
      for (const agent of world.agents.values()) {
        const group = palette.of(agent);
        counts.set(group, (counts.get(group) ?? 0) + 1);
      }
      const state = [palette.by, ...counts.values()].join();
      if (state === shown) return;
      shown = state;
      const keys = [...counts].map(([group, count]) =>
        h(
          "span.key",
          { title: palette.meaning(group) },
          disc(group),
          group.letter !== group.name && h("strong.clip", {}, group.name),
          h("span.count.faint", {}, whole(count)),
        ),
      );
      fill(groups, ...keys);
    },
  };
}

/** @param {Group} group */
function disc({ letter, colour }) {
  const element = h("span.disc", {}, letter);
  element.style.background = colour;
  return element;
}
