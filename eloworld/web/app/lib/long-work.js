/** A request that may take minutes. It can be stopped, and a reload takes it up again. */
import { h } from "./dom.js";
import { keepDraft, readDraft } from "./drafts.js";

/**
 * @template Result
 * @param {string} name tells it from other work in this tab @param {string} doing
 * @param {AbortSignal} signal @param {(body: object, wanted: AbortSignal) => Promise<Result>} ask
 */
export function longWork(name, doing, signal, ask) {
  let stopping = new AbortController();
  const stop = h("button", { type: "button", onclick: () => stopping.abort() }, "Stop");
  const element = h(
    "div.card.stack",
    { role: "status", hidden: true },
    h("div.row", {}, h("p.grow", {}, doing), stop),
    h("progress", { ariaLabel: "Progress" }),
  );
  let isUnloading = false;
  const noteUnloading = () => {
    isUnloading = true; // a reload fails the request before the page goes
  };
  addEventListener("beforeunload", noteUnloading, { signal });

  /** Gives null if it was stopped. @param {object} body */
  async function run(body) {
    stopping.abort();
    const mine = new AbortController();
    stopping = mine;
    keepDraft(name, body);
    element.hidden = false;
    const wanted = AbortSignal.any([signal, mine.signal]);
    try {
      return await ask(body, wanted);
    } catch (error) {
      if (wanted.aborted || isUnloading) return null;
      throw error;
    } finally {
      if (mine === stopping && !isUnloading) {
        keepDraft(name, null);
        element.hidden = true;
      }
    }
  }

  return { element, run, unfinished: readDraft(name, /** @type {object | null} */ (null)) };
}
