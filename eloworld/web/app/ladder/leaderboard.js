/** A run's players, ranked from all its games at once. @import { Ranking, Visit } from "../types.js" */
import { answer, notices } from "../lab/answer.js";
import { gainBars } from "../lab/gain-bars.js";
import { keepInAddress } from "../lib/address.js";
import { api, searchOf } from "../lib/api.js";
import { h, link, table } from "../lib/dom.js";
import { rating, whole } from "../lib/format.js";
import { number } from "../lib/forms.js";
import { runFrame } from "../run/frame.js";

const ROWS = 500;
const MEAN_RATING = 1000;
const METHOD =
  "Ratings are fitted to all these games at once, whatever their order, and average 1000. " +
  "The ranges are 95% intervals: where two players' ranks overlap, the games cannot yet tell " +
  "them apart.";

/** @param {string} reference a run's id or name @param {Visit} visit */
export async function leaderboardPage(reference, { query, signal }) {
  const run = await api.run(reference);
  /** @param {string} name */
  const when = (name) =>
    h("input", { type: run.epoch ? "date" : "number", step: "any", value: query.get(name) ?? "" });
  const [from, to] = [when("from"), when("to")];
  // A field drops a value that it cannot read.
  const unread = Object.entries({ from, to })
    .filter(([name, input]) => query.get(name) && !input.value)
    .map(([name]) => `The address's ${name}=${query.get(name)} is ignored: choose it above.`);
  const least = number("min_games", Number(query.get("min_games")) || 1, { min: "1" });
  let offset = 0;
  const asked = () => ({
    from: from.value || undefined,
    to: to.value || undefined,
    min_games: least.value || undefined,
  });
  const board = answer(
    signal,
    () => api.leaderboard(run.id, { ...asked(), offset, limit: ROWS }, signal),
    draw,
    "Ranking the players…",
  );

  /** @param {number} first */
  function show(first) {
    offset = first;
    unread.length = 0;
    keepInAddress(asked());
    board.refresh();
  }

  /** @param {Ranking} ranking */
  function draw({ items, caveats, next_offset }) {
    const bars = gainBars(
      items.map((each) => ({
        mean: each.rating - MEAN_RATING,
        low: each.low - MEAN_RATING,
        high: each.high - MEAN_RATING,
      })),
    );
    const rows = items.map((each, place) => [
      String(each.rank),
      link(`#/runs/${run.id}${searchOf({ agent: each.name })}`, "", each.name),
      rating(each.rating),
      `${rating(each.low)} to ${rating(each.high)}`,
      `${each.rank_low} to ${each.rank_high}`,
      whole(each.games),
      each.group ? `group ${each.group}` : "",
      bars[place],
    ]);
    const columns = ["Rank", "Player", "Rating", "Could be", "Could rank", "Games", "", ""];
    const numbers = table(columns, rows, (column) => column > 1);
    const paging = h(
      "div.row",
      {},
      offset > 0 && h("button", { onclick: () => show(offset - ROWS) }, "Higher ranks"),
      next_offset !== null && h("button", { onclick: () => show(next_offset) }, "Lower ranks"),
    );
    return [
      ...notices([...unread, ...caveats]),
      h("p.faint", {}, METHOD),
      h("section.card", {}, h("div.wide", {}, numbers)),
      paging,
    ];
  }

  const tools = h(
    "div.row.toolbar",
    { onchange: () => show(0) },
    h("label.row", {}, "Games from", from),
    h("label.row", {}, "and before", to),
    h("label.row", {}, "Least games", least),
  );
  board.refresh();
  const frame = runFrame(run, "leaderboard", signal, (_, isNews) => isNews && board.refresh());
  return h("div.lab", {}, ...frame.parts, h("div.page", {}, tools, board.element));
}
