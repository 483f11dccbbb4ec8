/** A button that follows an agent. @import { Following } from "./following.js" */
import { h } from "../lib/dom.js";

/**
 * Its agent may change during play, so a click goes to the one that it had when it was pressed.
 * @param {`button.${string}`} selector @param {Following} following @param {Node[]} children
 */
export function followButton(selector, following, ...children) {
  const element = h(selector, {}, ...children);
  let pressed = "";
  element.onpointerdown = () => {
    pressed = element.value;
  };
  element.onclick = (event) => following.follow(Number((event.detail && pressed) || element.value));
  return {
    element,
    /** @param {number} id */
    aim(id) {
      element.value = String(id);
      element.ariaPressed = String(id === following.id);
    },
  };
}
