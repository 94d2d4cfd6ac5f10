/** A matrix that Python has already laid out, such as one fold's. */

import { color } from "../context";
import type { Block } from "../description";
import { type Child, h } from "../dom";

/** A palette colour changes with the theme; a literal one does not, and nor may the text on it. */
function paint(tone: string): string {
  if (!tone.startsWith("#")) {
    const pale = tone.endsWith("-pale") || ["grid", "tint", "paper"].includes(tone);
    return `background:${color(tone)};color:${color(pale ? "ink" : "paper")}`;
  }
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map((at) => Number.parseInt(tone.slice(at, at + 2), 16));
  return `background:${tone};color:${0.3 * red + 0.59 * green + 0.11 * blue > 140 ? "#1d2530" : "#fff"}`;
}

export function grid(block: Block<"Grid">): Child {
  const margin = (text: string | undefined) => h("div", { class: "ew-margin" }, text);
  const columns = `fit-content(22%) repeat(${block.column_headings.length}, minmax(40px, 1fr)) auto`;
  return h(
    "div",
    { class: "ew-scroll", tabindex: 0, role: "group", "aria-label": "Confusion matrix" },
    h(
      "div",
      { class: "ew-matrix ew-compact", style: `grid-template-columns:${columns}` },
      h("div"),
      block.column_headings.map((text) => h("div", { class: "ew-column-heading" }, text)),
      h("div"),
      block.tiles.map((tiles, row) => [
        h("div", { class: "ew-row-heading" }, block.row_headings[row]),
        tiles.map((tile) =>
          h(
            "div",
            { class: "ew-tile", style: paint(tile.color) },
            h("span", { class: "ew-count" }, tile.text),
            tile.caption && h("span", { class: "ew-caption" }, tile.caption),
          ),
        ),
        margin(block.row_totals[row]),
      ]),
      h("div"),
      block.column_totals.map(margin),
      margin(block.total),
    ),
  );
}
