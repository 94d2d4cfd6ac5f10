/** All that the views know of their host: settings to get, set and watch, and perhaps a Python to ask. */

import type { Block, WireNumber } from "./description";
import type { Cell, Counts, Metric } from "./metrics/matrix";
import type { SweepWire } from "./sweep";

export interface Goal {
  objective: string;
  constraint: { metric: string; bound: "at_least" | "at_most"; value: number } | null;
}

/** What linked views share. */
export interface Shared {
  thresholds: WireNumber[];
  /** For each model, the last threshold that was chosen on these rows; with its goal if Python may find a better. */
  tuned: ({ threshold: WireNumber; goal: Goal | null } | null)[];
  edit: { model: number; counts: number[][] } | null;
  costs: Counts;
  prevalence: number | null;
  selection: { part: string; models: number[]; page: number } | null;
  /** Which of a stored result's folds or settings is on show. */
  choice: number;
  /** Python's counts for thresholds that lie between the points of a thinned sweep. */
  exact: (Record<string, WireNumber> | null)[];
}

/** What each view keeps to itself. */
export interface Display {
  normalize: "true" | "pred" | "all" | null;
  medical: boolean;
  metric: string | null;
  all_metrics: boolean;
  tab: string | null;
  pair: (string | null)[] | null;
  goal: Goal;
}

export type Settings = Shared & Display;

export interface ModelWire {
  name: string;
  color: string;
  labels: [string, string];
  no_intervals: string;
  /** Scores come as a sweep; hard labels and typed counts come as counts. */
  sweep: SweepWire | null;
  counts: Counts | null;
}

/** The data behind the views. */
export interface Subject {
  models: ModelWire[];
  start: Shared;
  /** The name of the amount, for each cell whose cost is a value a row. */
  row_costs: Partial<Record<Cell, string>>;
}

export interface Question {
  query: Block<"Query">;
  settings: Partial<Settings>;
}

export interface Answer {
  block: Block;
  /** The settings that it holds for, in words. */
  holds_for: string;
}

export interface View {
  root: Block;
  metrics: Metric[];
  answers: (Question & Answer)[];
}

export interface Store {
  get<Key extends keyof Settings>(key: Key): Settings[Key];
  set(changes: Partial<Settings>): void;
  subscribe(listener: () => void): void;
  /** Absent where there is no Python, as in a saved report. */
  ask?: (question: Question) => Promise<Answer>;
}
