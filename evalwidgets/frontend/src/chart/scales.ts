/** From data to pixels. */

import type { Axis } from "../description";
import { significant } from "../metrics/format";

const TRANSFORMS = {
  linear: (value: number) => value,
  log: (value: number) => Math.log(Math.max(value, 0)),
  logit: (value: number) => Math.log(Math.max(value, 0)) - Math.log(Math.max(1 - value, 0)),
};

export interface Fitted {
  domain: [number, number];
  ticks: [number, string][];
}

/** A step of 1, 2 or 5 times a power of ten that cuts `span` into about five. */
function roundStep(span: number): number {
  const power = 10 ** Math.floor(Math.log10(span / 5));
  return ([1, 2, 5].find((factor) => span / (factor * power) <= 6) ?? 10) * power;
}

/** Fill in the domain and ticks that an axis leaves open. */
export function fit(axis: Axis, values: () => number[]): Fitted {
  let [low, high] = axis.domain ?? [0, 0];
  if (!axis.domain) {
    for (const value of values().filter(Number.isFinite)) [low, high] = [Math.min(low, value), Math.max(high, value)];
    if (low === high) high = 1;
  }
  const step = roundStep(high - low);
  if (!axis.domain) [low, high] = [Math.floor(low / step + 1e-9) * step, Math.ceil(high / step - 1e-9) * step];
  if (axis.ticks) return { domain: [low, high], ticks: axis.ticks };
  const ticks: [number, string][] = [];
  for (let count = Math.ceil(low / step - 1e-9); count <= high / step + 1e-9; count++) {
    const text = axis.percent ? `${significant(100 * count * step, 12)}%` : significant(count * step, 12);
    ticks.push([count * step, text.replace(/^-/, "−")]);
  }
  return { domain: [low, high], ticks };
}

export type Scale = (value: number) => number;

/** Far-off and infinite values land far outside the chart, where clipping hides them. */
export function scale(axis: Axis, [low, high]: [number, number], from: number, to: number): Scale {
  const transform = TRANSFORMS[axis.scale];
  const [start, span] = [transform(low), transform(high) - transform(low)];
  return (value) => from + (to - from) * clamp((transform(value) - start) / span, -1000, 1000);
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}

/** The plotting area, in the pixels of its SVG. */
export interface Frame {
  left: number;
  right: number;
  top: number;
  bottom: number;
  x: Scale;
  y: Scale;
}
