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
  sweep_runs: number;
  upload_bytes: number;
  upload_games: number;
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
  abandoned: number;
  joined: number;
  retired: number;
}

export interface ListedRun {
  id: number;
  name: string;
  scenario: string;
  seed: number | null;
  status: "queued" | "running" | "stopped" | "interrupted" | "finished" | "failed";
  time: number;
  until: number;
  error: string | null;
  totals: Totals;
  origin: string;
  sweep_id: number | null;
  sweep_seed: number | null;
  parent_id: number | null;
  forked_at: number | null;
  epoch: string | null;
  changed: Record<string, string>;
}

export interface RunInFull extends ListedRun {
  turn_time: number;
  grades: GradeBand[];
  cohorts: string[];
  learners: string[];
  has_map: boolean;
  settings: Settings;
}

export interface GradeBand {
  name: string;
  up_to: number | null;
}

/** Only the map reads `x` and `y`, which are null in a run without one. */
export interface AgentAt {
  id: number;
  name: string;
  cohort: string;
  x: number;
  y: number;
  rating: number;
  games: number;
  skill: number | null;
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
  skill: number | null;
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
  x: number;
  y: number;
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

export interface Wait {
  kind: "wait";
  time: number;
  agent_id: number;
  entered_at: number;
}

export interface SettingChange {
  kind: "settingchange";
  time: number;
}

export interface OpenWait {
  agent_id: number;
  entered_at: number;
}

export interface QueueRule {
  since: number;
  window: number;
  widen: number;
  max_window: number | null;
}

export interface PastGame {
  time: number;
  challenger_id: number;
  challenger: string;
  opponent_id: number;
  opponent: string;
  result: number;
  challenger_before: number;
  challenger_after: number;
  opponent_before: number;
  opponent_after: number;
}

export interface TimelineMark {
  time: number;
  kind: "change" | "spite";
  count: number;
  text: string;
}

export interface Window {
  from: number;
  to: number;
  frames: [Frame, ...Frame[]];
  events: LogEvent[];
  earlier_games: PastGame[];
  open_waits: OpenWait[];
  queue_rules: QueueRule[];
}

export interface Census {
  times: number[];
  grades: Record<string, number[]>;
}

export interface AgentInBrief {
  id: number;
  name: string;
  cohort: string;
  skill: number | null;
  joined_at: number;
  left_at: number | null;
  left_reason: string | null;
}

export interface AgentInFull extends AgentInBrief {
  story: Story;
  strategies: [number, string][];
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
  seq: number | null;
  time: number;
  event: "game" | "rejection" | "pickup" | "reset" | "wait" | "floor";
  role: "challenger" | "target" | null;
  other_name: string | null;
  points: number | null;
  rating_before: number;
  rating_after: number;
  detail: string | null;
  skill: number | null;
  spiteful: boolean | null;
  waited: number | null;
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

export interface Milestone {
  time: number;
  kind: string;
  rating: number;
  text: string;
}

export interface ChangedRun extends RunInFull {
  changed_at: number;
}

export interface MetricInBrief {
  name: string;
  title: string;
  unit: string;
  family: string;
}

export interface Course {
  who: string;
  values: (number | null)[];
}

export interface MetricOverTime {
  metric: MetricInBrief;
  courses: Course[];
}

export interface RunMetrics {
  times: number[];
  metrics: MetricOverTime[];
  caveats: string[];
}

export interface KeyDifference {
  key: string;
  first: string | null;
  second: string | null;
}

export interface CohortDifference {
  cohort: string;
  first_agents: number;
  second_agents: number;
  first_rating: number | null;
  second_rating: number | null;
  difference: number | null;
}

export interface AgentDifference {
  name: string;
  cohort: string;
  second_id: number;
  first_rank: number;
  second_rank: number;
  first_rating: number;
  second_rating: number;
  difference: number;
}

export interface RunDifference {
  time: number;
  share_a_time: boolean;
  parted_at: number | null;
  settings: KeyDifference[];
  fork_keys: string[] | null;
  cohorts: CohortDifference[];
  compared: number;
  gained: number;
  lost: number;
  gainers: AgentDifference[];
  losers: AgentDifference[];
}

export interface SweepState {
  id: number;
  name: string;
  scenario: string;
  varied: Record<string, string[]>;
  parent_id: number | null;
  forked_at: number | null;
  status: Run["status"];
  runs: number;
  counts: Partial<Record<Run["status"], number>>;
  waits_elsewhere: boolean;
}

export interface Mean {
  n: number;
  mean: number | null;
  low: number | null;
  high: number | null;
  text: string;
}

export interface Cell {
  value: Mean;
  difference: Mean;
  differs: boolean;
}

export interface CellsAt {
  time: number;
  cells: Cell[];
}

export interface ComparedMeasure {
  metric: MetricInBrief;
  who: string;
  cells: Cell[];
  course: CellsAt[];
}

export interface ComparedSetting {
  label: string;
  values: Record<string, string>;
  is_unchanged: boolean;
  is_baseline: boolean;
}

export interface SweepComparison {
  span: string;
  explanation: string;
  caveats: string[];
  settings: ComparedSetting[];
  cohorts: string[];
  measures: ComparedMeasure[];
  usual_metrics: MetricInBrief[];
}

export interface GameAsRead {
  line: number;
  date: string | null;
  first: string;
  second: string;
  points: number;
  neutral: boolean;
}

export interface FileContents {
  games: number;
  players: number;
  left_out: Record<string, number>;
  first_games: GameAsRead[];
}

export interface Preview {
  titles: string[];
  header_line: number | null;
  rows: string[][];
  roles: Record<string, string>;
  contents: FileContents | null;
  problem: string | null;
  warnings: string[];
}

export type LogEvent =
  Join | Leave | Move | Game | Rejection | Pickup | Adjustment | Wait | SettingChange;

export type Run = ListedRun;

export type Page<T> = { items: T[]; next_offset: number | null };

export type Settings = {
  until: number;
  world: { width: number; height: number; movement: string; sight: number | null };
  game: { dice: string };
  rating: { system: string; floor: number | null };
  queue: {
    window: number;
    widen: number;
    max_window: number | null;
    consent: string;
    wave: number | null;
  } | null;
  record: { moves: boolean };
  cohorts: Record<string, unknown>;
  items: Record<string, unknown>;
};

/** What a page is given. `signal` aborts when the user leaves it. */
export type Visit = { service: Service; query: URLSearchParams; signal: AbortSignal };

export type Bindings = Record<string, (event: KeyboardEvent) => void>;

/** What fills the middle of a run's page: the map, or what stands in for it. */
export type Stage = {
  element: HTMLElement;
  /** Its own shortcuts, each with what it does. */
  commands: [string, Bindings][];
  /** Called for every frame, with the real time gone by. Says whether anything still moves. */
  draw(seconds: number): boolean;
  /** Called a few times a second. */
  show(): void;
};
