/** Choosing a threshold for a goal: a quick menu, and a form that also takes a constraint. */

import type { Context } from "../context";
import type { Block } from "../description";
import { type Child, h } from "../dom";
import { bestThreshold } from "../goals";
import { significant } from "../metrics/format";
import type { Goal } from "../store";
import { menu, select } from "./controls";
import { numberBox, problemNote, readNumber } from "./number_box";

const LIMITS: [string, string][] = [
  ["none", "no limit"],
  ["specificity", "specificity at least"],
  ["recall", "sensitivity at least"],
  ["precision", "precision at least"],
  ["predicted_positive_rate", "share flagged at most"],
];

function readShare(entry: string): number | string {
  const percent = entry.trim().endsWith("%");
  const number = readNumber(entry.replace(/%\s*$/, ""));
  if (typeof number === "string") return number;
  const share = percent ? Number(significant(number / 100, 14)) : number;
  return share >= 0 && share <= 1 ? share : "A limit is a share from 0 to 1, such as 0.9 or 90%";
}

function limitControls(goal: Goal, change: (goal: Goal) => void, context: Context): Child {
  const { constraint } = goal;
  const choose = (metric: string) => {
    const capped = metric === "predicted_positive_rate";
    const limit = { metric, bound: capped ? "at_most" : "at_least", value: capped ? 0.1 : 0.9 } as const;
    change({ ...goal, constraint: metric === "none" ? null : limit });
  };
  const box =
    constraint &&
    numberBox(
      {
        id: "limit",
        label: "Limit value",
        text: significant(constraint.value, 12),
        read: readShare,
        commit: (value) => change({ ...goal, constraint: { ...constraint, value } }),
        attributes: { class: "ew-box" },
      },
      context,
    );
  return [select("Limit", constraint?.metric ?? "none", LIMITS, choose), box?.input, problemNote(box?.problem ?? "")];
}

export function bestBy({ models, objectives, full }: Block<"BestBy">, context: Context): Child {
  const { scene, local, redraw } = context;
  const unmet = local(`unmet ${full}`, () => ({ goal: "", names: [] as string[] }));
  const apply = (goal: Goal) => {
    scene.store.set({ goal });
    Object.assign(unmet, { goal: JSON.stringify(goal), names: [] });
    for (const model of models.map((index) => scene.model(index))) {
      const best = bestThreshold(model, goal, scene);
      if (best === undefined) unmet.names.push(model.wire.name);
      else model.tune(best, model.wire.sweep?.complete ? null : goal);
    }
    redraw();
  };
  const goal = scene.store.get("goal");
  const failed = unmet.goal === JSON.stringify(goal) && unmet.names.length > 0;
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
