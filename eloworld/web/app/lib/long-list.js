/** A scrolling list of which only the rows in view exist, so that its length costs nothing. */
import { h } from "./dom.js";

export const ROW_PIXELS = 30;

/**
 * @template Entry
 * @param {() => { element: HTMLElement, show(entry: Entry): void }} makeRow
 */
export function longList(makeRow) {
  const body = h("div.rungs");
  const element = h("div.scroller", { onscroll: () => show(entries) }, body);
  /** @type {ReturnType<typeof makeRow>[]} */
  const rows = [];
  /** @type {Entry[]} */
  let entries = [];

  /** @param {Entry[]} latest @param {number} [revealed] the place of one to scroll to */
  function show(latest, revealed) {
    entries = latest;
    body.style.height = `${entries.length * ROW_PIXELS}px`;
    const [height, top] = [element.clientHeight, element.scrollTop];
    const offset = (revealed ?? 0) * ROW_PIXELS;
    if (revealed !== undefined && (offset < top || offset + ROW_PIXELS > top + height)) {
      element.scrollTop = offset - ROW_PIXELS * Math.floor(height / ROW_PIXELS / 2);
    }
    const first = Math.floor(element.scrollTop / ROW_PIXELS);
    while (rows.length < height / ROW_PIXELS + 2) {
      const row = makeRow();
      rows.push(row);
      body.append(row.element);
    }
    rows.forEach((row, index) => {
      const entry = entries[first + index];
      row.element.hidden = entry === undefined;
      row.element.style.top = `${(first + index) * ROW_PIXELS}px`;
      if (entry !== undefined) row.show(entry);
    });
  }

  new ResizeObserver(() => show(entries)).observe(element);
  return { element, show };
}
