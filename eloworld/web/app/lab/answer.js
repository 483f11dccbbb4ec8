/** What the lab's pages share: waiting for an analysis, and saving it. @import { Query } from "../lib/api.js" */
/** @import { Child } from "../lib/dom.js" @import { MetricInBrief } from "../types.js" */
import { inTurn } from "../lib/api.js";
import { alertBox, fill, h, messageOf, saveFile, setText } from "../lib/dom.js";
import { capitalised } from "../lib/format.js";
import { oneAtATime } from "../lib/pacing.js";
import { colourAt, INK } from "../lib/palette.js";

export const EVERYBODY = "(all)";

/**
 * The place where an analysis is shown. The last one stays, dimmed, while the next is made.
 * @template Result
 * @param {AbortSignal} signal @param {() => Promise<Result>} ask
 * @param {(result: Result, shown: AbortSignal) => Child[]} draw `shown` aborts when it is replaced
 */
export function answer(signal, ask, draw, waiting = "Measuring…") {
  const problem = alertBox();
  const element = h("div.stack.answer");
  let shown = new AbortController();
  /** @type {{ result: Result } | null} */
  let latest = null;
  signal.addEventListener("abort", () => shown.abort());

  /** @param {(shown: AbortSignal) => Child[]} contents */
  function replace(contents) {
    shown.abort();
    shown = new AbortController();
    const focused = element.contains(document.activeElement) && document.activeElement?.ariaLabel;
    fill(element, ...contents(shown.signal));
    const menus = [...element.querySelectorAll("select")];
    menus.find(({ ariaLabel }) => ariaLabel === focused)?.focus();
    element.ariaBusy = "false";
  }

  function redraw() {
    const known = latest;
    if (known && !signal.aborted) replace((lasting) => draw(known.result, lasting));
  }

  /** @param {Child[]} text */
  function say(...text) {
    latest = null;
    replace(() => [h("p.state", { role: "status" }, ...text)]);
  }

  /** @param {unknown} error @param {Child} [remedy] */
  function fail(error, remedy) {
    latest = null;
    problem.show(error);
    replace(() => [problem.element, remedy]);
  }

  const refresh = oneAtATime(
    async () => {
      if (!latest) say(waiting);
      element.ariaBusy = "true";
      latest = { result: await ask() };
      redraw();
    },
    (error) => fail(error, h("div", {}, h("button", { onclick: refresh }, "Try again"))),
  );
  return { element, refresh, redraw, say, fail };
}

/**
 * A link cannot carry the token, so the file is fetched and then saved.
 * @param {string} label @param {string} path @param {() => Query} query
 * @param {AbortSignal} signal @param {(error?: unknown) => void} fail
 */
export function downloadButton(label, path, query, signal, fail) {
  async function onclick() {
    button.disabled = true;
    setText(button, "Preparing…");
    try {
      const response = await inTurn(path, query(), signal);
      const [, name = "download"] = response.headers.get("Content-Disposition")?.split('"') ?? [];
      saveFile(name, await response.blob());
    } catch (error) {
      fail(error);
    }
    button.disabled = false;
    setText(button, label);
  }
  const button = h("button", { onclick }, label);
  return button;
}

/** @param {string[]} caveats */
export function notices(caveats) {
  return caveats.map((caveat) => h("p.notice", {}, messageOf(caveat)));
}

/** @param {MetricInBrief} metric */
export function labelOf({ title, unit }) {
  return unit ? `${title} (${unit})` : title;
}

/** @param {MetricInBrief} metric */
export function meaningOf({ meaning, better }) {
  return better ? `${meaning} ${capitalised(better)} is better.` : meaning;
}

/** @param {string} who @param {string[]} cohorts in the scenario's order @param {boolean} isAlone */
export function lookOf(who, cohorts, isAlone) {
  if (who !== EVERYBODY) return { label: who, colour: colourAt(cohorts.indexOf(who)) };
  return { label: who, colour: isAlone ? INK.text : INK.faint, isDashed: !isAlone };
}
