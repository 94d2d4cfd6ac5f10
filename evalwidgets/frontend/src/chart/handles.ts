/** Moving a threshold by pointer, touch or keyboard. Every move lands on a real operating point. */

import type { Context } from "../context";
import type { Chart, Point, Rule } from "../description";
import type { Attributes } from "../dom";
import type { Model } from "../model";
import type { Scene } from "../scene";
import { least, type Sweep } from "../sweep";
import { clamp, type Frame } from "./scales";

export type Handle = (Point | Rule) & { model: number };

const GRAB_RADIUS = 9;
const plain = new Intl.NumberFormat("en-US", { useGrouping: false, maximumSignificantDigits: 21 });

/** ARIA wants a finite decimal with no exponent. */
const ariaNumber = (value: number) => plain.format(clamp(value, -Number.MAX_VALUE, Number.MAX_VALUE));

/** Raise the threshold by so many operating points. */
export function stepThreshold(model: Model, by: number): void {
  const sweep = model.sweep as Sweep;
  model.setThreshold(sweep.point(sweep.indexAt(model.threshold) - sweep.sign * by).threshold);
}

function press(model: Model, event: KeyboardEvent): void {
  const page = Math.max(Math.round((model.sweep as Sweep).points.length / 20), 2);
  const one = event.shiftKey ? page : 1;
  const raises: Record<string, number> = {
    ArrowRight: one,
    ArrowUp: one,
    ArrowLeft: -one,
    ArrowDown: -one,
    PageUp: page,
    PageDown: -page,
    End: Infinity,
    Home: -Infinity,
  };
  const raise = raises[event.key];
  if (raise === undefined) return;
  event.preventDefault();
  stepThreshold(model, raise);
}

export function slider(handle: Handle, chart: Chart, scene: Scene): Attributes {
  const model = scene.model(handle.model);
  const { nobody, everybody } = model.sweep as Sweep;
  const ends = [nobody.threshold, everybody.threshold, model.threshold];
  return {
    role: "slider",
    tabindex: 0,
    class: "ew-handle",
    "data-model": handle.model,
    "aria-label": `${model.wire.name} threshold, ${chart.title}`,
    "aria-valuenow": ariaNumber(model.threshold),
    "aria-valuemin": ariaNumber(Math.min(...ends)),
    "aria-valuemax": ariaNumber(Math.max(...ends)),
    "aria-valuetext": scene.rule(handle.model),
    onkeydown: (event: KeyboardEvent) => press(model, event),
  };
}

/** How far the pointer is from each place that a handle can be. */
function distances(handle: Handle, at: "all" | "current", [x, y]: number[], chart: Chart, frame: Frame, scene: Scene) {
  const [xs = [], ys = []] = scene.channels(handle, [handle.x, handle.y], at);
  return xs.map((value, index) => {
    // Places off the scale keep their order just outside it, so that dragging past the end reaches them.
    const exact = frame.x(value);
    const edge = clamp(exact, frame.left, frame.right);
    const across = edge + 6 * Math.tanh((exact - edge) / 300) - (x as number);
    const down = frame.y(ys[index] ?? Number.NaN) - (y as number);
    const flat = chart.drag === "x" && at === "all";
    return Math.hypot(across, flat || Number.isNaN(down) ? 0 : down);
  });
}

/** Listeners for a chart's SVG: press on a handle or anywhere near its curve, and drag. */
export function dragging(handles: Handle[], chart: Chart, frame: Frame, { scene, local }: Context): Attributes {
  if (!handles.length) return {};
  const drag = local("drag", () => ({ handle: undefined as Handle | undefined, from: null as number[] | null }));
  const pointer = (event: PointerEvent) => {
    const toChart = (event.currentTarget as SVGSVGElement).getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toChart);
    return [x, y];
  };
  const nearest = (handle: Handle, at: "all" | "current", event: PointerEvent) =>
    Math.min(...distances(handle, at, pointer(event), chart, frame, scene));
  const follow = (event: PointerEvent) => {
    if (!drag.handle) return;
    const [x = 0, y = 0] = pointer(event);
    // Pressing a handle only to focus it must not move it.
    if (drag.from && Math.hypot(x - (drag.from[0] as number), y - (drag.from[1] as number)) < 2) return;
    drag.from = null;
    const model = scene.model(drag.handle.model);
    const away = distances(drag.handle, "all", [x, y], chart, frame, scene);
    const point = least(model.sweep?.points ?? [], (_, index) => away[index] as number);
    if (point && (point.threshold !== model.threshold || model.edited)) model.setThreshold(point.threshold);
  };
  const release = () => {
    drag.handle = undefined;
  };
  return {
    onpointerdown(event: PointerEvent) {
      if (event.button !== 0) return;
      const svg = event.currentTarget as SVGSVGElement;
      const closest = least(handles.toReversed(), (handle) => nearest(handle, "current", event));
      const onHandle = (event.target as Element).closest(".ew-handle");
      const grabbed = closest && (onHandle || nearest(closest, "current", event) < GRAB_RADIUS);
      drag.handle = grabbed ? closest : least(handles, (handle) => nearest(handle, "all", event));
      drag.from = grabbed ? pointer(event) : null;
      svg.setPointerCapture(event.pointerId);
      svg.querySelector<SVGElement>(`[data-model="${drag.handle?.model}"]`)?.focus({ preventScroll: true });
      // A finger away from the handle may be starting a scroll, so it moves nothing until it lifts or slides sideways.
      if (event.pointerType !== "touch") follow(event);
    },
    // The host would move the focus to its cell, and the browser would start selecting text.
    onmousedown(event: MouseEvent) {
      event.preventDefault();
      event.stopPropagation();
    },
    ontouchstart(event: TouchEvent) {
      if ((event.target as Element).closest(".ew-handle, .ew-grip")) event.preventDefault();
    },
    onpointermove: follow,
    onpointerup(event: PointerEvent) {
      follow(event);
      release();
    },
    onpointercancel: release,
  };
}
