/** The editable K×K confusion matrix, and its cost matrix. */

import { MOST_HUES } from "../classes";
import type { Context } from "../context";
import type { Block } from "../description";
import { type Child, h } from "../dom";
import { Margins } from "../metrics/averaging";
import { fixed, formatCount, formatPercent, significant } from "../metrics/format";
import { focusControls } from "./class_focus";
import { classGrid, EMPTY, OTHERS, paint, pale } from "./class_grid";
import { readFinite } from "./conditions";
import { classEditor, editor, sharesMenu } from "./edits";
import { numberBox, problemNote, readCount } from "./number_box";

/** The classes on show, and then all others as one, if there are any. */
function gathered(whole: Margins, shown: number[]): Margins {
  const size = Math.min(shown.length + 1, whole.size);
  const into = whole.rows.map((_, place) => (shown.includes(place) ? shown.indexOf(place) : size - 1));
  const counts = new Float64Array(size * size);
  whole.eachFilled((row, column, count) => {
    (counts[(into[row] as number) * size + (into[column] as number)] as number) += count;
  });
  return new Margins(counts, size);
}

export function classMatrix({ model: index, compact, lists_rows }: Block<"ClassMatrix">, context: Context): Child {
  const { store } = context.scene;
  const model = context.scene.model(index);
  const { classes } = model;
  const { shown } = classes;
  const part = gathered(classes.margins, shown);
  const places = [...shown, OTHERS].slice(0, part.size);
  const normalize = store.get("normalize");
  const edits = editor(model, context);
  const lists = lists_rows && !model.edit && context.scene.store.ask !== undefined;
  const selection = store.get("tab") === "rows" && lists ? store.get("selection") : null;
  const crossed = store.get("tab") === "one_vs_rest" ? classes.chosen : null;
  const problems: string[] = [];

  const entry = (row: number, column: number, count: number) => {
    const [key, label] = [classes.key(row, column), `Actually ${classes.name(row)}, predicted ${classes.name(column)}`];
    const commit = (typed: number, continuing = false) =>
      edits.set(model.classes.edited(model.classes.named, { [key]: typed }), continuing);
    const { input, problem } = numberBox(
      {
        id: `${index} ${key}`,
        label,
        text: formatCount(count),
        read: readCount,
        commit,
        step: (by) => commit(Math.max(0, count + by)),
        eager: true,
        takeBack: edits.undo,
        attributes: { inputmode: "numeric" },
      },
      context,
    );
    if (problem) problems.push(`${label}: ${problem}`);
    return input;
  };
  const tile = (row: number, column: number, roomy: boolean) => {
    const [down, across] = [places.indexOf(row), places.indexOf(column)];
    const [count, size] = [part.at(down, across), part.rows[down] as number];
    const whole = normalize === "true" ? size : normalize === "pred" ? (part.columns[across] as number) : part.n;
    const share = !whole ? "–" : roomy ? formatPercent(count / whole) : `${fixed((100 * count) / whole, 0)}%`;
    const real = row !== OTHERS && column !== OTHERS;
    const hue = classes.size <= MOST_HUES ? classes.hue(row) : row === column ? "negative" : "positive";
    const style =
      count && real ? paint(hue, row === column ? 1 : pale(count / size)) : paint("grid", count ? 1 : EMPTY);
    const chosen = real && selection?.part === classes.key(row, column) && selection.models[0] === index;
    const outside = crossed !== null && row !== crossed && column !== crossed;
    const list = real && lists && (() => store.set(classes.listing(row, column)));
    const names = real && `${classes.name(row)} → ${classes.name(column)}: `;
    return h(
      compact && list ? "button" : "div",
      {
        class: `ew-cell${chosen ? " ew-outlined" : ""}${outside ? " ew-rest" : ""}${list ? " ew-lists" : real ? "" : " ew-others"}`,
        style,
        title: names && `${names}${formatCount(count)}${size ? `, ${formatPercent(count / size)} of the class` : ""}`,
        // A small tile is all box, so there a click on the box lists the rows too.
        onclick: list && ((event: MouseEvent) => (roomy && event.target instanceof HTMLInputElement) || list()),
        onkeydown:
          list && ((event: KeyboardEvent) => event.key === "Enter" && !event.shiftKey && !model.edit && list()),
      },
      normalize && h("span", {}, share),
      (!normalize || roomy) && (real && !compact ? entry(row, column, count) : h("span", {}, formatCount(count))),
    );
  };
  const grid = classGrid(
    {
      classes,
      places,
      tile,
      characters: normalize
        ? 5
        : Math.max(
            ...shown.flatMap((row) => shown.map((column) => formatCount(classes.margins.at(row, column)).length)),
          ),
      totals: { rows: part.rows.map(formatCount), columns: part.columns.map(formatCount), all: formatCount(part.n) },
      choose: compact ? undefined : (place) => store.set({ against_rest: classes.name(place), tab: "one_vs_rest" }),
      attributes: { "aria-label": `Confusion matrix of ${model.wire.name}`, onkeydown: !compact && edits.onkeydown },
    },
    context,
  );
  const { button, panel } = compact ? { button: null, panel: null } : classEditor(model, context);
  const focus = focusControls(classes, context);
  return h(
    "div",
    { class: "ew-stack" },
    grid,
    problemNote(problems.join(" ")),
    h("div", { class: "ew-toolbar" }, sharesMenu(context), focus.order, button, !compact && edits.button, focus.subset),
    panel,
    !compact &&
      h(
        "div",
        { class: "ew-toolbar ew-hint" },
        `Click a class to set it against the rest${lists ? ", or a cell for its rows" : ""}.`,
      ),
  );
}

export function costMatrix({ model }: Block<"CostMatrix">, context: Context): Child {
  const { store } = context.scene;
  const { classes } = context.scene.model(model);
  const places = classes.shown;
  const costs = places.flatMap((row) => places.map((column) => classes.cost(row, column)));
  // Where all errors cost about the same, none should stand out.
  const sizes = costs.filter(Boolean).map(Math.abs);
  const dearest = Math.max(...sizes, 10 * Math.min(...sizes));
  const problems: string[] = [];
  const tile = (row: number, column: number) => {
    const [key, cost] = [classes.key(row, column), classes.cost(row, column)];
    const label = `Cost of predicting ${classes.name(column)} for ${classes.name(row)}`;
    const commit = (typed: number) => store.set({ class_costs: { ...store.get("class_costs"), [key]: typed } });
    const step = (by: number) => commit(Number(significant(cost + by, 12)));
    const box = { id: `cost ${key}`, label, text: significant(cost, 12), read: readFinite, commit, step, eager: true };
    const { input, problem } = numberBox(box, context);
    if (problem) problems.push(`${label}: ${problem}`);
    const style = cost
      ? paint(cost > 0 ? "positive" : "negative", pale(Math.abs(cost) / dearest))
      : paint("grid", EMPTY);
    return h("div", { class: "ew-cell", style, title: label }, input);
  };
  const characters = Math.max(2, ...costs.map((cost) => significant(cost, 12).length));
  const grid = classGrid({ classes, places, tile, characters, attributes: { "aria-label": "Cost matrix" } }, context);
  return h(
    "div",
    { class: "ew-stack" },
    h("div", { class: "ew-subheading" }, "The cost of each outcome"),
    grid,
    problemNote(problems.join(" ")),
  );
}
