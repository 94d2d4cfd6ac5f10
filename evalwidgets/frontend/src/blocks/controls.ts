/** Buttons, menus and the threshold box. */

import { stepThreshold } from "../chart/handles";
import type { Context } from "../context";
import { type Block, fromWire } from "../description";
import { type Child, h, type VNode } from "../dom";
import { type Metric, metricValue } from "../metrics/matrix";
import type { Model } from "../model";
import { least, type OperatingPoint, type Sweep } from "../sweep";
import { numberBox, problemNote, readNumber } from "./number_box";

export function button({ label, changes }: Block<"Button">, { scene }: Context): Child {
  return h("button", { class: "ew-button", onclick: () => scene.store.set(changes) }, label);
}

export function retune({ model, label, threshold, goal }: Block<"Retune">, { scene }: Context): Child {
  return h(
    "button",
    { class: "ew-button", onclick: () => scene.model(model).setThreshold(fromWire(threshold), goal) },
    label,
  );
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
  return h(
    "div",
    { class: "ew-field" },
    h("label", {}, h("span", {}, label), input),
    problemNote(problem),
    snapped.to === model.threshold &&
      h(
        "div",
        { class: "ew-hint", role: "status" },
        `Moved from ${snapped.from} to a threshold that this report has exact counts for.`,
      ),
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
