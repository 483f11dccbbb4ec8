/**
 * The followed agent's games, rejections and pickups around the playhead. Each jumps to its moment.
 * @import { CareerEvent } from "../types.js"
 * @import { Following } from "./following.js"
 * @import { Player } from "./player.js"
 */
import { api } from "../lib/api.js";
import { fill, h, segments } from "../lib/dom.js";
import { change, moment } from "../lib/format.js";
import { oneAtATime } from "../lib/pacing.js";

const EACH_WAY = 40;
/** @type {["all" | CareerEvent["event"], string][]} */
const KINDS = [
  ["all", "All"],
  ["game", "Games"],
  ["rejection", "Rejections"],
  ["pickup", "Pickups"],
];

/** @param {Player} player @param {Following} following @param {(error: unknown) => void} fail */
export function career(player, following, fail) {
  const hasItems = Object.keys(player.run.settings.items).length > 0;
  const list = h("div.scroller.events");
  let kind = /** @type {(typeof KINDS)[number][0]} */ ("all");
  /** The list serves for this agent and kind while the playhead is between these times. */
  let held = { key: "", from: 0, to: 0, reach: Infinity };
  /** Newest first. @type {{ event: CareerEvent, row: HTMLElement }[]} */
  let entries = [];
  /** @type {HTMLElement | undefined} */
  let latest;

  const key = () => `${following.id} ${kind}`;
  const isStale = () =>
    held.key !== key() || player.time < held.from || player.time > Math.min(held.to, held.reach);
  const filter = segments("Kind of event", KINDS.slice(0, hasItems ? 4 : 3), (value) => {
    kind = value;
    show();
  });

  const load = oneAtATime(async () => {
    const [{ run, time }, { id }] = [player, following];
    if (id === null || !isStale()) return;
    held = { key: key(), from: time, to: time, reach: Infinity }; // a failure is not retried at once
    const query = { limit: EACH_WAY, event: kind === "all" ? undefined : kind };
    const [before, after] = await Promise.all([
      api.career(run.id, id, { to: time, order: "desc", ...query }),
      api.career(run.id, id, { from: time, ...query }),
    ]);
    if (held.key !== key()) return;
    // The list moves on when the playhead nears either end, if there is more beyond that end.
    const from = before.next_offset === null ? 0 : (before.items.at(-8)?.time ?? time);
    const to = after.next_offset === null ? Infinity : (after.items.at(-8)?.time ?? time);
    held = { key: held.key, from, to, reach: run.time };
    const events = [...after.items.toReversed(), ...before.items];
    entries = events.map((event) => ({ event, row: eventRow(event, player) }));
    fill(
      list,
      ...entries.map(({ row }) => row),
      !events.length && h("p.state", {}, "None so far."),
    );
    latest = undefined;
    show();
  }, fail);

  function show() {
    filter.show(kind);
    if (isStale()) load();
    for (const { event, row } of entries) row.classList.toggle("ahead", event.time >= player.time);
    const past = entries.find(({ event }) => event.time < player.time);
    const row = (past ?? entries.at(-1))?.row;
    for (const entry of entries) entry.row.ariaCurrent = entry === past ? "time" : null;
    if (!row || row === latest || !list.clientHeight) return;
    // Under the pointer the list holds still, so that what is aimed at is what gets clicked.
    if (!latest || !list.matches(":hover")) list.scrollTop = row.offsetTop - 2 * row.offsetHeight;
    latest = row;
  }

  return { filter: filter.element, list, show };
}

/** @param {CareerEvent} event @param {Player} player */
function eventRow(event, player) {
  const [kind, verb] = outcome(event);
  const gain = event.rating_after - event.rating_before;
  return h(
    "button.event.plain",
    { onclick: () => player.visit(event.time), title: "Jump to this moment" },
    h("span.faint", {}, moment(event.time, player.run.turn_time)),
    h(`span.mark.${kind}`),
    h("span.clip", {}, h("span.verb", {}, `${verb} `), event.other_name ?? event.detail),
    event.event === "game" && h("span.gain", {}, change(gain)),
  );
}

/** @param {CareerEvent} event @returns {[string, string]} */
function outcome({ event, role, points }) {
  if (event === "pickup") return ["item", "took"];
  if (event === "rejection") return ["rejection", role === "target" ? "rejected" : "rejected by"];
  if (points === 0.5) return ["draw", "drew with"];
  return points ? ["win", "beat"] : ["loss", "lost to"];
}
