/** Building the page. Strings always become text nodes: nothing here parses markup. */
import { leaveTab, tabAddress } from "./address.js";
import { connection, isOutage } from "./api.js";
import { capitalised } from "./format.js";

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * An element, such as `h("a.button", { href }, "Open")`.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag | `${Tag}.${string}`} selector a tag, and classes after dots
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(/** @type {Tag} */ (tag)), properties);
  element.classList.add(...classes);
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/** Leaves an unchanged text alone, and with it any selection. @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {string} title @param {Child[]} text */
export function intro(title, ...text) {
  return h("header.intro", {}, h("h1", {}, title), h("p", {}, ...text));
}

/** As `intro`, under the header of a run. @param {string} title @param {Child[]} text */
export function lead(title, ...text) {
  return h("header.intro", {}, h("h2.headline", {}, title), h("p", {}, ...text));
}

/**
 * @param {Child[]} columns @param {Child[][]} rows
 * @param {(column: number) => boolean} isNumeric
 */
export function table(columns, rows, isNumeric) {
  /** @param {"th" | "td"} tag @param {Child[]} cells */
  const line = (tag, cells) =>
    h(
      "tr",
      {},
      ...cells.map((cell, at) => h(tag, { className: isNumeric(at) ? "number" : "" }, cell)),
    );
  const body = h("tbody", {}, ...rows.map((row) => line("td", row)));
  return h("table.rows", {}, h("thead", {}, line("th", columns)), body);
}

/** @param {string} href @param {string} className @param {Child[]} children */
export function link(href, className, ...children) {
  return h("a", { href, className }, ...children);
}

const SVG = "http://www.w3.org/2000/svg";
const ICONS = {
  play: "M5 3l8 5-8 5z",
  pause: "M5 3v10M11 3v10",
  first: "M4 3.5v9M12 3.5L6.5 8l5.5 4.5z",
  last: "M12 3.5v9M4 3.5L9.5 8 4 12.5z",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  close: "M4 4l8 8M12 4l-8 8",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  const path = document.createElementNS(SVG, "path");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.classList.add("icon", name);
  path.setAttribute("d", ICONS[name]);
  svg.append(path);
  return svg;
}

/** @param {keyof typeof ICONS} name @param {string} label @param {() => void} onclick */
export function iconButton(name, label, onclick) {
  return h(
    "button.square",
    { type: "button", title: label, ariaLabel: label, onclick },
    icon(name),
  );
}

/** @param {string} title @param {Child[]} children */
export function dialog(title, ...children) {
  const close = iconButton("close", "Close", () => element.close());
  const heading = h("header.row", {}, h("h2.grow", {}, title), close);
  const element = h("dialog.card", { ariaLabel: title }, heading, ...children);
  return element;
}

/**
 * A row of buttons of which one is pressed.
 * @template {string} Value
 * @param {string} label @param {[Value, string][]} choices @param {(value: Value) => void} choose
 */
export function segments(label, choices, choose) {
  const buttons = choices.map(([value, text]) =>
    h("button", { type: "button", value, onclick: () => choose(value) }, text),
  );
  return {
    element: h("div.segments", { role: "group", ariaLabel: label }, ...buttons),
    /** @param {Value | null} value */
    show(value) {
      for (const button of buttons) button.ariaPressed = String(button.value === value);
    },
  };
}

/** Links to the parts of one subject, each as it was left. @param {string} base @param {[string, string][]} parts each one's path and name @param {string} current */
export function tabs(base, parts, current) {
  /** @param {string} path */
  const placeOf = (path) => (path ? `${base}/${path}` : base);
  const links = parts.map(([path, name]) => {
    const [href, isCurrent] = [tabAddress(placeOf(path)), path === current];
    /** @param {Event} event */
    const onclick = (event) => (isCurrent ? event.preventDefault() : leaveTab(placeOf(current)));
    return h("a", { href, onclick, ariaCurrent: isCurrent ? "page" : null }, name);
  });
  return h("nav.segments", { ariaLabel: "Views" }, ...links);
}

/** A place for one error, hidden while there is none. News of an outage ends with the outage. */
export function alertBox() {
  const element = h("p.notice.bad", { role: "alert", hidden: true });
  const clear = () => show();
  /** @param {unknown} [error] */
  function show(error) {
    element.hidden = !error;
    setText(element, error ? messageOf(error) : "");
    if (isOutage(error)) connection.addEventListener("answered", clear);
    else connection.removeEventListener("answered", clear);
  }
  return { element, show };
}

/** Text that may be cut short, and is whole in its tooltip. @param {HTMLElement} element @param {string} text */
export function setClipped(element, text) {
  setText(element, text);
  element.title = text;
}

/** Have the browser save a file. @param {string} name @param {Blob} contents */
export function saveFile(name, contents) {
  const href = URL.createObjectURL(contents);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {unknown} error */
export function messageOf(error) {
  const told = error instanceof Error ? error.message : String(error);
  const text = told.replaceAll("add “", "choose “"); // a command's options are added
  return /^[a-z]+ /.test(text) ? capitalised(text) : text;
}
