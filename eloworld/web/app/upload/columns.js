/**
 * A file's first rows, with a menu over each column that says what it is read as.
 * @import { Preview } from "../types.js"
 * @import { Roles } from "./roles.js"
 */
import { h } from "../lib/dom.js";
import { menu } from "../lib/forms.js";
import { ROLES } from "./roles.js";

/** They wrap, so that none is out of sight. @param {Preview} preview @param {Roles} roles @param {() => void} onChange */
export function columnCards({ titles, rows }, roles, onChange) {
  const cards = titles.map((title, place) => {
    const role = roles.of(place);
    const isUnique = title && titles.indexOf(title) === titles.lastIndexOf(title);
    const select = Object.assign(menu("", role, Object.entries(ROLES)), {
      ariaLabel: `Read ${isUnique ? title : `column ${place + 1}`} as`,
      onchange() {
        roles.choose(place, select.value);
        onChange();
      },
    });
    const cells = rows.map((row) => h("span.cell", { title: row[place] ?? "" }, row[place]));
    return h(
      role ? "div.column.read" : "div.column",
      {},
      select,
      h("strong.cell", { title }, title),
      ...cells,
    );
  });
  return h("div.columns", {}, ...cards);
}
