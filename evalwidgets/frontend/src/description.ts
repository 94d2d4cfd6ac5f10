/** Charts and blocks as Python sends them; `charts/description.py` and `panels/blocks.py` say what each field means. */

import type { Tree } from "./metrics/formula";
import type { Settings } from "./store";

/** JSON has no infinity or NaN, so they travel as "inf", "-inf" and null. */
export type WireNumber = number | "inf" | "-inf" | null;

export function fromWire(value: WireNumber): number {
  if (value === null) return Number.NaN;
  return typeof value === "number" ? value : value === "inf" ? Infinity : -Infinity;
}

export function toWire(value: number): WireNumber {
  if (Number.isNaN(value)) return null;
  return Number.isFinite(value) ? value : value > 0 ? "inf" : "-inf";
}

export type Points =
  | "current"
  | "counted"
  | "edited"
  | "shown"
  | "all"
  | "steps"
  | "hull"
  | "nobody"
  | "everybody"
  | "cheapest"
  | "near_cheapest";
export type Channel = WireNumber[] | { tree: Tree };

export interface Value {
  type: "Value";
  formula: { tree: Tree };
  model: number;
  format: "metric" | "signed" | "count" | "percent";
  at: Points;
  minus: number | null;
}

export interface Phrase {
  type: "Phrase";
  name: "threshold" | "rule" | "span" | "baseline_warning" | "unweighted";
  model: number;
  at: Points;
}

export type Words = string | (string | Value | Phrase)[];

export interface Axis {
  label: string;
  domain: [number, number] | null;
  scale: "linear" | "log" | "logit";
  ticks: [number, string][] | null;
  percent: boolean;
  grid: boolean;
  headroom: number | null;
}

interface MarkOf<Type> {
  type: Type;
  only: number | null;
  model: number | null;
  at: Points;
  data: Record<string, WireNumber[]>;
  color: string;
}

export interface Line extends MarkOf<"Line"> {
  x: Channel;
  y: Channel;
  label: Words;
  style: "bold" | "thin" | "dashed";
  step: boolean;
  fill: boolean;
}

export interface Band extends MarkOf<"Band"> {
  x: Channel;
  low: Channel;
  high: Channel;
}

export interface Bars extends MarkOf<"Bars"> {
  x0: Channel;
  x1: Channel;
  y0: Channel;
  y1: Channel;
  wash: boolean;
}

export interface Rule extends MarkOf<"Rule"> {
  x: Channel | null;
  y: Channel | null;
  label: Words;
  handle: boolean;
  sides: [string, string];
}

export interface Point extends MarkOf<"Point"> {
  x: Channel;
  y: Channel;
  low: Channel | null;
  high: Channel | null;
  label: Words;
  handle: boolean;
  hollow: boolean;
  small: boolean;
  guides: boolean;
}

export type Corner = "top-left" | "top-right" | "bottom-left" | "bottom-right";

export interface Text extends MarkOf<"Text"> {
  label: Words;
  detail: Words;
  corner: Corner;
  pinned: boolean;
}

export type Mark = Line | Band | Bars | Rule | Point | Text;

export interface Chart {
  title: string;
  x: Axis;
  y: Axis;
  marks: Mark[];
  aspect: number;
  drag: "nearest" | "x";
}

export interface Entry {
  type: "Entry";
  text: Words;
  color: string;
  bold: boolean;
  /** What a click on it changes, in a table that the browser builds. */
  changes?: Changes;
}

export interface Whisker {
  type: "Whisker";
  value: WireNumber;
  low: WireNumber;
  high: WireNumber;
  domain: [number, number];
  reference: WireNumber;
  color: string;
}

export interface Column {
  heading: string;
  align: "left" | "right" | "track";
  color: string;
  optional: boolean;
}

export type Changes = Partial<Settings>;

interface Blocks {
  Card: { title: string; subtitle: string; controls: Block[]; children: Block[] };
  Stack: { children: Block[]; heading: string; color: string };
  Row: { children: Block[]; widths: number[] };
  Plot: { chart: Chart };
  Note: { text: Words; headline: Words; tone: "plain" | "verdict" | "caution"; action: Block | null };
  Table: { title: string; columns: Column[]; rows: (Entry | Whisker)[][] };
  Shares: { segments: { label: string; count: number; color: string; changes: Changes }[] };
  Matrix: { model: number; compact: boolean; lists_rows: boolean; resizable: boolean };
  ResizableCard: Blocks["Card"] & { model: number; other: Block };
  ClassMatrix: { model: number; compact: boolean; lists_rows: boolean };
  ClassMap: { model: number };
  ClassTable: { model: number; kind: "overall" | "classes" | "pairs" | "cost"; keys: string[] };
  CostMatrix: { model: number };
  AgainstRest: { model: number; child: Block };
  Metrics: { model: number; keys: string[] };
  Figures: { items: [string, Words][] };
  When: {
    condition: "edited" | "tuned" | "trivial" | "reweighted" | "listing" | "priced_by_row";
    model: number;
    child: Block;
  };
  NeedsRows: { models: number[]; child: Block };
  Query: { name: string; models: number[]; uses: (keyof Settings)[]; keys: string[] };
  Button: { label: string; changes: Changes; pressed: boolean | null };
  Reset: object;
  Toolbar: { children: Block[] };
  Tabs: { tabs: { key: string; label: string; child: Block }[] };
  BestBy: { models: number[]; objectives: string[]; full: boolean };
  CostBoxes: object;
  PrevalenceControl: { model: number };
  Icons: { model: number };
  PairPicker: { optional: boolean };
  MetricPicker: object;
  Slider: { key: string; label: string; stops: number[]; percent: boolean };
  Check: { box: string };
  Chosen: { children: Block[] };
  ChoiceMenu: { label: string; options: string[] };
  Grid: {
    row_headings: string[];
    column_headings: string[];
    tiles: { text: string; caption: string; color: string; strength: number }[][];
    row_totals: string[];
    column_totals: string[];
    total: string;
  };
  Retune: { model: number; label: string; threshold: WireNumber };
  ThresholdBox: { model: number; label: string };
  Match: { models: [number, number]; options: [string, string][] };
}

export type BlockType = keyof Blocks;
export type Block<Type extends BlockType = BlockType> = { [Each in Type]: { type: Each } & Blocks[Each] }[Type];
