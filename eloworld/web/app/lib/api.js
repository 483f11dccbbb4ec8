/** The service's operations. @import * as T from "../types.js" */

const TOKEN_KEY = "eloworld-token";
const BUSY_MS = 700;

/** @typedef {Record<string, string | number | boolean | string[] | undefined>} Query */

export class ApiError extends Error {
  /**
   * @param {number} status 0 if there was no answer @param {string} message
   * @param {boolean} isWarning whether the request would pass without `strict`
   */
  constructor(status, message, isWarning = false) {
    super(message);
    this.status = status;
    this.isWarning = isWarning;
  }
}

/** Fires "answered" when the service responds at all, and "refused" when it wants its token. */
export const connection = new EventTarget();

/** @param {unknown} error */
export function isOutage(error) {
  return error instanceof ApiError && (error.status === 0 || error.status === 503);
}

export function hasToken() {
  return localStorage.getItem(TOKEN_KEY) !== null;
}

/** @param {string | null} token */
export function rememberToken(token) {
  if (token === null) localStorage.removeItem(TOKEN_KEY);
  else localStorage.setItem(TOKEN_KEY, token);
}

/** @param {string} path @param {object} [body] makes it a POST @param {AbortSignal} [signal] */
async function send(path, body, signal, method = body ? "POST" : "GET") {
  const token = localStorage.getItem(TOKEN_KEY);
  const response = await fetch(path, {
    method,
    body: body instanceof Blob ? body : body ? JSON.stringify(body) : null,
    signal: signal ?? null,
    headers: {
      "X-Eloworld-Front": "app", // so that messages name fields, and not parameters
      ...(body && {
        "Content-Type": `application/${body instanceof Blob ? "octet-stream" : "json"}`,
      }),
      ...(token && { Authorization: `Bearer ${token}` }),
    },
  }).catch(() => {
    throw new ApiError(0, "The service is not responding. Is it still running?");
  });
  if (response.status !== 503) connection.dispatchEvent(new Event("answered"));
  if (response.ok) return response;
  // A late answer to a request with an earlier token says nothing of the present one.
  if (response.status === 401 && token === localStorage.getItem(TOKEN_KEY)) {
    connection.dispatchEvent(new Event("refused"));
  }
  const problem = await response.json().catch(() => ({ detail: response.statusText }));
  throw new ApiError(response.status, problem.detail, "warnings" in problem);
}

/** A list repeats its key. @param {Query} query */
export function searchOf(query) {
  const pairs = Object.entries(query).flatMap(([key, value]) =>
    [value ?? []].flat().map((each) => [key, String(each)]),
  );
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

/** @param {string} path @param {Query} [query] */
async function get(path, query = {}) {
  return (await send(`api/${path}${searchOf(query)}`)).json();
}

/**
 * For what the service does one at a time: it waits for its turn, until `signal` aborts.
 * @param {string} path @param {Query} query @param {AbortSignal} signal @param {object} [body]
 */
export async function inTurn(path, query, signal, body) {
  for (;;) {
    try {
      return await send(`api/${path}${searchOf(query)}`, body, signal);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 429)) throw error;
      await new Promise((resolve) => setTimeout(resolve, BUSY_MS));
    }
  }
}

/** @param {Parameters<typeof inTurn>} request */
async function jsonInTurn(...request) {
  return (await inTurn(...request)).json();
}

/** @param {string} path @param {object} body */
async function post(path, body) {
  return (await send(`api/${path}`, body)).json();
}

export const api = {
  /** @type {() => Promise<T.Service>} */
  service: () => get("service"),
  /** @type {() => Promise<import("../reference/openapi.js").Document>} */
  openapi: () => get("openapi.json"),
  /** @type {() => Promise<T.Page<T.Preset>>} */
  presets: () => get("scenarios"),
  /** @type {(query: Query) => Promise<T.Page<T.Run>>} */
  runs: (query) => get("runs", query),
  /** @type {(run: number | string) => Promise<T.RunInFull>} */
  run: (run) => get(`runs/${encodeURIComponent(run)}`),
  /** @type {(body: object) => Promise<T.RunInFull>} */
  start: (body) => post("runs", body),
  /** @type {(run: number) => Promise<T.RunInFull>} */
  stop: (run) => post(`runs/${run}/stop`, {}),
  /** @type {(run: number, until?: number) => Promise<T.RunInFull>} */
  resume: (run, until) => post(`runs/${run}/resume`, { until }),
  /** @type {(run: number, from: number, to: number) => Promise<T.Window>} */
  frames: (run, from, to) => get(`runs/${run}/frames`, { from, to }),
  /** @type {(run: number) => Promise<T.Census>} */
  grades: (run) => get(`runs/${run}/grades`),
  /** @type {(run: number) => Promise<T.Page<T.TimelineMark>>} */
  marks: (run) => get(`runs/${run}/marks`, { limit: 1000 }),
  /** @type {(run: number, query: Query) => Promise<T.LeagueTable>} */
  table: (run, query) => get(`runs/${run}/table`, { ...query, limit: 1000 }),
  /** @type {(run: number, query: Query) => Promise<T.Page<T.ListedAgent>>} */
  agents: (run, query) => get(`runs/${run}/agents`, { ...query, limit: 1000 }),
  /** @type {(run: number, agent: number | string) => Promise<T.AgentInFull>} */
  agent: (run, agent) => get(`runs/${run}/agents/${encodeURIComponent(agent)}`),
  /** @type {(run: number, agent: number, query: Query) => Promise<T.Page<T.CareerEvent>>} */
  career: (run, agent, query) => get(`runs/${run}/agents/${agent}/career`, query),
  /** @type {(run: number, agent: number, query: Query) => Promise<T.Page<T.Step>>} */
  trail: (run, agent, query) => get(`runs/${run}/agents/${agent}/trail`, query),
  /** @type {(run: number, agent: number, signal: AbortSignal) => Promise<T.Page<T.Milestone>>} */
  milestones: (run, agent, signal) =>
    jsonInTurn(`runs/${run}/agents/${agent}/milestones`, {}, signal),
  /** @type {(run: number, query: Query, signal: AbortSignal) => Promise<T.RunMetrics>} */
  metrics: (run, query, signal) => jsonInTurn(`runs/${run}/measurements`, query, signal),
  /** @type {(run: number, query: Query, signal: AbortSignal) => Promise<T.RunDifference>} */
  diff: (run, query, signal) => jsonInTurn(`runs/${run}/diff`, query, signal),
  /** @type {(run: number, body: object) => Promise<T.ChangedRun>} */
  change: (run, body) => post(`runs/${run}/change`, body),
  /** @type {(run: number, body: object) => Promise<T.RunInFull>} */
  fork: (run, body) => post(`runs/${run}/fork`, body),
  /** @type {(run: number, body: object) => Promise<T.SweepState>} */
  futures: (run, body) => post(`runs/${run}/futures`, body),
  /** @type {(query: Query) => Promise<T.Page<T.SweepState>>} */
  sweeps: (query) => get("sweeps", query),
  /** @type {(sweep: number | string) => Promise<T.SweepState>} */
  sweep: (sweep) => get(`sweeps/${encodeURIComponent(sweep)}`),
  /** @type {(body: object) => Promise<T.SweepState>} */
  startSweep: (body) => post("sweeps", body),
  /** @type {(sweep: number, deed: "stop" | "resume") => Promise<T.SweepState>} */
  steerSweep: (sweep, deed) => post(`sweeps/${sweep}/${deed}`, {}),
  /** @type {(sweep: number, query: Query, signal: AbortSignal) => Promise<T.SweepComparison>} */
  comparison: (sweep, query, signal) => jsonInTurn(`sweeps/${sweep}/comparison`, query, signal),
  /** @type {(body: object, signal: AbortSignal) => Promise<T.StartedWhatIf>} */
  whatIf: (body, signal) => jsonInTurn("whatif", {}, signal, body),
  /** @type {(sweep: number, query: Query, signal: AbortSignal) => Promise<T.SweepAnswer>} */
  answer: (sweep, query, signal) => jsonInTurn(`sweeps/${sweep}/answer`, query, signal),
  /** @type {(run: number, body: object, signal: AbortSignal) => Promise<T.Scores>} */
  rate: (run, body, signal) => jsonInTurn(`runs/${run}/rate`, {}, signal, body),
  /** @type {(run: number, query: Query, signal: AbortSignal) => Promise<T.Ranking>} */
  leaderboard: (run, query, signal) => jsonInTurn(`runs/${run}/leaderboard`, query, signal),
  /** @type {(path: string) => Promise<Response>} */
  remove: (path) => send(`api/${path}`, undefined, undefined, "DELETE"),
  /** @type {(file: Blob, query: Query, signal: AbortSignal) => Promise<T.Preview>} */
  preview: (file, query, signal) => jsonInTurn("imports/preview", query, signal, file),
  /** @type {(file: Blob, query: Query, signal: AbortSignal) => Promise<T.StartedRun>} */
  upload: (file, query, signal) => jsonInTurn("imports", query, signal, file),
  /** @type {(query: string, limit: number, signal: AbortSignal) => Promise<T.SqlResultWithCsv>} */
  sql: async (query, limit, signal) =>
    (await send("api/sql", { query, limit, exact: true, with_csv: true }, signal)).json(),
  /** @type {(query: string, signal: AbortSignal) => Promise<Response>} */
  csv: (query, signal) => send("api/sql", { query, format: "csv" }, signal),
};
