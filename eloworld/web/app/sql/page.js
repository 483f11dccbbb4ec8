/** The read-only SQL box. @import { SqlResultWithCsv, Visit } from "../types.js" */
import { api } from "../lib/api.js";
import { alertBox, fill, h, intro, messageOf, saveFile, table } from "../lib/dom.js";
import { keepDraft, readDraft } from "../lib/drafts.js";
import { counted, whole } from "../lib/format.js";

const SHOWN_ROWS = 500;
const TABLES = [
  "runs run_totals agents games seats rating_changes rejections moves pickups items waits careers",
  "setting_changes sweeps run_settings metrics",
].flatMap((line) => line.split(" "));
const UNDO_STEPS = 20;
const LONGEST_CELL = 48;

/** @param {Visit} visit */
export async function sqlPage({ service, query, signal }) {
  document.title = "SQL · Eloworld";
  if (service.sql_refusal) {
    return h(
      "div.state.whole",
      {},
      h("h1", {}, "No SQL here"),
      h("p", {}, messageOf(service.sql_refusal)),
    );
  }
  const asked = query.get("run");
  /** @type {[{ title: string, sql: string }[], { id: number } | undefined]} */
  const [examples, subject] = await Promise.all([
    fetch(new URL("examples.json", import.meta.url)).then((response) => response.json()),
    asked ? api.run(asked) : api.runs({ limit: 1 }).then(({ items }) => items[0]),
  ]);
  const runId = subject?.id ?? 1;
  /** @param {string} sql */
  const forRun = (sql) => sql.replaceAll(":run", String(runId));
  const draftName = `query ${asked ? runId : ""}`;
  /** `replaced` has the typed queries that examples have replaced, the latest last. */
  const draft = readDraft(draftName, {
    text: forRun(examples[0]?.sql ?? ""),
    isTyped: false,
    replaced: /** @type {string[]} */ ([]),
  });
  /** The query whose rows are on show, and those rows. @type {{ sql: string, csv: string } | null} */
  let answered = null;
  let running = new AbortController();
  signal.addEventListener("abort", () => running.abort());
  const problem = alertBox();
  const status = h("span.faint.grow", { role: "status" });
  const output = h("div.result", {}, h("p.state", {}, "Run the query, or pick an example."));
  const editor = h("textarea.code.editor", {
    value: draft.text,
    rows: 9,
    spellcheck: false,
    ariaLabel: "Query",
    oninput: () => keep(true),
    onkeydown: (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run.click();
    },
  });
  const run = h("button.primary", { onclick: () => busy(show), title: "Ctrl+Enter" }, "Run query");
  const download = h("button", { onclick: save, disabled: true }, "Download CSV");
  const downloadAll = h(
    "button",
    { onclick: () => busy(saveAll), hidden: true },
    "Run again and download all",
  );
  const cancel = h("button", { onclick: () => running.abort(), hidden: true }, "Cancel");
  const undo = h(
    "button",
    { onclick: restore, hidden: !draft.replaced.length },
    "Back to my query",
  );
  const controls = h("div.sql");

  /** @param {boolean} isTyped */
  function keep(isTyped) {
    keepDraft(draftName, Object.assign(draft, { text: editor.value, isTyped }));
    undo.hidden = draft.replaced.length === 0;
  }

  function restore() {
    editor.value = draft.replaced.pop() ?? "";
    keep(true);
  }

  /** @param {() => Promise<string>} task gives the line to show when it is done */
  async function busy(task) {
    if (run.disabled) return;
    run.disabled = download.disabled = downloadAll.disabled = true;
    cancel.hidden = false;
    running = new AbortController();
    status.textContent = "Running…";
    problem.show();
    status.textContent = await task().catch((error) => {
      if (running.signal.aborted) return "Cancelled";
      problem.show(error);
      answered = null;
      downloadAll.hidden = true;
      fill(output);
      return "";
    });
    run.disabled = downloadAll.disabled = false;
    download.disabled = !answered;
    cancel.hidden = true;
  }

  async function show() {
    const sql = editor.value;
    const result = await api.sql(sql, SHOWN_ROWS, running.signal);
    answered = { sql, csv: result.csv ?? "" };
    downloadAll.hidden = !result.truncated;
    fill(
      output,
      resultTable(result),
      !result.rows.length && h("p.state", {}, "The query found no rows."),
    );
    output.scrollTo(0, 0);
    const rows = counted(result.rows.length, "row");
    return result.truncated ? `The first ${rows}` : rows;
  }

  function save() {
    saveFile("query.csv", new Blob([answered?.csv ?? ""], { type: "text/csv" }));
    status.textContent = "Saved the rows shown, as query.csv";
  }

  async function saveAll() {
    const response = await api.csv(answered?.sql ?? "", running.signal);
    saveFile("query.csv", await response.blob());
    const most = whole(service.limits.sql_rows);
    return response.headers.get("X-Truncated") === "true"
      ? `Saved the first rows only, ${most} at the most. Get the rest with LIMIT and OFFSET.`
      : "Ran the query again, and saved all its rows as query.csv";
  }

  /** @param {string} title @param {string} sql */
  function choice(title, sql) {
    const onclick = () => {
      if (run.disabled) return;
      if (draft.isTyped) draft.replaced = [...draft.replaced, editor.value].slice(-UNDO_STEPS);
      editor.value = forRun(sql);
      keep(false);
      run.click();
    };
    return h("button.plain", { onclick }, title);
  }

  /** @param {string} name */
  const peek = (name) =>
    `select *\nfrom ${name}\n${name === "runs" || name === "sweeps" ? "" : "where run_id = :run\n"}limit 20`;
  fill(
    controls,
    h(
      "aside.menu",
      {},
      h("h2.caption", {}, `Examples, on run ${runId}`),
      ...examples.map(({ title, sql }) => choice(title, sql)),
      h("h2.caption", {}, "Tables"),
      h("div.tables", {}, ...TABLES.map((name) => choice(name, peek(name)))),
    ),
    h(
      "section.card",
      {},
      editor,
      h("div.row", {}, run, cancel, download, downloadAll, undo, status),
      problem.element,
      output,
    ),
  );
  const limits = `Queries are read-only and stop after ${service.limits.sql_seconds} seconds.`;
  return h(
    "div.page",
    {},
    intro("Query the log", `Every game, rejection, move and pickup is a row. ${limits}`),
    controls,
  );
}

/** @param {SqlResultWithCsv} result */
function resultTable({ columns, rows }) {
  const isNumeric = columns.map((_, index) => rows.some((row) => typeof row[index] === "number"));
  const cells = rows.map((row) => row.map(cell));
  return table(columns.map(cell), cells, (column) => isNumeric[column] ?? false);
}

/** @param {unknown} value */
function cell(value) {
  if (value === null) return h("span.faint", {}, "null");
  const text = typeof value === "string" ? value : JSON.stringify(value);
  if (text.length <= LONGEST_CELL && !text.includes("\n")) return text;
  const opening = h("summary.clip", {}, text.slice(0, 2 * LONGEST_CELL));
  return h("details", {}, opening, h("p", {}, text));
}
