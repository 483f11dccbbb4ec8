/**
 * A list of links that is fetched a page at a time, and kept up to date.
 * @import { Page } from "../types.js"
 * @import { Query } from "./api.js"
 */
import { keepInAddress } from "./address.js";
import { alertBox, fill, h, link } from "./dom.js";
import { oneAtATime, poll } from "./pacing.js";
import { isLive } from "./status.js";

const PAGE = 20;

/**
 * @template {{ id: number, status: string }} Item
 * @param {URLSearchParams} query @param {AbortSignal} signal
 * @param {object} kind
 * @param {string} kind.section the address of an item, before its id
 * @param {(paging: Query) => Promise<Page<Item>>} kind.load
 * @param {(item: Item) => Node[]} kind.describe
 * @param {(item: Item) => string} kind.tooltip
 * @param {(isFirstPage: boolean) => Node} kind.empty
 * @param {() => Query} [kind.filters] as they go in the address
 */
export async function liveList(
  query,
  signal,
  { section, load, describe, tooltip, empty, filters },
) {
  const problem = alertBox();
  const list = h("div.run-list");
  const newer = h("button", { onclick: () => turn(offset - PAGE) }, "Newer");
  const older = h("button", { onclick: () => turn(offset + PAGE) }, "Older");
  const pager = h("div.row", {}, newer, older);
  let offset = PAGE * Math.max((Number.parseInt(query.get("page") ?? "", 10) || 1) - 1, 0);
  let shown = "";
  let pause = 2000;

  const refresh = oneAtATime(async () => {
    const page = await load({ limit: PAGE, offset });
    problem.show();
    newer.disabled = offset === 0;
    older.disabled = page.next_offset === null;
    pager.hidden = newer.disabled && older.disabled;
    pause = page.items.some(isLive) ? 1000 : 2000;
    const ids = page.items.map(({ id }) => id).join() || "none";
    // The links stay in place, so that an update takes neither the focus nor a click.
    if (ids !== shown) fill(list, ...page.items.map(({ id }) => link(`${section}/${id}`, "entry")));
    shown = ids;
    page.items.forEach((item, index) => {
      const entry = list.children[index];
      entry?.replaceChildren(...describe(item));
      entry?.setAttribute("title", tooltip(item));
    });
    if (page.items.length === 0) fill(list, empty(offset === 0));
  }, problem.show);

  /** @param {number} to */
  function turn(to) {
    offset = Math.max(to, 0);
    keepInAddress({ ...filters?.(), page: offset ? offset / PAGE + 1 : undefined });
    refresh();
  }

  await refresh();
  poll(() => refresh().then(() => pause), pause, signal);
  return { parts: [problem.element, list, pager], restart: () => turn(0) };
}

/** @param {string} title @param {string} advice */
export function nothingYet(title, advice) {
  return h(
    "div.state",
    {},
    h("img", { src: "app/icon.svg", alt: "", width: 44, height: 44 }),
    h("h3", {}, title),
    h("p", {}, advice),
  );
}
