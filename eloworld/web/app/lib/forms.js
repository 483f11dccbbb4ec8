/** Controls, and sending what they hold. @import { Child } from "./dom.js" */
import { ApiError } from "./api.js";
import { alertBox, h, setText } from "./dom.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

/** @param {string} label @param {Control} control */
export function field(label, control) {
  return h("label.field", {}, label, control);
}

/** @param {string} name @param {number | null} value @param {Partial<HTMLInputElement>} rules */
export function number(name, value, rules) {
  return h("input", { type: "number", name, value: String(value ?? ""), ...rules });
}

/** A choice is a value, or a value and its text. @param {string} name @param {string} value @param {(string | [string, string])[]} choices */
export function menu(name, value, choices) {
  const options = choices.map((choice) => {
    const [its, text] = typeof choice === "string" ? [choice, choice] : choice;
    return h("option", { value: its, selected: its === value }, text);
  });
  return h("select", { name }, ...options);
}

/** @param {string} label @param {boolean} checked @param {() => void} onchange */
export function tick(label, checked, onchange) {
  const box = h("input", { type: "checkbox", checked, onchange });
  return { box, element: h("label.tick", {}, box, label) };
}

export function nameInput() {
  return h("input", { name: "name", placeholder: "automatic", maxLength: 200 });
}

/** For scenario keys. @param {string} label @param {string} placeholder */
export function keysBox(label, placeholder) {
  const ariaLabel = `${label}, one KEY = VALUE on each line`;
  return h("textarea.code", { name: "more", rows: 3, spellcheck: false, placeholder, ariaLabel });
}

/** @param {HTMLTextAreaElement} box */
export function linesOf(box) {
  return box.value.split("\n").filter((line) => line.trim());
}

/** A number field takes forms, such as .5 and 007, that TOML does not. @param {string} value */
export function asToml(value) {
  return Number.isNaN(Number(value)) ? JSON.stringify(value) : String(Number(value));
}

/**
 * A form's button. A request that gets warnings is held back, until it is sent again unchanged.
 * @param {string} label @param {string} busyLabel
 * @param {() => object} request @param {(body: object) => Promise<void>} send @param {Child} [mark]
 */
export function sender(label, busyLabel, request, send, mark) {
  const problem = alertBox();
  const text = h("span", {}, label);
  const button = h("button.primary.large", {}, mark, text);
  let warnedOf = "";

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    button.disabled = true;
    setText(text, busyLabel);
    problem.show();
    const contents = JSON.stringify(request());
    try {
      await send({ ...request(), strict: contents !== warnedOf });
    } catch (error) {
      const isWarning = error instanceof ApiError && error.isWarning;
      if (isWarning) warnedOf = contents;
      const again = `Choose ${label} again to go on anyway.`;
      problem.show(isWarning ? new Error(`${error.message}. ${again}`) : error);
      problem.element.scrollIntoView({ block: "nearest" });
    }
    button.disabled = false;
    setText(text, label);
  }

  return { onsubmit, problem, button, footer: h("footer.sender", {}, problem.element, button) };
}
