/** All that the views know of their host: settings to get, set and watch, and perhaps a Python to ask. */

import type { Block, WireNumber } from "./description";
import type { Formulas } from "./metrics/averaging";
import type { Cell, Counts, Metric } from "./metrics/matrix";
import type { SweepWire } from "./sweep";

export interface Goal {
  objective: string;
  constraint: { metric: string; bound: "at_least" | "at_most"; value: number } | null;
}

/** All the `counts` of two classes; of more, only the `cells` that differ. `classes` has each one's id and name. */
export interface Edit {
  model: number;
  counts?: number[][];
  cells?: Record<string, number>;
  classes?: [number, string | number][];
}

/** What linked views share. */
export interface Shared {
  thresholds: WireNumber[];
  /** For each model, the last threshold that was chosen on these rows; with its goal if Python may find a better. */
  tuned: ({ threshold: WireNumber; goal: Goal | null } | null)[];
  edit: Edit | null;
  costs: Counts;
  /** With more than two classes: the cells that differ from 1 an error. */
  class_costs: Record<string, number>;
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
  subset: string[] | null;
  order: "labels" | "confusion" | null;
  against_rest: string | null;
}

export type Settings = Shared & Display;

export interface ModelWire {
  name: string;
  color: string;
  labels: string[];
  has_rows: boolean;
  no_intervals: string;
  /** Scores come as a sweep; hard labels and typed counts come as the filled cells, numbered row by row. */
  sweep: SweepWire | null;
  cells: { places: number[]; counts: number[] } | null;
}

/** The data behind the views. */
export interface Subject {
  models: ModelWire[];
  start: Shared;
  /** The name of the amount, for each cell whose cost is a value a row. */
  row_costs: Partial<Record<Cell, string>>;
  /** The classes' ids, with those that are mistaken for one another side by side. */
  by_confusion: number[];
  formulas: Formulas;
}

export interface Question {
  query: Block<"Query">;
  settings: Partial<Settings>;
}

export interface Answer {
  block: Block;
  /** The settings that it holds for, in words. */
  holds_for: string;
  /** Python was interrupted, and the block only says so. */
  stopped?: boolean;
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
  ask?: (question: Question, onProgress?: (words: string) => void) => Promise<Answer>;
}
