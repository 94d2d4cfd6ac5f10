/** A view's models and settings together: what turns live words, channels and conditions into values. */

import { type Block, type Channel, fromWire, type Mark, type Phrase, type Value, type Words } from "./description";
import { baselineWarning, classesBaselineWarning } from "./metrics/explain";
import { formatCount, formatMetric, formatPercent, formatSigned } from "./metrics/format";
import { compile, evaluate } from "./metrics/formula";
import type { Metric } from "./metrics/matrix";
import { Model, type Variables } from "./model";
import type { Store, Subject } from "./store";
import type { OperatingPoint } from "./sweep";

const FORMATS = { metric: formatMetric, signed: formatSigned, count: formatCount, percent: formatPercent };

export class Scene {
  readonly models: Model[];

  constructor(
    readonly subject: Subject,
    readonly metrics: Metric[],
    readonly store: Store,
  ) {
    this.models = subject.models.map((wire, index) => new Model(wire, index, store, subject));
  }

  model(index: number): Model {
    return this.models[index] as Model;
  }

  metric(key: string | null): Metric | undefined {
    return this.metrics.find((metric) => metric.key === key);
  }

  words(words: Words): string {
    if (typeof words === "string") return words;
    return words
      .map((part) => (typeof part === "string" ? part : part.type === "Value" ? this.value(part) : this.phrase(part)))
      .join("");
  }

  private value({ formula, model, format, at, minus }: Value): string {
    const of = (index: number) => {
      const [variables] = this.model(index).variables(at);
      return variables ? evaluate(formula.tree, variables) : Number.NaN;
    };
    return FORMATS[format](of(model) - (minus === null ? 0 : of(minus)));
  }

  private phrase({ name, model: index, at }: Phrase): string {
    const model = this.model(index);
    if (name === "baseline_warning") {
      return model.hasManyClasses ? classesBaselineWarning(model.classes.many) : baselineWarning(model.matrix);
    }
    if (name === "unweighted") return this.store.get("prevalence") === null ? "" : "at the rows' own prevalence";
    const { sweep } = model;
    const points = model.variables(at) as OperatingPoint[];
    const [first] = points;
    if (!sweep || !first) return "";
    const text = (point: OperatingPoint) =>
      sweep.describe(point.threshold, at === "current" ? (model.point as OperatingPoint) : point);
    if (name === "threshold") return text(first);
    if (name === "span") {
      // Each point stands twice, first at its own threshold.
      const ends = [first, points.at(-2) as OperatingPoint].sort((one, other) => one.threshold - other.threshold);
      return [...new Set(ends.map(text))].join(" to ");
    }
    return first.threshold === sweep.nobody.threshold ? "flag nobody" : `${sweep.sign > 0 ? "≥" : "≤"} ${text(first)}`;
  }

  rule(model: number): string {
    return this.phrase({ type: "Phrase", name: "rule", model, at: "current" });
  }

  holds({ condition, model: index }: Block<"When">): boolean {
    const model = this.model(index);
    if (condition === "listing") return this.store.get("tab") === "rows";
    if (condition === "priced_by_row") return Object.keys(this.subject.row_costs).length > 0;
    if (condition === "reweighted") return this.store.get("prevalence") !== null;
    if (condition === "edited" || model.edit) return condition === "edited" && model.edit !== null;
    const threshold = this.store.get("thresholds")[index];
    if (condition === "tuned") return this.store.get("tuned")[index]?.threshold === threshold;
    const { tp, fp, fn, tn } = model.matrix.counts;
    return threshold === this.subject.start.thresholds[index] && (tp + fp === 0 || fn + tn === 0);
  }

  /** One array for each of a mark's channels, all of one length. */
  channels(mark: Mark, channels: (Channel | null)[], at = mark.at): number[][] {
    const points: Variables[] = mark.model === null ? [{}] : this.model(mark.model).variables(at);
    const columns = Object.entries(mark.data);
    const lengths = [...columns.map(([, column]) => column), ...channels]
      .filter(Array.isArray)
      .map((each) => each.length);
    const length = points.length === 1 ? Math.max(1, ...lengths) : points.length;
    const rows = Array.from({ length: lengths.includes(0) ? 0 : length }, (_, row) => {
      const point = (points[row] ?? points[0]) as Variables;
      if (!columns.length) return point;
      return {
        ...point,
        ...Object.fromEntries(columns.map(([name, column]) => [name, fromWire(column[row] ?? null)])),
      };
    });
    return channels.map((channel) => {
      if (channel === null) return [];
      // A threshold may be infinite, which a formula would take for undefined.
      if ("tree" in channel && channel.tree === "threshold") return rows.map((row) => row.threshold as number);
      if (!Array.isArray(channel)) return rows.map(compile(channel.tree));
      return rows.map((_, row) => fromWire(channel[channel.length === 1 ? 0 : row] ?? null));
    });
  }
}
