/** 95% intervals from four counts, step for step as in core/count_intervals.py. */

import { differentiate, evaluate } from "./formula";
import {
  CELLS,
  type Cell,
  type Counts,
  type Matrix,
  type Metric,
  metricValue,
  NEGATIVES,
  POSITIVES,
  reweighted,
  total,
} from "./matrix";
import { whyUndefined } from "./templates";

/** Where there is no interval, `low` and `high` are NaN and `note` says why. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
  method: string;
  note: string;
}

type Interval = [low: number, high: number, method: string];

export const Z = 1.9599639845400536;
export const FRACTIONAL =
  "The counts are not whole numbers, so they do not say how many rows an interval would rest on.";
const NO_SLOPE = "The formula has no slope at these counts, so the delta method gives no interval.";
const SET_PREVALENCE = "The prevalence is set, not estimated, so this has no interval.";

const isOneOf = (cells: Cell[], ...choices: Cell[][]) => choices.some((choice) => choice.join() === cells.join());

export function wilson(part: number, whole: number): Interval {
  const centre = part + (Z * Z) / 2;
  const reach = Z * Math.sqrt((part * (whole - part)) / whole + (Z * Z) / 4);
  const [low, high] = [(centre - reach) / (whole + Z * Z), (centre + reach) / (whole + Z * Z)];
  return [part === 0 ? 0 : low, part === whole ? 1 : high, "Wilson"];
}

function span(values: number[], method: string): Interval {
  const known = values.filter(Number.isFinite);
  return [Math.min(...known), Math.max(...known), method];
}

/** The values that a function of the prevalence takes over the prevalence's interval. */
function overPrevalence(metric: Metric, counts: Counts): Interval {
  const [low, high, name] = wilson(total(counts, POSITIVES), total(counts));
  const shares = Array.from({ length: 17 }, (_, step) => low + ((high - low) * step) / 16);
  // Formulas that treat both classes alike turn at one half.
  shares.push(Math.min(Math.max(0.5, low), high));
  const values = shares.map((p) => evaluate(metric.tree, { tp: p, fp: 1 - p, fn: p, tn: 1 - p }));
  return span(values, `${name}, transformed`);
}

/** Centre ± reach, taken on the scale that stretches the bounds to infinity, so that the interval keeps inside. */
export function onFittingScale(centre: number, reach: number, bounds: Metric["bounds"]): Interval {
  const [floor, ceiling] = [bounds[0] ?? -Infinity, bounds[1] ?? Infinity];
  const [below, above] = [centre - floor, ceiling - centre];
  if (!(below > 0 && above > 0) || Math.min(below, above) === Infinity) {
    return [centre - reach, centre + reach, "delta method"];
  }
  const stretch = Math.exp(Math.min(reach / below + reach / above, 300));
  if (above === Infinity) return [floor + below / stretch, floor + below * stretch, "delta method, log scale"];
  if (below === Infinity) return [ceiling - above * stretch, ceiling - above / stretch, "delta method, log scale"];
  const end = (k: number) => floor + (ceiling - floor) * (below / (below + above * k));
  return [end(stretch), end(1 / stretch), "delta method, logit scale"];
}

/** One multinomial draw, or a binomial draw for each class where the prevalence is set. */
function plainDelta(metric: Metric, counts: Counts, prevalence: number | null): Interval {
  const shown = reweighted(counts, prevalence);
  const { value, slopes } = differentiate(metric.tree, shown);
  let variance = 0;
  for (const cells of prevalence === null ? [CELLS] : [POSITIVES, NEGATIVES]) {
    const size = total(counts, cells);
    const weight = total(shown, cells) / size;
    const mean = cells.reduce((sum, cell) => sum + counts[cell] * (slopes[cell] ?? 0), 0) / size;
    for (const cell of cells) {
      const gap = weight * ((slopes[cell] ?? 0) - mean);
      variance += counts[cell] * gap * gap;
    }
  }
  return onFittingScale(value, Z * Math.sqrt(variance), metric.bounds);
}

/** The rule for empty cells: cover both the plain interval and the one with rows added. */
export function adjusted(plain: Interval, padded: Interval, method = padded[2]): Interval {
  const ends = [padded[0], padded[1], ...(plain[2] === padded[2] ? [plain[0], plain[1]] : [])];
  return span(ends, `${method}, adjusted for an empty cell`);
}

export function without(value: number, note: string): Estimate {
  return { value, low: Number.NaN, high: Number.NaN, method: "unavailable", note };
}

/** The estimate, its interval widened where the rule for empty cells has moved it off the value. */
export function holding(value: number, [low, high, method]: Interval): Estimate {
  if (!Number.isFinite(low) || !Number.isFinite(high)) return without(value, NO_SLOPE);
  return { value, low: Math.min(low, value), high: Math.max(high, value), method, note: "" };
}

function delta(metric: Metric, { counts, prevalence }: Matrix): Interval {
  const [low, high, scale] = plainDelta(metric, counts, prevalence);
  const predictive = prevalence !== null && isOneOf(metric.proportion?.whole ?? [], ["tp", "fp"], ["fn", "tn"]);
  const named = (method: string) => (predictive ? "Mercaldo’s logit" : method);
  if ((prevalence === null ? metric.cells : CELLS).every((cell) => counts[cell])) return [low, high, named(scale)];
  // An empty cell would pass for one that is known to be empty, and give the interval too little width.
  const padded = { tp: counts.tp + 0.5, fp: counts.fp + 0.5, fn: counts.fn + 0.5, tn: counts.tn + 0.5 };
  const [paddedLow, paddedHigh, paddedScale] = plainDelta(metric, padded, prevalence);
  return adjusted([low, high, scale], [paddedLow, paddedHigh, paddedScale], named(paddedScale));
}

function interval(metric: Metric, matrix: Matrix): Interval {
  const { proportion } = metric;
  // Reweighting mixes the classes, so only a rate within one is still a count out of a count.
  if (proportion && (matrix.prevalence === null || isOneOf(proportion.whole, POSITIVES, NEGATIVES))) {
    return wilson(total(matrix.counts, proportion.part), total(matrix.counts, proportion.whole));
  }
  return metric.follows_prevalence ? overPrevalence(metric, matrix.counts) : delta(metric, matrix);
}

/** A metric's value with its interval, or with the reason why it has none. */
export function estimate(metric: Metric, matrix: Matrix): Estimate {
  const value = metricValue(metric, matrix);
  if (Number.isNaN(value) || !total(matrix.counts)) return without(value, whyUndefined(metric, matrix));
  if (metric.follows_prevalence && matrix.prevalence !== null) return without(value, SET_PREVALENCE);
  if (matrix.noIntervals) return without(value, matrix.noIntervals);
  if (!CELLS.every((cell) => Number.isInteger(matrix.counts[cell]))) return without(value, FRACTIONAL);
  return holding(value, interval(metric, matrix));
}
