/** Buttons, menus and the threshold box. */

import { stepThreshold } from "../chart/tracks";
import type { Context } from "../context";
import { type Block, fromWire } from "../description";
import { type Child, h, type VNode } from "../dom";
import { mayBeMissed } from "../goals";
import { formatCount } from "../metrics/format";
import { type Metric, metricValue } from "../metrics/matrix";
import type { Model } from "../model";
import { least, type OperatingPoint, type Sweep } from "../sweep";
import { numberBox, problemNote, readNumber } from "./number_box";

export function button({ label, changes, pressed }: Block<"Button">, { scene }: Context): Child {
  const state = { disabled: Object.keys(changes).length === 0, "aria-pressed": pressed !== null && `${pressed}` };
  return h("button", { class: "ew-button", ...state, onclick: () => scene.store.set(changes) }, label);
}

export function reset(_: Block<"Reset">, { scene, forgetLocals }: Context): Child {
  const onclick = () => {
    scene.store.set(scene.subject.start);
    forgetLocals();
  };
  return h("button", { class: "ew-button", onclick }, "Reset");
}

export function retune({ model, label, threshold }: Block<"Retune">, { scene }: Context): Child {
  return h("button", { class: "ew-button", onclick: () => scene.model(model).tune(fromWire(threshold), null) }, label);
}

export function select(
  label: string,
  value: string,
  options: [string, string][],
  choose: (value: string) => void,
): VNode {
  return h(
    "select",
    {
      class: "ew-button",
      "aria-label": label,
      value,
      onchange: (event: Event) => choose((event.target as HTMLSelectElement).value),
    },
    options.map(([key, text]) => h("option", { value: key, hidden: key === "" }, text)),
  );
}

/** A select that acts and returns to its prompt. */
export function menu(
  prompt: string,
  options: [string, string][],
  act: (value: string) => void,
  { redraw }: Context,
): VNode {
  return select(prompt.replace("…", ""), "", [["", prompt], ...options], (value) => {
    act(value);
    redraw();
  });
}

export function thresholdBox({ model: index, label }: Block<"ThresholdBox">, context: Context): Child {
  const { scene } = context;
  const model = scene.model(index);
  const sweep = model.sweep as Sweep;
  const snapped = context.local(`snapped ${index}`, () => ({ from: 0, to: Number.NaN }));
  const commit = (threshold: number) => {
    const neighbour = sweep.point(sweep.indexAt(threshold));
    const countable = scene.store.ask || sweep.covers(neighbour, threshold);
    if (!countable) Object.assign(snapped, { from: threshold, to: neighbour.threshold });
    model.setThreshold(countable ? threshold : neighbour.threshold);
  };
  const { input, problem } = numberBox(
    {
      id: `threshold ${index}`,
      label: `${model.wire.name} threshold value`,
      text: sweep.describe(model.threshold, model.point as OperatingPoint),
      read: readNumber,
      commit,
      step: (by) => stepThreshold(model, by),
      attributes: { class: "ew-box" },
    },
    context,
  );
  const tuning = scene.store.get("tuned")[index];
  const goal = !scene.store.ask && tuning && fromWire(tuning.threshold) === model.threshold && tuning.goal;
  const status = (text: string) => h("div", { class: "ew-hint", role: "status" }, text);
  return h(
    "div",
    { class: "ew-field" },
    h("label", {}, h("span", {}, label), input),
    problemNote(problem),
    snapped.to === model.threshold &&
      status(`Moved from ${snapped.from} to a threshold that this report has exact counts for.`),
    goal &&
      mayBeMissed(model, goal, scene) &&
      status(`Approximate: the best of the ${formatCount(sweep.points.length)} thresholds that this report holds.`),
  );
}

/** Move `follower` to its point nearest to `leader` on a metric; of equals, to the one with the fewest errors. */
function matchOn(metric: Metric, leader: Model, follower: Model): void {
  const target = metricValue(metric, leader.matrix);
  const points = follower.sweep?.points ?? [];
  const gaps = points.map((point) =>
    Math.abs(metricValue(metric, follower.matrixOf(follower.countsAt(point))) - target),
  );
  const smallest = Math.min(...gaps.filter(Number.isFinite));
  const nearest = points.filter((_, index) => gaps[index] === smallest);
  const best = least(nearest, (point) => point.fp - point.tp);
  if (best) follower.setThreshold(best.threshold);
}

export function match({ models, options }: Block<"Match">, context: Context): Child {
  const { scene } = context;
  const choices = [models.toReversed(), models].flatMap(([follower = 0, leader = 0]) =>
    options.map(([key, words]) => ({
      text: `${scene.model(follower).wire.name} to ${scene.model(leader).wire.name}, on ${words}`,
      act: () => matchOn(scene.metric(key) as Metric, scene.model(leader), scene.model(follower)),
    })),
  );
  return menu(
    "Match…",
    choices.map(({ text }, index) => [`${index}`, text]),
    (index) => choices[Number(index)]?.act(),
    context,
  );
}

export function pairPicker({ optional }: Block<"PairPicker">, { scene }: Context): Child {
  const names = scene.models.map((model) => model.wire.name);
  const [a = 0, b = 1] = scene.store.get("pair")?.map((name) => (name === null ? -1 : names.indexOf(name))) ?? [];
  const options = names.map((name, index): [string, string] => [`${index}`, name]);
  const choose = (...pair: number[]) => scene.store.set({ pair: pair.map((index) => names[index] ?? null) });
  const others = options.filter(([index]) => Number(index) !== a);
  return h(
    "div",
    { class: "ew-controls" },
    h("span", {}, "Show"),
    select("Model A", `${a}`, options, (chosen) => choose(Number(chosen), Number(chosen) === b ? a : b)),
    h("span", {}, "against"),
    select("Model B", `${b}`, optional ? [...others, ["-1", "nothing: see it alone"]] : others, (chosen) =>
      choose(a, Number(chosen)),
    ),
  );
}

export function metricPicker(_: Block<"MetricPicker">, context: Context): Child {
  const { metrics, store } = context.scene;
  if (!store.ask) return null;
  const options = metrics.map((metric): [string, string] => [metric.key, metric.label]);
  return h(
    "div",
    { class: "ew-controls" },
    menu("Compare another metric…", options, (metric) => store.set({ metric }), context),
  );
}

export function choiceMenu({ label, options }: Block<"ChoiceMenu">, { scene: { store } }: Context): Child {
  const numbered = options.map((text, index): [string, string] => [`${index}`, text]);
  const choose = (index: string) => store.set({ choice: Number(index) });
  return h(
    "div",
    { class: "ew-controls" },
    h("span", {}, label),
    select(label, `${store.get("choice")}`, numbered, choose),
  );
}
