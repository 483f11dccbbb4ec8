/** The service's operations. @import * as T from "../types.js" */

const TOKEN_KEY = "eloworld-token";

/** @typedef {Record<string, string | number | undefined>} Query */

export class ApiError extends Error {
  /** @param {number} status 0 if there was no answer @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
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
async function send(path, body, signal) {
  const token = localStorage.getItem(TOKEN_KEY);
  const response = await fetch(path, {
    method: body ? "POST" : "GET",
    body: body ? JSON.stringify(body) : null,
    signal: signal ?? null,
    headers: {
      ...(body && { "Content-Type": "application/json" }),
      ...(token && { Authorization: `Bearer ${token}` }),
    },
  }).catch(() => {
    throw new ApiError(0, "The service is not responding. Is eloworld serve still running?");
  });
  if (response.status !== 503) connection.dispatchEvent(new Event("answered"));
  if (response.ok) return response;
  // A late answer to a request with an earlier token says nothing of the present one.
  if (response.status === 401 && token === localStorage.getItem(TOKEN_KEY)) {
    connection.dispatchEvent(new Event("refused"));
  }
  const problem = await response.json().catch(() => ({ detail: response.statusText }));
  throw new ApiError(response.status, problem.detail);
}

/** @param {string} path @param {Query} [query] */
async function get(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const search = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
  return (await send(`api/${path}${search.size ? `?${search}` : ""}`)).json();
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
  /** @type {(wish: object) => Promise<T.RunInFull>} */
  start: (wish) => post("runs", wish),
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
  /** @type {(run: number, search: string) => Promise<T.Page<T.AgentInBrief>>} */
  agents: (run, search) => get(`runs/${run}/agents`, { search }),
  /** @type {(run: number, agent: number | string) => Promise<T.AgentInFull>} */
  agent: (run, agent) => get(`runs/${run}/agents/${encodeURIComponent(agent)}`),
  /** @type {(run: number, agent: number, query: Query) => Promise<T.Page<T.CareerEvent>>} */
  career: (run, agent, query) => get(`runs/${run}/agents/${agent}/career`, query),
  /** @type {(run: number, agent: number, query: Query) => Promise<T.Page<T.Step>>} */
  trail: (run, agent, query) => get(`runs/${run}/agents/${agent}/trail`, query),
  /** @type {(query: string, limit: number, signal: AbortSignal) => Promise<T.SqlResult>} */
  sql: async (query, limit, signal) =>
    (await send("api/sql", { query, limit, exact: true }, signal)).json(),
  /** @type {(query: string, signal: AbortSignal) => Promise<Response>} */
  csv: (query, signal) => send("api/sql", { query, format: "csv" }, signal),
};
