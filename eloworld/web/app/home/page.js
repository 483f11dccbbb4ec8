/** The first page: start a run, or open one. @import { Visit } from "../types.js" */
import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { newRunForm } from "./new-run.js";
import { runList } from "./run-list.js";

/** @param {Visit} visit */
export async function homePage({ service, query, signal }) {
  const [presets, list] = await Promise.all([api.presets(), runList(query, signal)]);
  return h(
    "div.page",
    {},
    h(
      "header.intro",
      {},
      h("h1", {}, "A world of players, and a rating to fight for"),
      h(
        "p",
        {},
        "Agents roam a grid or wait in a queue, find opponents, and play for rating points. ",
        "Pick a world, watch it unfold, and follow anyone's career.",
      ),
    ),
    h("div.home", {}, newRunForm(presets.items, service, signal), list),
  );
}
