/**
 * A sweep's answer, once its runs have ended: in a few sentences, or as the whole page.
 * @import { PageBlock, SweepAnswer, SweepState } from "../types.js"
 */
import { answer } from "../lab/answer.js";
import { api } from "../lib/api.js";
import { h, link, saveFile, table } from "../lib/dom.js";
import { whole } from "../lib/format.js";

/** @param {SweepState} sweep @param {boolean} isWhole @param {AbortSignal} signal */
export function verdict({ id }, isWhole, signal) {
  let told = "";
  const shown = answer(
    signal,
    () => api.answer(id, { page: isWhole }, signal),
    draw,
    "Working out who gains and who pays…",
  );

  /** @param {SweepAnswer} result @param {AbortSignal} lasting */
  function draw({ blocks, html }, lasting) {
    const save = () => saveFile(`answer-${id}.html`, new Blob([html ?? ""], { type: "text/html" }));
    const more = html
      ? h("button", { onclick: save }, "Download this page")
      : link(`#/sweeps/${id}/answer`, "", "Read the whole answer");
    const parts = blocks.map((block) => drawBlock(block, lasting));
    const offer = h("div", {}, more);
    return [h("article.card.verdict", {}, ...(html ? [offer, ...parts] : [...parts, offer]))];
  }

  /** @param {SweepState} latest */
  function update({ status, counts: { finished = 0 }, runs }) {
    const isOver = ["finished", "stopped", "failed"].includes(status) && finished > 0;
    const state = `${isOver} ${finished}`;
    if (state === told) return;
    told = state;
    shown.element.hidden = !(isOver || isWhole);
    if (isOver) shown.refresh();
    else shown.say(`${whole(finished)} of ${whole(runs)} simulations have finished.`);
  }

  return { element: shown.element, update };
}

/** @param {PageBlock} block @param {AbortSignal} lasting */
function drawBlock({ kind, text, table: numbers, svg }, lasting) {
  if (numbers) {
    const isNumeric = (/** @type {number} */ column) => column >= numbers.labels;
    return h("div.wide", {}, table(numbers.columns, numbers.rows, isNumeric));
  }
  if (svg) {
    const src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    lasting.addEventListener("abort", () => URL.revokeObjectURL(src));
    return h("figure", {}, h("img", { src, alt: text }), h("figcaption.faint", {}, text));
  }
  if (kind === "title" || kind === "heading") return h("h2", { className: kind }, text);
  const className = { caveat: "notice", term: "faint", lead: "lead" }[kind] ?? "";
  return text && h("p", { className }, text);
}
