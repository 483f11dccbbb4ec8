/** The first page: start a run, or open one. @import { Visit } from "../types.js" */
import { goTo } from "../lib/address.js";
import { api } from "../lib/api.js";
import { h, intro } from "../lib/dom.js";
import { number } from "../lib/forms.js";
import { runList } from "./run-list.js";
import { worldForm } from "./world-form.js";

/** @param {Visit} visit */
export async function homePage({ service, query, signal }) {
  const [presets, list] = await Promise.all([api.presets(), runList(query, signal)]);
  const seed = number("seed", null, { min: "0", placeholder: "random" });
  const form = worldForm(presets.items, service, {
    noun: "run",
    fields: [["Seed", seed]],
    request: () => ({ seed: seed.value ? Number(seed.value) : null }),
    send: async (body) => goTo(`#/runs/${(await api.start(body)).id}`, signal),
  });
  return h(
    "div.page",
    {},
    intro(
      "A world of players, and a rating to fight for",
      "Agents roam a grid or wait in a queue, find opponents, and play for rating points. ",
      "Pick a world, watch it unfold, and follow anyone's career.",
    ),
    h("div.home", {}, form, list),
  );
}
