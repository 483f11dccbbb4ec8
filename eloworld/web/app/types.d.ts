// The app's own types. scripts/check-app generates those of the API from its OpenAPI description.
import type * as Api from "eloworld-api";

export type * from "eloworld-api";

/** Places are null in a run without a map, but only the map reads them. */
type Placed<T> = { [Key in keyof T]: Key extends "x" | "y" ? number : Placed<T[Key]> };

export type Window = Placed<Api.Window & { frames: [Api.Frame, ...Api.Frame[]] }>;

export type AgentAt = Placed<Api.AgentAt>;

export type Game = Placed<Api.Game>;

export type Step = Omit<Api.Step, "target_id">;

export type LogEvent = Window["events"][number];

export type Run = Api.ListedRun;

export type Page<T> = { items: T[]; next_offset: number | null };

/** What a page is given. `signal` aborts when the user leaves it. */
export type Visit = { service: Api.Service; query: URLSearchParams; signal: AbortSignal };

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
