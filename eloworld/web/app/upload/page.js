/**
 * Importing a file of real games. It is read first, and stored only once its columns are right.
 * @import { FileContents, Offer, Preview, Visit } from "../types.js"
 */
import { answer, notices } from "../lab/answer.js";
import { goTo } from "../lib/address.js";
import { api } from "../lib/api.js";
import { h, intro, link, messageOf, setText, table } from "../lib/dom.js";
import { counted, exact, whole } from "../lib/format.js";
import { field, keysBox, linesOf, nameInput, sender, tick } from "../lib/forms.js";
import { columnCards } from "./columns.js";
import { Roles } from "./roles.js";

const TYPING_MS = 500;
const MOST_NAMED = 20;

/** @param {Visit} visit */
export async function uploadPage({ service: { limits }, query, signal }) {
  const into = query.has("into") ? await api.run(query.get("into") ?? "") : null;
  document.title = "Import · Eloworld";
  const picker = h("input", { type: "file", onchange: pick });
  // Or choosing the same file again, once it has been corrected, would not count as a change.
  picker.onclick = () => Object.assign(picker, { value: "" });
  const title = h("h2");
  const dateFormat = h("input.code", { placeholder: "automatic, or as %d/%m/%Y", oninput });
  const encoding = h("input.code", { placeholder: "UTF-8, or as cp1252", oninput });
  const separator = h("input.code", { placeholder: "none, or as + in Ann+Bo", oninput });
  const sheet = h("input.code", { placeholder: "automatic", oninput });
  const skipBadRows = tick("Skip bad rows", false, readAgain);
  const keepRepeats = tick("Keep repeats", false, readAgain);
  const blankIsDraw = tick("A blank result is a draw", false, readAgain);
  const keys = Object.assign(keysBox("Rating rules", "rating.k = 32"), { onchange: read });
  const name = nameInput();
  /** A copy, which is still the one that was checked if the file is saved again. @type {File | null} */
  let file = null;
  let roles = new Roles();
  const asked = () => ({
    filename: file?.name,
    column: roles.asked,
    date_format: dateFormat.value.trim() || undefined,
    encoding: encoding.value.trim() || undefined,
    team_separator: separator.value || undefined,
    sheet: sheet.value.split("/").flatMap((each) => each.trim() || []),
    skip_bad_rows: skipBadRows.box.checked,
    keep_repeats: keepRepeats.box.checked,
    blank_is_draw: blankIsDraw.box.checked,
    set: linesOf(keys),
    into: into?.id,
  });
  const reading = answer(
    signal,
    async () => {
      const [source, query] = [file ?? new Blob(), asked()];
      const preview = await api.preview(source, query, signal);
      // The rating rules do not change how the file is read.
      const now = { ...asked(), set: query.set };
      const isCurrent = source === file && JSON.stringify(now) === JSON.stringify(query);
      if (isCurrent) roles.learn(preview);
      store.button.disabled = Boolean(preview.problem ?? roles.problem) || !isCurrent;
      return preview;
    },
    draw,
    "Reading the file…",
  );
  const store = sender(into ? "Add games" : "Import games", "Importing…", asked, async (body) => {
    const query = {
      ...body,
      ...(into ? { strict: false } : { name: name.value.trim() || undefined }),
    };
    const before = into && (await api.run(into.id));
    const run = await api.upload(file ?? new Blob(), query, signal);
    if (!before) return goTo(`#/runs/${run.id}/whatif`, signal);
    const added = counted(run.totals.games - before.totals.games, "game");
    const ladder = link(`#/runs/${run.id}/leaderboard`, "button primary", "See the leaderboard");
    options.hidden = true;
    reading.say(`Added ${added}. Any others were already there.`, ...notices(run.warnings), ladder);
  });
  const megabytes = (/** @type {number} */ bytes) => `${exact(Math.ceil(bytes / 1e5) / 10)} MB`;

  async function pick() {
    const [picked] = picker.files ?? [];
    if (!picked) return;
    const isTooLarge = picked.size > limits.upload_bytes;
    file = isTooLarge ? null : new File([await picked.arrayBuffer()], picked.name);
    options.hidden = isTooLarge;
    setText(title, `Check the columns of ${picked.name}`);
    roles = new Roles();
    if (!isTooLarge) return readAgain();
    reading.fail(
      `${picked.name} has ${megabytes(picked.size)}, and the limit is ` +
        `${megabytes(limits.upload_bytes)}. Split it, and add the later parts to the run that the first makes.`,
    );
  }

  /** Nothing can be stored until it has been seen as it is now to be read. */
  function readAgain() {
    store.button.disabled = true;
    if (roles.problem) reading.redraw();
    else read();
  }

  /** The controls that a message may suggest, by the option's name. @type {Record<string, HTMLInputElement>} */
  const controls = {
    date_format: dateFormat,
    encoding,
    team_separator: separator,
    sheet,
    skip_bad_rows: skipBadRows.box,
    keep_repeats: keepRepeats.box,
    blank_is_draw: blankIsDraw.box,
  };

  /** @param {Offer} offer */
  function offerButton({ text, option, value }) {
    const control = controls[option];
    if (typeof value !== "object" && (!control || control.value === value)) return null;
    function onclick() {
      if (typeof value === "object") roles.adopt(value);
      else Object.assign(control ?? {}, value === true ? { checked: true } : { value });
      readAgain();
    }
    return h("button", { onclick }, text.slice(1, -1));
  }

  let typing = 0;
  function oninput() {
    store.button.disabled = true;
    clearTimeout(typing);
    typing = setTimeout(read, TYPING_MS);
  }

  function read() {
    store.problem.show();
    if (file) reading.refresh();
  }

  /** @param {Preview} preview */
  function draw(preview) {
    const { titles, contents, problem, warnings, offers, header_line } = preview;
    const skipped =
      (header_line ?? 1) > 1 &&
      h("p.notice", {}, `Line ${header_line} is taken as the header. All above it is ignored.`);
    const columns = columnCards(preview, roles, readAgain);
    const card = titles.length > 0 && h("section.card.stack", {}, title, skipped, columns);
    const refusal = roles.problem ?? problem;
    const alert = refusal && h("p.notice.bad", { role: "alert" }, messageOf(refusal));
    if (roles.problem) return [card, alert];
    const buttons = offers.flatMap((offer) => offerButton(offer) ?? []);
    return [
      card,
      alert,
      ...notices(warnings),
      buttons.length > 0 && h("div.row.toolbar", {}, ...buttons),
      contents && found(contents),
    ];
  }

  const options = h(
    "form.card.stack",
    { onsubmit: store.onsubmit, hidden: true },
    h("div.varied", {}, field("Date format", dateFormat), field("Encoding", encoding)),
    h("div.varied", {}, field("Team separator", separator), field("Sheets, with / between", sheet)),
    h("div.stack", {}, skipBadRows.element, keepRepeats.element, blankIsDraw.element),
    !into && field("Name", name),
    !into && field("Rating rules, one on each line; by default Elo with K = 20", keys),
    store.footer,
  );
  const most = `${megabytes(limits.upload_bytes)} and ${whole(limits.upload_games)} games`;
  return h(
    "div.page",
    {},
    intro(
      into ? `Add games to ${into.name}` : "Bring your own games",
      `A table, a spreadsheet, JSON or PGN, zipped or not, up to ${most}. `,
      "Nothing is stored until you have checked how the file is read.",
    ),
    h("div.card", {}, field("File of games", picker)),
    reading.element,
    options,
  );
}

/** @param {FileContents} contents */
function found({ games, players, left_out, first_games, newcomers }) {
  const omitted = Object.entries(left_out).map(([why, count]) => `${whole(count)} ${why}`);
  const rows = first_games.map(({ line, date, first, second, points, neutral }) => [
    String(line),
    date ?? "–",
    first,
    points === 0.5 ? "drew with" : points ? "beat" : "lost to",
    second,
    neutral ? "neutral" : "",
  ]);
  const named = newcomers.slice(0, MOST_NAMED).concat(newcomers.length > MOST_NAMED ? "…" : []);
  const joining = `${counted(newcomers.length, "new player")}, unless misspelt: ${named.join(", ")}`;
  const sample = table(["Line", "Date", "First", "", "Second", ""], rows, () => false);
  return h(
    "section.card.stack",
    {},
    h("h2", {}, `${counted(games, "game")} between ${counted(players, "player")}`),
    named.length > 0 && h("p.notice", {}, joining),
    omitted.length > 0 && h("p.faint", {}, `Left out: ${omitted.join(", ")}.`),
    h("div.wide", {}, sample),
  );
}
