/** One model under the current settings: its threshold, its matrix and the numbers that formulas may name. */

import { Classes } from "./classes";
import { fromWire, type Points, toWire } from "./description";
import { CELLS, type Counts, type Matrix, reweighted } from "./metrics/matrix";
import type { Edit, Goal, ModelWire, Store, Subject } from "./store";
import { type OperatingPoint, Sweep } from "./sweep";

export type Variables = Record<string, number>;

const NEAR_CHEAPEST = 0.05;

const fourCounts = ([tn = 0, fp = 0, fn = 0, tp = 0]: (number | undefined)[]): Counts => ({ tp, fp, fn, tn });

let made = 0;

export class Model {
  private readonly serial = made++;
  readonly sweep: Sweep | null;
  private along: { basis: string; variables: Variables[] } | null = null;
  private known: Classes | null = null;

  constructor(
    readonly wire: ModelWire,
    readonly index: number,
    private readonly store: Store,
    private readonly subject: Subject,
  ) {
    this.sweep = wire.sweep && new Sweep(wire.sweep);
  }

  get threshold(): number {
    return fromWire(this.store.get("thresholds")[this.index] ?? null);
  }

  /** Moving a threshold leaves what-if mode. */
  setThreshold(threshold: number): void {
    this.store.set({
      thresholds: this.store.get("thresholds").with(this.index, toWire(threshold)),
      ...(this.edited && { edit: null }),
    });
  }

  /** Move to a threshold that was chosen on these rows. With a `goal`, Python will look for a better one. */
  tune(threshold: number, goal: Goal | null): void {
    this.setThreshold(threshold);
    this.store.set({ tuned: this.store.get("tuned").with(this.index, { threshold: toWire(threshold), goal }) });
  }

  /** The threshold's point. Between the points of a thinned sweep it is a neighbour until Python has counted. */
  get point(): OperatingPoint | null {
    if (!this.sweep) return null;
    const sent = this.store.get("exact")[this.index];
    if (sent) {
      const exact = Object.fromEntries(Object.entries(sent).map(([name, value]) => [name, fromWire(value)]));
      if (this.sweep.covers(exact as OperatingPoint, this.threshold)) return exact as OperatingPoint;
    }
    return this.sweep.point(this.sweep.indexAt(this.threshold));
  }

  get pending(): boolean {
    const point = this.point;
    return point !== null && !this.sweep?.covers(point, this.threshold);
  }

  get edit(): Edit | null {
    const edit = this.store.get("edit");
    return edit?.model === this.index ? edit : null;
  }

  /** The counts typed over the model's own, while there are two classes. */
  get edited(): Counts | null {
    const counts = this.edit?.counts;
    return counts ? fourCounts(counts.flat()) : null;
  }

  get hasManyClasses(): boolean {
    return this.edit ? !this.edit.counts : this.wire.labels.length > 2;
  }

  /** Whether edits have taken it from two classes to more, or from more to two. */
  get resized(): boolean {
    return this.hasManyClasses !== this.wire.labels.length > 2;
  }

  /** The classes and counts of a model without a threshold, under any edit. */
  get classes(): Classes {
    const { edit } = this;
    if (this.known?.edit !== edit) this.known = new Classes(this.wire, this.index, edit, this.subject, this.store);
    return this.known;
  }

  get matrix(): Matrix {
    return this.matrixOf(this.edited ?? this.countsAt(this.point));
  }

  matrixOf(counts: Counts): Matrix {
    const labels = (this.edit?.classes?.map(([, name]) => `${name}`) ?? this.wire.labels) as [string, string];
    return { counts, prevalence: this.store.get("prevalence"), labels, noIntervals: this.wire.no_intervals };
  }

  countsAt(point: OperatingPoint | null): Counts {
    if (!point || !this.sweep) {
      const { cells } = this.wire;
      return fourCounts([0, 1, 2, 3].map((place) => cells?.counts[cells.places.indexOf(place)]));
    }
    const all = this.sweep.everybody;
    return { tp: point.tp, fp: point.fp, fn: all.tp - point.tp, tn: all.fp - point.fp };
  }

  /** What the curves depend on: they are worked out again only when this changes. */
  get basis(): string {
    return JSON.stringify([this.serial, this.store.get("costs"), this.store.get("prevalence")]);
  }

  variables(at: Points): Variables[] {
    const edited = this.edited;
    if (edited && (at === "edited" || at === "shown")) return [this.variablesOf(edited, null)];
    if (at === "edited") return [];
    if (at === "current" || at === "shown" || at === "counted") {
      const prevalence = at === "counted" ? null : undefined;
      return [{ ...this.variablesOf(this.countsAt(this.point), this.point, prevalence), threshold: this.threshold }];
    }
    const all = this.alongSweep();
    if (at === "all") return all;
    if (at === "steps") return this.asSteps(all);
    if (at === "hull") return all.filter((_, index) => this.sweep?.points[index]?.hull);
    if (at === "nobody") return all.slice(0, 1);
    if (at === "everybody") return all.slice(-1);
    const costs = all.map((each) => each.cost as number);
    const lowest = Math.min(...costs);
    const best = costs.findIndex((cost) => cost <= lowest + 1e-13 * Math.abs(lowest));
    if (at === "cheapest") return all.slice(best, best + 1);
    const dear = (cost: number) => cost > lowest + NEAR_CHEAPEST * Math.abs(lowest);
    const after = costs.findIndex((cost, index) => index > best && dear(cost));
    const before = costs.findLastIndex((cost, index) => index < best && dear(cost));
    return this.asSteps(all.slice(before + 1, after < 0 ? undefined : after));
  }

  private asSteps(points: Variables[]): Variables[] {
    const farEnd = -(this.sweep as Sweep).nobody.threshold;
    return points.flatMap((each) => [
      each,
      { ...each, threshold: Number.isNaN(each.beyond) ? farEnd : (each.beyond as number) },
    ]);
  }

  private alongSweep(): Variables[] {
    if (this.along?.basis !== this.basis) {
      const variables = (this.sweep?.points ?? []).map((point) => this.variablesOf(this.countsAt(point), point));
      this.along = { basis: this.basis, variables };
    }
    return this.along.variables;
  }

  private variablesOf(
    real: Counts,
    point: OperatingPoint | null,
    prevalence = this.store.get("prevalence"),
  ): Variables {
    const costs = this.store.get("costs");
    const counts = prevalence === null ? real : reweighted(real, prevalence);
    const [positives, negatives] = [counts.tp + counts.fn, counts.fp + counts.tn];
    let total = 0;
    let byRow = false;
    for (const cell of CELLS) {
      // Where a cost is a value a row, the sweep sums those amounts, and an edited matrix has none.
      const summed = this.sweep !== null && `amount_${cell}` in this.sweep.nobody;
      const amount = summed ? (point?.[`amount_${cell}`] ?? Number.NaN) : real[cell];
      if (real[cell] > 0) total += costs[cell] * amount * (counts[cell] / real[cell]);
      byRow ||= summed;
    }
    return {
      ...counts,
      real_tp: real.tp,
      real_fp: real.fp,
      real_fn: real.fn,
      real_tn: real.tn,
      threshold: point?.threshold ?? Number.NaN,
      beyond: point?.beyond ?? Number.NaN,
      cost: total / (positives + negatives),
      cost_slope: byRow ? Number.NaN : ((costs.fp - costs.tn) * negatives) / ((costs.fn - costs.tp) * positives),
    };
  }
}
