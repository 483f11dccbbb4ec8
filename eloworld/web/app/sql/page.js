/** The read-only SQL box. @import { SqlResult, Visit } from "../types.js" */
import { api } from "../lib/api.js";
import { alertBox, fill, h, messageOf } from "../lib/dom.js";
import { counted, whole } from "../lib/format.js";

const SHOWN_ROWS = 500;
const DRAFT_KEY = "eloworld-query";
const TABLES =
  "runs agents games rating_changes rejections moves pickups careers sweeps run_settings metrics";

/** @param {Visit} visit */
export async function sqlPage({ service, query }) {
  document.title = "SQL · Eloworld";
  if (service.sql_refusal) {
    return h(
      "div.state.whole",
      {},
      h("h1", {}, "No SQL here"),
      h("p", {}, messageOf(service.sql_refusal)),
    );
  }
  /** @type {[{ title: string, sql: string }[], import("../types.js").Page<import("../types.js").Run>]} */
  const [examples, runs] = await Promise.all([
    fetch(new URL("examples.json", import.meta.url)).then((response) => response.json()),
    api.runs({ limit: 1 }),
  ]);
  const asked = Number.parseInt(query.get("run") ?? "", 10);
  const runId = asked || (runs.items[0]?.id ?? 1);
  /** @param {string} sql */
  const forRun = (sql) => sql.replaceAll(":run", String(runId));
  const problem = alertBox();
  const status = h("span.faint.grow", { role: "status" });
  const output = h("div.result", {}, h("p.state", {}, "Run the query, or pick an example."));
  const editor = h("textarea.code.editor", {
    value: (!asked && sessionStorage.getItem(DRAFT_KEY)) || forRun(examples[0]?.sql ?? ""),
    rows: 9,
    spellcheck: false,
    ariaLabel: "Query",
    oninput: () => sessionStorage.setItem(DRAFT_KEY, editor.value),
    onkeydown: (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run.click();
    },
  });
  const run = h("button.primary", { onclick: () => busy(show), title: "Ctrl+Enter" }, "Run query");
  const download = h("button", { onclick: () => busy(save) }, "Download CSV");
  const controls = h("div.sql");

  /** @param {() => Promise<string>} task gives the line to show when it is done */
  async function busy(task) {
    if (run.disabled) return;
    run.disabled = download.disabled = true;
    status.textContent = "Running…";
    problem.show();
    status.textContent = await task().catch((error) => {
      problem.show(error);
      fill(output);
      return "";
    });
    run.disabled = download.disabled = false;
  }

  async function show() {
    const result = await api.sql(editor.value, SHOWN_ROWS);
    fill(
      output,
      table(result),
      !result.rows.length && h("p.state", {}, "The query found no rows."),
    );
    const rows = counted(result.rows.length, "row");
    const most = whole(service.limits.sql_rows);
    return result.truncated ? `The first ${rows}. A download includes up to ${most}.` : rows;
  }

  async function save() {
    const response = await api.csv(editor.value);
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: "query.csv" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    return response.headers.get("X-Truncated") === "true"
      ? "Saved the first rows only. For all of them, use: eloworld sql --format csv"
      : "Saved query.csv";
  }

  /** @param {string} title @param {string} sql */
  function choice(title, sql) {
    const onclick = () => {
      if (run.disabled) return;
      editor.value = forRun(sql);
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
      h("div.tables", {}, ...TABLES.split(" ").map((name) => choice(name, peek(name)))),
    ),
    h("section.card", {}, editor, h("div.row", {}, run, download, status), problem.element, output),
  );
  const limits = `Queries are read-only and stop after ${service.limits.sql_seconds} seconds.`;
  return h(
    "div.page",
    {},
    h(
      "header.intro",
      {},
      h("h1", {}, "Query the log"),
      h("p", {}, `Every game, rejection, move and pickup is a row. ${limits}`),
    ),
    controls,
  );
}

/** @param {SqlResult} result */
function table({ columns, rows }) {
  const isNumeric = columns.map((_, index) => rows.some((row) => typeof row[index] === "number"));
  /** @param {"th" | "td"} tag @param {unknown[]} values */
  const line = (tag, values) =>
    h(
      "tr",
      {},
      ...values.map((value, index) => {
        const className = `${isNumeric[index] ? "number" : ""} ${value === null ? "faint" : ""}`;
        return h(tag, { className }, typeof value === "string" ? value : JSON.stringify(value));
      }),
    );
  const body = h("tbody", {}, ...rows.map((row) => line("td", row)));
  return h("table", {}, h("thead", {}, line("th", columns)), body);
}
