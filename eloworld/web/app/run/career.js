/**
 * The followed agent's events around the playhead. Each jumps to its moment.
 * @import { CareerEvent } from "../types.js"
 * @import { Query } from "../lib/api.js"
 * @import { Following } from "./following.js"
 * @import { Player } from "./playback/player.js"
 */
import { api } from "../lib/api.js";
import { fill, h, segments } from "../lib/dom.js";
import { change, rating } from "../lib/format.js";
import { oneAtATime } from "../lib/pacing.js";

const EACH_WAY = 40;

/** @param {Player} player @param {Following} following @param {(error: unknown) => void} fail */
export function career(player, following, fail) {
  const { has_map, settings } = player.run;
  /** @type {["all" | CareerEvent["event"], string][]} */
  const kinds = [
    ["all", "All"],
    ["game", "Games"],
  ];
  if (has_map) kinds.push(["rejection", "Rejections"]);
  if (settings.queue) kinds.push(["wait", "Waits"]);
  if (Object.keys(settings.items).length) kinds.push(["pickup", "Pickups"]);
  const list = h("div.scroller.events");
  let kind = /** @type {(typeof kinds)[number][0]} */ ("all");
  /** The list serves for this agent and kind while the playhead is between these times. */
  let held = { key: "", from: 0, to: 0, reach: Infinity };
  /** Newest first. @type {{ event: CareerEvent, row: HTMLElement }[]} */
  let entries = [];
  /** @type {HTMLElement | undefined} */
  let latest;

  const key = () => `${following.id} ${kind}`;
  const isStale = () =>
    held.key !== key() || player.time < held.from || player.time > Math.min(held.to, held.reach);
  const filter = segments("Kind of event", kinds, (value) => {
    kind = value;
    show();
  });

  const load = oneAtATime(async () => {
    const [{ run, time }, { id }] = [player, following];
    if (id === null || run.time === 0 || !isStale()) return;
    held = { key: key(), from: time, to: time, reach: Infinity }; // a failure is not retried at once
    const query = { limit: EACH_WAY, floor: "true", event: kind === "all" ? undefined : kind };
    const [back, forth] = [
      { to: time, order: "desc", ...query },
      { from: time, ...query },
    ];
    const [before, after] = await Promise.all([
      api.career(run.id, id, back),
      api.career(run.id, id, forth),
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
      after.next_offset !== null && moreButton("Later events", id, forth),
      ...entries.map(({ row }) => row),
      before.next_offset !== null && moreButton("Earlier events", id, back),
      !events.length && h("p.state", {}, "None so far."),
    );
    latest = undefined;
    show();
  }, fail);

  /** Adds a page at its own end of the list. @param {string} label @param {number} id @param {Query} query */
  function moreButton(label, id, query) {
    let offset = EACH_WAY;
    const button = h(
      "button.more.plain",
      { onclick: () => add().catch(fail).finally(enable) },
      label,
    );
    const enable = () => button.toggleAttribute("disabled", false);
    async function add() {
      button.disabled = true;
      const page = await api.career(player.run.id, id, { ...query, offset });
      if (!button.isConnected) return;
      const added = page.items.map((event) => ({ event, row: eventRow(event, player) }));
      if (query.order === "desc") {
        entries.push(...added);
        button.before(...added.map(({ row }) => row));
      } else {
        entries.unshift(...added.reverse());
        button.after(...added.map(({ row }) => row));
      }
      offset += EACH_WAY;
      button.hidden = page.next_offset === null;
      show();
    }
    return button;
  }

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

  return {
    filter: filter.element,
    list,
    show,
    forget() {
      held.key = "";
    },
  };
}

/** @param {CareerEvent} event @param {Player} player */
function eventRow(event, player) {
  const [kind, verb, object] = outcome(event, player);
  const gain = event.rating_after - event.rating_before;
  return h(
    "button.event.plain",
    { onclick: () => player.visit(event.time), title: `${verb} ${object}`.trim() },
    h("span.faint", {}, player.calendar.brief(event.time)),
    h(`span.mark.${kind}`),
    h("span.clip", {}, h("span.verb", {}, `${verb} `), object),
    (event.event === "game" || (isAdjustment(event) && !event.detail)) &&
      h("span.gain", {}, change(gain)),
  );
}

/** Its mark, and its words in two parts. @param {CareerEvent} event @param {Player} player @returns {[string, string, string]} */
function outcome(event, { calendar }) {
  const [other, detail] = [event.other_name ?? "", event.detail ?? ""];
  switch (event.event) {
    case "pickup":
      return event.spiteful
        ? ["spite", "took", `${detail}, out of spite`]
        : ["item", "took", detail];
    case "rejection":
      return ["rejection", event.role === "target" ? "rejected" : "rejected by", other];
    case "reset":
      return ["change", "reset to", rating(event.rating_after)];
    case "floor":
      return ["floor", "lifted to the floor,", rating(event.rating_after)];
    case "wait": {
      const waited = `waited ${calendar.brief(event.waited ?? 0)}`;
      if (detail === "matched") return ["wait", `${waited} for`, other || "a game"];
      return ["wait", `${waited} and`, detail === "abandoned" ? "gave up" : detail];
    }
    case "game": {
      const beside = event.teammates?.length ? `, with ${event.teammates.join(", ")}` : "";
      const company = `${event.opponents?.join(", ")}${beside}`;
      const kind = event.points === 1 ? "win" : event.rank === 1 ? "draw" : "loss";
      if (event.sides !== 2) return [kind, `placed ${event.rank} against`, company];
      return [kind, { win: "beat", draw: "drew with", loss: "lost to" }[kind], company];
    }
    default:
      return ["change", `${event.event}:`, detail || `set to ${rating(event.rating_after)}`];
  }
}

/** A reset, a lift, or the act of a plugin's change. @param {CareerEvent} event */
function isAdjustment(event) {
  return !["game", "rejection", "pickup", "wait"].includes(event.event);
}
