/** Finds each label a place that is inside the chart, clear of other labels, and off the lines where it can be. */

import { least } from "../sweep";
import { clamp, type Frame } from "./scales";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export const LINE_HEIGHT = 17;
const FONT = "12px Inter, system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif";
const CELL = 4;

let ruler: CanvasRenderingContext2D | null = null;

export function textWidth(text: string, bold = false): number {
  ruler ??= document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  ruler.font = `${bold ? "600 " : ""}${FONT}`;
  // Charts use tabular digits, which are all as wide as a zero.
  return ruler.measureText(text.replace(/\d/g, "0")).width + 2;
}

function overlap(one: Box, other: Box): number {
  const width = Math.min(one.x + one.width, other.x + other.width) - Math.max(one.x, other.x);
  const height = Math.min(one.y + one.height, other.y + other.height) - Math.max(one.y, other.y);
  return Math.max(width, 0) * Math.max(height, 0);
}

/** Boxes on each side of a point, the most wanted first. */
export function around(x: number, y: number, width: number, gap: number): Box[] {
  const sides = [
    [1, 1],
    [-1, -1],
    [1, -1],
    [-1, 1],
    [1, 0],
    [-1, 0],
    [0, -1],
    [0, 1],
  ] as const;
  return sides.map(([across, down]) => {
    const distance = across && down ? gap * 0.7 : gap;
    return {
      x: x + across * distance + ((across - 1) * width) / 2,
      y: y + down * distance + ((down - 1) * LINE_HEIGHT) / 2,
      width,
      height: LINE_HEIGHT,
    };
  });
}

export class Labels {
  private readonly taken: Box[] = [];
  private readonly inked = new Set<number>();

  constructor(private readonly frame: Frame) {}

  /** Note a line that labels should keep off. Returns the spots along it that lie in the chart. */
  avoidLine(xs: number[], ys: number[]): [number, number][] {
    const { left, right, top, bottom } = this.frame;
    const spots: [number, number][] = [];
    for (let index = 1; index < xs.length; index++) {
      const [x0, y0, x1, y1] = [xs[index - 1], ys[index - 1], xs[index], ys[index]] as [number, number, number, number];
      const steps = Math.min(Math.ceil(Math.hypot(x1 - x0, y1 - y0) / CELL), 1000);
      for (let step = 0; step < steps; step++) {
        const [x, y] = [x0 + ((x1 - x0) * step) / steps, y0 + ((y1 - y0) * step) / steps];
        if (!(x >= left && x <= right && y >= top && y <= bottom)) continue;
        const [lastX, lastY] = spots.at(-1) ?? [Infinity, Infinity];
        if (Math.hypot(x - lastX, y - lastY) >= CELL - 1) spots.push([x, y]);
        this.inked.add(Math.floor(x / CELL) * 4096 + Math.floor(y / CELL));
      }
    }
    return spots;
  }

  /** The labels that a vertical line would strike through, from the top. */
  crossedBy(x: number): Box[] {
    const crossed = this.taken.filter((box) => box.height >= LINE_HEIGHT && box.x < x && x < box.x + box.width);
    return crossed.sort((one, other) => one.y - other.y);
  }

  take(box: Box): void {
    this.taken.push(box);
  }

  /** `doubt` is what else counts against a place. */
  place(candidates: Box[], doubt: (box: Box) => number = () => 0): Box {
    const { left, right, top, bottom } = this.frame;
    const inside = candidates.map((box) => ({
      ...box,
      x: clamp(box.x, left + 2, right - box.width),
      y: clamp(box.y, top, bottom - box.height),
    }));
    const best = least(inside, (box, rank) => this.crowding(box) + doubt(box) + rank / candidates.length) as Box;
    this.take(best);
    return best;
  }

  private crowding(box: Box): number {
    let total = 0;
    for (const other of this.taken) total += overlap(box, other);
    for (let column = Math.floor(box.x / CELL); column * CELL < box.x + box.width; column++) {
      for (let row = Math.floor((box.y + 2) / CELL); row * CELL < box.y + box.height - 2; row++) {
        if (this.inked.has(column * 4096 + row)) total += 1;
      }
    }
    return total;
  }
}
