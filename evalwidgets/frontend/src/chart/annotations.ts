/** Marks that carry words: rules, points and corner text. */

import { color } from "../context";
import type { Corner, Point, Rule, Text } from "../description";
import { type Attributes, type Child, h, type VNode } from "../dom";
import type { Scene } from "../scene";
import { around, type Box, type Labels, LINE_HEIGHT, textWidth } from "./labels";
import { clamp, type Frame } from "./scales";

export interface Canvas {
  scene: Scene;
  frame: Frame;
  labels: Labels;
  /** Where the chart's draggable points are. */
  handles: [number, number][];
}

const HALO = 14;
const INSET = 6;

function written(box: Box, text: string, tone: string, bold: boolean): VNode {
  const attributes = { x: box.x + 1, y: box.y + 13, fill: color(tone === "faint" ? "muted" : tone) };
  return h("text", { ...attributes, class: bold ? "ew-label ew-strong" : "ew-label" }, text);
}

/** A label beside a line, as near to the middle of it as there is room. */
export function lineLabel(text: string, tone: string, spots: [number, number][], labels: Labels): Child {
  if (!text || !spots.length) return null;
  const bold = tone !== "faint" && tone !== "muted";
  const candidates = [0.6, 0.5, 0.7, 0.4, 0.8, 0.3, 0.9, 0.2, 0.1].flatMap((share) => {
    const [x, y] = spots[Math.floor(share * spots.length)] as [number, number];
    return around(x, y, textWidth(text, bold), 6);
  });
  return written(labels.place(candidates), text, tone, bold);
}

/** The line of a plain rule, as its two ends. */
export function ruleEnds([xs, ys]: number[][], frame: Frame): [number[], number[]] {
  const [x, y] = [xs?.[0], ys?.[0]];
  const { left, right, top, bottom } = frame;
  if (x !== undefined)
    return [
      [frame.x(x), frame.x(x)],
      [bottom, top],
    ];
  return y === undefined
    ? [[], []]
    : [
        [left, right],
        [frame.y(y), frame.y(y)],
      ];
}

export function handleRule(mark: Rule, value: number, slider: Attributes, { scene, frame, labels }: Canvas): VNode {
  const x = clamp(frame.x(value), frame.left, frame.right);
  const beyond = Number.isFinite(value) ? frame.x(value) - x : 0;
  const text = `${beyond < -1 ? "← " : ""}${scene.words(mark.label)}${beyond > 1 ? " →" : ""}`;
  const width = Math.max(textWidth(text, true) + 20, 44);
  const left = clamp(x - width / 2, frame.left - INSET, frame.right + INSET - width);
  const y = frame.top - 26;
  const [before, after] = mark.sides;
  const gaps = labels.crossedBy(x).map((box) => `V${box.y}M${x} ${box.y + box.height}`);
  return h(
    "g",
    {},
    left - 8 - textWidth(before) >= frame.left - INSET &&
      h("text", { class: "ew-side", x: left - 8, y: y + 15, "text-anchor": "end" }, before),
    left + width + 8 + textWidth(after) <= frame.right + INSET &&
      h("text", { class: "ew-side", x: left + width + 8, y: y + 15 }, after),
    h("path", { class: "ew-cut", d: `M${x} ${y + 20}${gaps.join("")}V${frame.bottom}` }),
    h("rect", { class: "ew-grip", x: x - HALO, y: frame.top, width: 2 * HALO, height: frame.bottom - frame.top }),
    h(
      "g",
      slider,
      h("rect", { class: "ew-pill", x: left, y, width, height: 22, rx: 11 }),
      h("text", { class: "ew-pill-text", x: left + width / 2, y: y + 15.5, "text-anchor": "middle" }, text),
    ),
  );
}

export function pointsInPixels([xs = [], ys = []]: number[][], frame: Frame): [number, number][] {
  return xs.map((x, index) => [
    clamp(frame.x(x), frame.left, frame.right),
    clamp(frame.y(ys[index] as number), frame.top, frame.bottom),
  ]);
}

export function avoidErrorBars([xs = [], , lows = [], highs = []]: number[][], { frame, labels }: Canvas): void {
  lows.forEach((low, index) => {
    const x = frame.x(xs[index] as number);
    labels.avoidLine([x, x], [frame.y(low), frame.y(highs[index] as number)]);
  });
}

export function reserve(mark: Point, values: number[][], { frame, labels, handles }: Canvas): void {
  if (mark.handle) handles.push(...pointsInPixels(values, frame));
  const radius = mark.handle ? HALO - 3 : 5;
  for (const [x, y] of pointsInPixels(values, frame)) {
    if (!Number.isNaN(x + y)) labels.take({ x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius });
  }
}

const reach = (box: Box, [x, y]: [number, number]) =>
  Math.hypot(clamp(x, box.x, box.x + box.width) - x, box.y + box.height / 2 - y);

export function points(
  mark: Point,
  values: number[][],
  slider: Attributes,
  { scene, frame, labels, handles }: Canvas,
): VNode {
  const [, , lows = [], highs = []] = values;
  const text = scene.words(mark.label);
  const dots = pointsInPixels(values, frame).map(([x, unknownY], index) => {
    // A handle must stay within reach where its metric is undefined, as precision is when nobody is flagged.
    const undefinedHere = Number.isNaN(unknownY);
    const y = undefinedHere && mark.handle ? frame.top : unknownY;
    if (Number.isNaN(x + y)) return null;
    const [low, high] = [frame.y(lows[index] ?? Number.NaN), frame.y(highs[index] ?? Number.NaN)];
    const dot = h("circle", {
      class: mark.hollow || undefinedHere ? "ew-dot ew-hollow" : "ew-dot",
      cx: x,
      cy: y,
      r: mark.handle ? 6.5 : mark.small ? 3 : 4.5,
      "stroke-width": mark.small ? 0.8 : 2,
    });
    const width = textWidth(text, true);
    const gap = mark.handle ? HALO + 2 : 9;
    const places = [gap, 2 * gap].flatMap((each) => around(x, y, width, each));
    const mistakable = (box: Box) => 20 * handles.filter((other) => reach(box, other) < reach(box, [x, y]) - 1).length;
    return h(
      "g",
      {},
      mark.guides && !undefinedHere && h("path", { class: "ew-guide", d: `M${frame.left} ${y}H${x}V${frame.bottom}` }),
      !Number.isNaN(low + high) && h("line", { class: "ew-error", x1: x, x2: x, y1: low, y2: high }),
      text && written(labels.place(places, mistakable), text, mark.color, true),
      mark.handle ? h("g", slider, h("circle", { class: "ew-halo", cx: x, cy: y, r: HALO }), dot) : dot,
    );
  });
  return h("g", { style: `color:${color(mark.color)}` }, dots);
}

const CORNERS: Corner[] = ["bottom-right", "top-left", "top-right", "bottom-left"];

export function cornerTexts(marks: Text[], { scene, frame, labels }: Canvas): Child {
  return CORNERS.map((corner) => {
    const lines = marks
      .filter((mark) => mark.corner === corner)
      .map((mark) => ({ mark, label: scene.words(mark.label), detail: scene.words(mark.detail) }))
      .filter(({ label, detail }) => label || detail);
    if (!lines.length) return null;
    const width = Math.max(...lines.map(({ label, detail }) => textWidth(label, true) + textWidth(` ${detail}`)));
    const height = lines.length * LINE_HEIGHT;
    const options = lines.some(({ mark }) => mark.pinned) ? [corner] : [corner, ...CORNERS];
    const box = labels.place(
      options.map((each) => ({
        x: each.endsWith("left") ? frame.left + INSET : frame.right - INSET - width,
        y: each.startsWith("top") ? frame.top + 3 : frame.bottom - 4 - height,
        width,
        height,
      })),
    );
    const flushLeft = box.x <= frame.left + INSET;
    return lines.map(({ mark, label, detail }, row) =>
      h(
        "text",
        {
          class: "ew-label",
          x: flushLeft ? box.x : box.x + width,
          y: box.y + 13 + row * LINE_HEIGHT,
          fill: color(mark.color),
          "text-anchor": flushLeft ? "start" : "end",
        },
        h("tspan", { class: "ew-strong" }, label),
        detail && ` ${detail}`,
      ),
    );
  });
}
