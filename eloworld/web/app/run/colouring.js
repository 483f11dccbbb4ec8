/**
 * The choice between colours by grade and by cohort.
 * @import { Bindings } from "../types.js"
 * @import { Palette } from "../lib/palette.js"
 */
import { segments } from "../lib/dom.js";

/** @param {Palette} palette @param {() => void} onChange */
export function colouring(palette, onChange) {
  /** @param {Palette["by"]} by */
  function choose(by) {
    palette.by = by;
    onChange();
  }
  const buttons = segments(
    "Colour by",
    [
      ["grade", "Grade"],
      ["cohort", "Cohort"],
    ],
    choose,
  );
  return {
    element: buttons.element,
    /** @type {[string, Bindings]} */
    command: [
      "Colour by grade or by cohort",
      { g: () => choose(palette.by === "grade" ? "cohort" : "grade") },
    ],
    show() {
      buttons.element.hidden = palette.cohorts.size < 2;
      buttons.show(palette.by);
    },
  };
}
