/** Choosing a threshold for a goal: a quick menu, and a form that also takes a constraint. */

import type { Context } from "../context";
import type { Block } from "../description";
import { type Child, h } from "../dom";
import { bestThreshold } from "../goals";
import { significant } from "../metrics/format";
import type { Goal } from "../store";
import { readFinite } from "./conditions";
import { menu, select } from "./controls";
import { numberBox, problemNote, readNumber } from "./number_box";

type Limit = NonNullable<Goal["constraint"]>;

const LIMITS: Limit[] = [
  { metric: "specificity", bound: "at_least", value: 0.9 },
  { metric: "recall", bound: "at_least", value: 0.9 },
  { metric: "precision", bound: "at_least", value: 0.9 },
  { metric: "predicted_positive_rate", bound: "at_most", value: 0.1 },
];
const NAMES: Record<string, string> = {
  specificity: "specificity",
  recall: "sensitivity",
  precision: "precision",
  predicted_positive_rate: "share flagged",
};

function readShare(entry: string): number | string {
  const percent = entry.trim().endsWith("%");
  const number = readNumber(entry.replace(/%\s*$/, ""));
  if (typeof number === "string") return number;
  const share = percent ? Number(significant(number / 100, 14)) : number;
  return share >= 0 && share <= 1 ? share : "A limit is a share from 0 to 1, such as 0.9 or 90%";
}

function limitControls(goal: Goal, change: (goal: Goal) => void, context: Context): Child {
  const { constraint } = goal;
  const words = ({ metric, bound }: Limit) =>
    `${NAMES[metric] ?? context.scene.metric(metric)?.label} ${bound.replace("_", " ")}`;
  // Python may have set a limit that the menu does not usually offer.
  const limits = new Map([...LIMITS, ...(constraint ? [constraint] : [])].map((limit) => [words(limit), limit]));
  const options = ["no limit", ...limits.keys()].map((text): [string, string] => [text, text]);
  const choose = (text: string) => change({ ...goal, constraint: limits.get(text) ?? null });
  const box =
    constraint &&
    numberBox(
      {
        id: "limit",
        label: "Limit value",
        text: significant(constraint.value, 12),
        read: constraint.metric in NAMES ? readShare : readFinite,
        commit: (value) => change({ ...goal, constraint: { ...constraint, value } }),
        attributes: { class: "ew-box" },
      },
      context,
    );
  const chosen = constraint ? words(constraint) : "no limit";
  return [select("Limit", chosen, options, choose), box?.input, problemNote(box?.problem ?? "")];
}

export function bestBy({ models, objectives, full }: Block<"BestBy">, context: Context): Child {
  const { scene, local, redraw } = context;
  const unmet = local(`unmet ${full}`, () => ({ attempt: "", names: [] as string[] }));
  const attempt = (goal: Goal) => JSON.stringify([goal, models, scene.store.get("prevalence")]);
  const apply = (goal: Goal) => {
    scene.store.set({ goal });
    Object.assign(unmet, { attempt: attempt(goal), names: [] });
    for (const model of models.map((index) => scene.model(index))) {
      const best = bestThreshold(model, goal, scene);
      if (best === undefined) unmet.names.push(model.wire.name);
      else model.tune(best, model.wire.sweep?.complete ? null : goal);
    }
    redraw();
  };
  const goal = scene.store.get("goal");
  const failed = unmet.attempt === attempt(goal) && unmet.names.length > 0;
  const problem = problemNote(failed ? `No threshold of ${unmet.names.join(" or ")} meets this goal.` : "");
  const others = scene.metrics.filter(
    (metric) => metric.greater_is_better !== null && !objectives.includes(metric.key),
  );
  const keys = full ? [...objectives, ...others.map((metric) => metric.key)] : objectives;
  const options = keys.map((key): [string, string] => [key, scene.metric(key)?.label ?? "Cost"]);
  if (!full)
    return [menu("Best by…", options, (objective) => apply({ objective, constraint: null }), context), problem];
  return h(
    "div",
    { class: "ew-controls" },
    h("span", {}, "Best"),
    select("Objective", goal.objective, options, (objective) => apply({ ...goal, objective })),
    h("span", {}, "with"),
    limitControls(goal, apply, context),
    h("button", { class: "ew-button", onclick: () => apply(goal) }, "Move there"),
    problem,
  );
}
