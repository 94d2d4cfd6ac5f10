/** The editable 2×2 confusion matrix. */

import type { Context } from "../context";
import type { Block } from "../description";
import { type Child, h } from "../dom";
import { formatCount, formatPercent } from "../metrics/format";
import { type Cell, type Counts, shownCounts } from "../metrics/matrix";
import { classEditor, editor, sharesMenu } from "./edits";
import { numberBox, problemNote, readCount } from "./number_box";

export const CELL_COLORS = { tp: "positive", fp: "negative-pale", fn: "positive-pale", tn: "negative" };
export const CELL_NAMES: Record<Cell, string> = {
  tp: "True positives",
  fp: "False positives",
  fn: "False negatives",
  tn: "True negatives",
};
const ERROR_TYPES: Partial<Record<Cell, string>> = { fp: "type\u00a0I", fn: "type\u00a0II" };

/** One row or column: the class that it stands for, and its two cells. */
interface Strip {
  axis: "true" | "pred";
  label: 0 | 1;
  cells: Cell[];
}

function strips(medical: boolean): { rows: Strip[]; columns: Strip[] } {
  const actual: Strip[] = [
    { axis: "true", label: 0, cells: ["tn", "fp"] },
    { axis: "true", label: 1, cells: ["fn", "tp"] },
  ];
  const predicted: Strip[] = [
    { axis: "pred", label: 0, cells: ["tn", "fn"] },
    { axis: "pred", label: 1, cells: ["fp", "tp"] },
  ];
  return medical ? { rows: predicted.reverse(), columns: actual.reverse() } : { rows: actual, columns: predicted };
}

function toolbar(context: Context, ...more: Child[]): Child {
  const { store } = context.scene;
  const medical = store.get("medical");
  return h(
    "div",
    { class: "ew-toolbar" },
    sharesMenu(context),
    h(
      "button",
      {
        class: "ew-button",
        "aria-pressed": `${medical}`,
        title: "Truth in columns, positive first",
        onclick: () => store.set({ medical: !medical }),
      },
      "Medical layout",
    ),
    more,
  );
}

export function matrix({ model: index, compact, lists_rows, resizable }: Block<"Matrix">, context: Context): Child {
  const { scene } = context;
  const model = scene.model(index);
  const { counts: real, prevalence, labels } = model.matrix;
  const counts = shownCounts(model.matrix);
  const { rows, columns } = strips(scene.store.get("medical"));
  const normalize = scene.store.get("normalize");
  const outlined = compact ? [] : (scene.metric(scene.store.get("metric"))?.cells ?? []);
  const edits = editor(model, context);
  const sum = (cells: Cell[]) => cells.reduce((total, cell) => total + counts[cell], 0);
  const everything = sum(["tp", "fp", "fn", "tn"]);
  const problems: string[] = [];

  const set = (cell: Cell, count: number, continuing: boolean) => {
    const { tp, fp, fn, tn }: Counts = { ...model.matrix.counts, [cell]: count };
    edits.set(
      {
        ...model.edit,
        model: index,
        counts: [
          [tn, fp],
          [fn, tp],
        ],
      },
      continuing,
    );
  };
  const entry = (cell: Cell) => {
    const text = formatCount(counts[cell]);
    if (compact) return h("span", { class: "ew-count" }, text);
    const { input, problem } = numberBox(
      {
        id: `${index} ${cell}`,
        label: CELL_NAMES[cell],
        text,
        read: readCount,
        commit: (count, continuing) => set(cell, count, continuing),
        step: (by) => set(cell, Math.max(0, real[cell] + by), false),
        eager: true,
        takeBack: edits.undo,
        // Rescaled counts are not counts of rows, so there is nothing in them to edit.
        attributes: { class: "ew-count", inputmode: "numeric", disabled: prevalence !== null },
      },
      context,
    );
    if (problem) problems.push(`${CELL_NAMES[cell]}: ${problem}`);
    return input;
  };
  const tile = (row: Strip, column: Strip) => {
    const cell = row.cells.find((each) => column.cells.includes(each)) as Cell;
    const whole = normalize === "all" ? everything : sum((row.axis === normalize ? row : column).cells);
    const caption = compact ? cell.toUpperCase() : [CELL_NAMES[cell], ERROR_TYPES[cell]].filter(Boolean).join(" · ");
    const lists = lists_rows && !model.edited && scene.store.ask !== undefined;
    const list = (event: MouseEvent) => {
      if (event.target instanceof HTMLInputElement) return;
      scene.store.set({ selection: { part: cell, models: [index], page: 0 }, tab: "rows" });
    };
    return h(
      "div",
      { class: `ew-tile ew-${cell}${outlined.includes(cell) ? " ew-outlined" : ""}`, onclick: lists && list },
      normalize && h("span", { class: "ew-share" }, whole > 0 ? formatPercent(counts[cell] / whole) : "–"),
      entry(cell),
      lists
        ? h("button", { class: "ew-caption", title: "List these rows" }, caption)
        : h("span", { class: "ew-caption" }, caption),
    );
  };
  const heading = ({ axis, label }: Strip, side: string) =>
    h(
      "div",
      { class: `ew-${side}-heading`, title: labels[label] },
      axis === "true" ? "Actually " : "Predicted ",
      h("b", {}, labels[label]),
    );
  const margin = (total: number) => h("div", { class: "ew-margin" }, formatCount(total));

  const grid = h(
    "div",
    {
      class: `ew-matrix${compact ? " ew-compact" : ""}${normalize ? " ew-normalized" : ""}`,
      role: "group",
      "aria-label": `Confusion matrix of ${model.wire.name}`,
      onkeydown: edits.onkeydown,
    },
    h("div"),
    columns.map((column) => heading(column, "column")),
    h("div"),
    rows.map((row) => [heading(row, "row"), columns.map((column) => tile(row, column)), margin(sum(row.cells))]),
    h("div"),
    columns.map((column) => margin(sum(column.cells))),
    margin(everything),
  );
  const classes = resizable ? classEditor(model, context) : null;
  const controls = !compact && toolbar(context, classes?.button, edits.button);
  return h("div", { class: "ew-stack" }, grid, problemNote(problems.join(" ")), controls, classes?.panel);
}
