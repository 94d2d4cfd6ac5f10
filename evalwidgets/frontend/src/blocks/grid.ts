/** A matrix that Python has already laid out, such as one fold's. */

import type { Block } from "../description";
import { type Child, h } from "../dom";
import { paint } from "./class_grid";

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
            { class: "ew-tile", style: paint(tile.color, tile.strength) },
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
