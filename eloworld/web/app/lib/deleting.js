/** Deleting a run or a sweep, after a confirmation. */
import { goTo } from "./address.js";
import { api } from "./api.js";
import { alertBox, dialog, h, setText } from "./dom.js";

/**
 * @param {"runs" | "sweeps"} section @param {number} id
 * @param {() => string} describe what would be lost @param {AbortSignal} signal
 */
export function deleteButton(section, id, describe, signal) {
  const [question, problem] = [h("p"), alertBox()];
  const keep = h("button", { autofocus: true, onclick: () => box.close() }, "Keep it");
  const confirm = h("button.primary", { onclick: remove }, "Delete for good");
  const box = dialog(
    `Delete this ${section.slice(0, -1)}?`,
    h("div.stack", {}, question, problem.element, h("footer.sender", {}, confirm, keep)),
  );

  async function remove() {
    confirm.disabled = true;
    await api.remove(`${section}/${id}`).then(() => goTo(`#/${section}`, signal), problem.show);
    confirm.disabled = false;
  }

  function onclick() {
    setText(question, `${describe()} will be deleted. This cannot be undone.`);
    box.showModal();
  }

  return h("span", {}, h("button", { onclick }, "Delete"), box);
}
