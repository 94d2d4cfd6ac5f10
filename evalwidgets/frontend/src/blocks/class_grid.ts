/** The frame that counts and costs share: a tile for each pair of classes, between headings and margins. */

import { textWidth } from "../chart/labels";
import { clamp } from "../chart/scales";
import type { Classes } from "../classes";
import { type Context, color } from "../context";
import { type Attributes, type Child, h, type VNode } from "../dom";

const ROOMY = 56;
export const EMPTY = 0.45;

/** The place that stands for all the classes out of focus. */
export const OTHERS = -1;

export interface Frame {
  classes: Classes;
  places: number[];
  /** The longest text that a tile holds. */
  characters: number;
  tile(row: number, column: number, roomy: boolean): VNode;
  totals?: { rows: string[]; columns: string[]; all: string };
  /** What a click on a class's heading does. */
  choose?: (place: number) => void;
  attributes: Attributes;
}

export const pale = (share: number) => 0.12 + 0.45 * Math.sqrt(share);

export function paint(tone: string, strength: number): string {
  const light = strength < 1 || tone.endsWith("-pale");
  const ink = tone === "grid" ? (light ? "faint" : "ink") : light ? "ink" : "paper";
  return `background:color-mix(in srgb,${color(tone)} ${(100 * strength).toFixed(1)}%,transparent);color:${color(ink)}`;
}

const line = (row: number, ...children: Child[]) =>
  h("div", { class: "ew-class-line", style: `grid-row:${row}` }, children);

export function classGrid(frame: Frame, { width }: Context): VNode {
  const { classes, places, totals, choose } = frame;
  const name = (place: number) => (place === OTHERS ? "others" : classes.name(place));
  const widths = places.map((place) => textWidth(name(place), true));
  const longest = Math.max(...widths);
  const side = Math.min(longest + 8, 130, 0.24 * width);
  const own = places.filter((place) => place !== OTHERS).length;
  const total = totals ? textWidth(totals.all) + 10 : 0;
  const others = own < places.length ? Math.max(total, 44) : 0;
  const room = width - side - 20 - total - others;
  const characters = Math.max(
    frame.characters,
    ...(totals?.columns.slice(0, own).map((text) => text.length - 1) ?? []),
  );
  const across = Math.floor(clamp(room / own, Math.max(7 * characters + 6, 22), 120));
  const roomy = across >= ROOMY && places.length <= 8;
  const upright = Math.max(...widths.slice(0, own)) > across - 2 && across < 80;
  const heading = (place: number, kind: string) => {
    const attributes = { class: `ew-class ${kind}`, title: name(place) };
    if (place === OTHERS) return h("span", { ...attributes, style: `color:${color("muted")}` }, name(place));
    const style = `color:${color(classes.hue(place))}`;
    if (!choose) return h("span", { ...attributes, style }, name(place));
    // The row's heading serves the keyboard for both.
    const reach = kind === "ew-actual" ? { "aria-label": `${name(place)} against the rest` } : { tabindex: -1 };
    return h("button", { ...attributes, ...reach, style, onclick: () => choose(place) }, name(place));
  };
  const margin = (text: string | undefined, kind = "") => h("div", { class: `ew-margin ${kind}` }, text);
  const down = clamp(0.62 * across, 24, places.length <= 5 ? 60 : 40);
  const size = clamp(Math.min(down * 0.36, (1.35 * (across - 8)) / frame.characters), 11, 20);
  const sizes = `--ew-down:${Math.round(down)}px;--ew-gap:${roomy ? 3 : 1}px;--ew-digits:${size.toFixed(1)}px`;
  const columns = `grid-template-columns:20px ${side}px repeat(${own},${across}px) ${others ? `${others}px ` : ""}auto`;
  return h(
    "div",
    { class: "ew-scroll", tabindex: 0, role: "group", ...frame.attributes },
    h(
      "div",
      { class: `ew-classes${roomy ? " ew-roomy" : ""}`, style: `${sizes};${columns}` },
      h("div", { class: "ew-axis", style: `grid-area:1/3/auto/span ${places.length}` }, "Predicted"),
      h("div", { class: "ew-axis ew-upright", style: `grid-area:3/1/span ${places.length}` }, "Actual"),
      line(
        2,
        h("div"),
        places.map((place) => heading(place, upright ? "ew-upright" : "ew-flat")),
      ),
      places.map((row, index) =>
        line(
          index + 3,
          heading(row, "ew-actual"),
          places.map((column) => frame.tile(row, column, roomy)),
          totals && margin(totals.rows[index], "ew-row-total"),
        ),
      ),
      totals &&
        line(
          places.length + 3,
          h("div"),
          totals.columns.map((text) => margin(text)),
          margin(totals.all, "ew-row-total"),
        ),
    ),
  );
}
