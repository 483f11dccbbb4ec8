/** A field that goes to a day, in a run that has dates. @import { Player } from "./player.js" */
import { h } from "../../lib/dom.js";

/** @param {Player} player */
export function dateField(player) {
  const { calendar } = player;
  const element = h("input", {
    type: "date",
    ariaLabel: "Go to a date",
    title: "Go to a date",
    required: true,
    hidden: player.run.epoch === null,
    // A year that is half typed is out of range, and so goes nowhere.
    oninput: () => element.validity.valid && player.pauseAt(calendar.fromAddress(element.value)),
    onkeydown: ({ key }) => {
      if (key === "Enter" && element.reportValidity()) element.blur();
    },
  });

  function show() {
    if (element.hidden || document.activeElement === element) return;
    const [min, value, max] = [0, player.time, player.run.time].map((at) => calendar.brief(at));
    Object.assign(element, { min, max, value });
  }
  return { element, show };
}
