// The parts of the API's answers that the app reads. A test holds them to the OpenAPI document.

export interface Service {
  version: string;
  database: string;
  sql_refusal: string | null;
  rating_systems: string[];
  limits: Limits;
}

export interface Limits {
  agents: number;
  sql_rows: number;
  sql_seconds: number;
}

export interface Preset {
  name: string;
  description: string;
  agents: number;
  settings: Settings;
}

export interface Totals {
  games: number;
  rejections: number;
  pickups: number;
  joined: number;
  retired: number;
}

export interface Run {
  id: number;
  name: string;
  scenario: string;
  seed: number;
  status: "queued" | "running" | "stopped" | "interrupted" | "finished" | "failed";
  time: number;
  until: number;
  error: string | null;
  totals: Totals;
}

export interface RunInFull extends Run {
  turn_time: number;
  grades: Grade[];
  settings: Settings;
}

export interface Grade {
  name: string;
  up_to: number | null;
}

export interface AgentAt {
  id: number;
  name: string;
  cohort: string;
  x: number;
  y: number;
  rating: number;
  games: number;
  skill: number;
}

export interface ItemAt {
  id: number;
  name: string;
  x: number;
  y: number;
  returns_at: number;
}

export interface Frame {
  time: number;
  agents: AgentAt[];
  items: ItemAt[];
}

export interface Join {
  kind: "join";
  time: number;
  agent_id: number;
  name: string;
  cohort: string;
  x: number;
  y: number;
  rating: number;
  games: number;
  skill: number;
}

export interface Leave {
  kind: "leave";
  time: number;
  agent_id: number;
}

export interface Move {
  kind: "move";
  time: number;
  agent_id: number;
  x: number;
  y: number;
}

export interface Game {
  kind: "game";
  time: number;
  started_at: number;
  challenger_id: number;
  opponent_id: number;
  result: number;
  challenger_before: number;
  challenger_after: number;
  opponent_before: number;
  opponent_after: number;
}

export interface Rejection {
  kind: "rejection";
  time: number;
  challenger_id: number;
  target_id: number;
}

export interface Pickup {
  kind: "pickup";
  time: number;
  agent_id: number;
  item_id: number;
  item: string;
  returns_at: number;
  spiteful: boolean;
}

export interface Adjustment {
  kind: "adjustment";
  time: number;
  agent_id: number;
  rating_after: number;
}

export interface Window {
  from: number;
  to: number;
  frames: [Frame, ...Frame[]];
  events: LogEvent[];
}

export interface Census {
  times: number[];
  grades: Record<string, number[]>;
}

export interface AgentInFull {
  id: number;
  name: string;
  cohort: string;
  strategy: string;
  joined_at: number;
  left_at: number | null;
  story: Story;
}

export interface Story {
  wins: number;
  draws: number;
  losses: number;
  peak: number;
  peak_time: number;
  rivals: Rival[];
  curve: [number, number][];
}

export interface Rival {
  id: number;
  name: string;
  wins: number;
  draws: number;
  losses: number;
}

export interface CareerEvent {
  seq: number;
  time: number;
  event: "game" | "rejection" | "pickup";
  role: "challenger" | "target" | null;
  other_name: string | null;
  points: number | null;
  rating_before: number;
  rating_after: number;
  detail: string | null;
}

export interface Step {
  time: number;
  x: number;
  y: number;
}

export interface SqlResult {
  columns: string[];
  rows: unknown[][];
  truncated: boolean;
}

export type LogEvent = Join | Leave | Move | Game | Rejection | Pickup | Adjustment;

export type Page<T> = { items: T[]; next_offset: number | null };

export type Settings = {
  until: number;
  world: { width: number; height: number; movement: string; sight: number | null };
  game: { dice: string };
  rating: { system: string };
  record: { moves: boolean };
  cohorts: Record<string, unknown>;
  items: Record<string, unknown>;
};

/** What a page is given. `signal` aborts when the user leaves it. */
export type Visit = { service: Service; query: URLSearchParams; signal: AbortSignal };
