/** The best threshold among those that the browser holds, by the rule of `core/thresholds.py`. */

import { compile } from "./metrics/formula";
import type { Metric } from "./metrics/matrix";
import type { Model, Variables } from "./model";
import type { Scene } from "./scene";
import type { Goal } from "./store";

/** Values this close, relative to their size, differ by rounding alone. */
const ROUNDING = 1e-13;

/** The ROC hull holds the best of these: each is quasi-convex in TP and FP wherever it beats chance. */
const BEST_ON_HULL = ["youden", "accuracy", "error_rate", "balanced_accuracy", "f1", "fbeta", "jaccard", "mcc", "cost"];

function meritOf(objective: string, scene: Scene): (point: Variables) => number {
  const metric = scene.metric(objective);
  if (!metric) return (point) => -(point.cost as number);
  const value = compile(metric.tree);
  return metric.greater_is_better ? value : (point) => -value(point);
}

function allowedBy({ constraint }: Goal, scene: Scene): (point: Variables) => boolean {
  if (!constraint) return () => true;
  const value = compile((scene.metric(constraint.metric) as Metric).tree);
  const sign = constraint.bound === "at_least" ? 1 : -1;
  return (point) => sign * (value(point) - constraint.value) >= -ROUNDING * Math.abs(constraint.value);
}

/** Whether a goal's best threshold may be one that the browser does not hold. */
export function mayBeMissed(model: Model, { objective, constraint }: Goal, scene: Scene): boolean {
  if (model.wire.sweep?.complete) return false;
  const { tp, fp, fn, tn } = scene.store.get("costs");
  const unusualCosts = Object.keys(scene.subject.row_costs).length > 0 || fp < tn || fn < tp;
  const onHull = BEST_ON_HULL.includes(objective) && !constraint && !(objective === "cost" && unusualCosts);
  return !(onHull && model.wire.sweep?.whole_hull);
}

/** Undefined where no threshold is allowed. */
export function bestThreshold(model: Model, goal: Goal, scene: Scene): number | undefined {
  const merit = meritOf(goal.objective, scene);
  const allowed = allowedBy(goal, scene);
  const points = model.variables("all").filter((point) => allowed(point) && !Number.isNaN(merit(point)));
  const merits = points.map(merit);
  const [best, worst] = [Math.max(...merits), Math.min(...merits)];
  const size = Math.max(Math.abs(best), goal.objective === "cost" ? 0 : Math.min(best - worst, 1));
  const equals = points.filter((point) => merit(point) >= best - ROUNDING * size);
  // Of equals, the fewest false positives, and with those the most true ones.
  return equals.findLast((point) => point.real_fp === equals[0]?.real_fp)?.threshold;
}
