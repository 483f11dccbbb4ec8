/**
 * A dialog that asks for new rules and for agents to add.
 * @import { Service } from "../types.js"
 * @import { Player } from "./playback/player.js"
 */
import { dialog, h } from "../lib/dom.js";
import { keepDraft, readDraft } from "../lib/drafts.js";
import { asToml, field, keysBox, linesOf, number, sender } from "../lib/forms.js";

/**
 * @param {Player} player @param {Service} service
 * @param {object} purpose
 * @param {string} purpose.verb
 * @param {string} purpose.busyLabel
 * @param {HTMLElement} purpose.lead
 * @param {HTMLElement[]} purpose.fields
 * @param {() => object} purpose.request what those add to the request
 * @param {(body: object) => Promise<void>} purpose.send
 */
export function rulesDialog(player, service, { verb, busyLabel, lead, fields, request, send }) {
  const draft = `rules ${player.run.id}`;
  const box = keysBox("New rules", "rating.k = 16\nreset.keep = 0.5");
  box.oninput = () => keepDraft(draft, box.value);
  const most = String(service.limits.agents);
  const count = number("count", null, { min: "0", max: most, placeholder: "none" });
  const skill = number("skill", null, { min: "0", max: "1", step: "any", placeholder: "any" });
  const rating = number("rating", null, { step: "any", placeholder: "1000" });
  const traits = () => [count, skill, rating].filter(({ value }) => value !== "");

  function newcomers() {
    if (!Number(count.value)) return [];
    const { cohorts } = player.run;
    const names = [...cohorts, ""].map((_, index) => `newcomers${index ? index + 1 : ""}`);
    const cohort = `cohorts.${names.find((name) => !cohorts.includes(name))}`;
    const given = traits().map(({ name, value }) => `${cohort}.${name}=${asToml(value)}`);
    // A cohort with only a count could be taken for a mistyped name.
    return skill.value ? given : [...given, `${cohort}.skill=[0,1]`];
  }

  const { onsubmit, problem, footer } = sender(
    verb,
    busyLabel,
    () => ({ ...request(), set: [...linesOf(box), ...newcomers()] }),
    async (whole) => {
      await send(whole).catch((error) => {
        if (element.isConnected) element.showModal(); // it may have been closed meanwhile
        throw error;
      });
      keepDraft(draft, null);
      element.close();
    },
  );
  const form = h(
    "form.stack",
    { onsubmit, oninput: () => Object.assign(count, { required: traits().length > 0 }) },
    lead,
    field("New rules, one on each line", box),
    h(
      "div.fields",
      {},
      field("Add agents", count),
      field("Their skill, 0 to 1", skill),
      field("Their rating", rating),
      ...fields,
    ),
    footer,
  );
  const element = dialog(`${verb} this run`, form);
  return {
    element,
    /** Agents are added only by whoever asks for that now. @param {boolean} adds */
    open(adds) {
      box.value = readDraft(draft, "");
      Object.assign(count, { value: adds ? "10" : "", required: false });
      skill.value = rating.value = "";
      problem.show();
      element.showModal();
      (adds ? count : box).focus();
      if (adds) count.select();
    },
  };
}
