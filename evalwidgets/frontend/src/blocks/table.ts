/** Tables with interval tracks, and the bar of shares. */

import { textWidth } from "../chart/labels";
import { clamp } from "../chart/scales";
import { type Context, color } from "../context";
import { type Block, type Column, type Entry, fromWire, type Whisker } from "../description";
import { type Child, h, type VNode } from "../dom";
import { formatCount } from "../metrics/format";

const ROOM_FOR_OPTIONAL_WORDS = 470;
// These match the style sheet.
const CELL_PADDING = 14;
const NARROWEST = { name: 89, track: 48 };

export function track(
  value: number,
  low: number,
  high: number,
  reference: number,
  domain: number[],
  tone: string,
): VNode {
  const [from = 0, to = 1] = domain;
  const share = (at: number) => 100 * clamp((at - from) / (to - from), 0, 1);
  const spot = (name: string, at: number) => !Number.isNaN(at) && h("i", { class: name, style: `left:${share(at)}%` });
  return h(
    "div",
    { class: "ew-track", style: `color:${color(tone)}`, "aria-hidden": "true" },
    !Number.isNaN(low + high) && h("i", { class: "ew-span", style: `left:${share(low)}%;right:${100 - share(high)}%` }),
    spot("ew-tick", reference),
    spot("ew-spot", value),
  );
}

function cell(item: Entry | Whisker, column: Column, first: boolean, { scene }: Context): VNode {
  if (item.type === "Whisker") {
    const [value, low, high, reference] = [item.value, item.low, item.high, item.reference].map(fromWire) as [
      number,
      number,
      number,
      number,
    ];
    return h("td", { class: "ew-held ew-wide" }, track(value, low, high, reference, item.domain, item.color));
  }
  const [text, changes] = [scene.words(item.text), item.changes];
  const held = typeof item.text === "string" && !first;
  return h(
    first ? "th" : "td",
    {
      scope: first && "row",
      class: `ew-${column.align === "track" ? "right" : column.align}${item.bold ? " ew-strong" : ""}${held ? " ew-held" : ""}`,
      style: `color:${color(item.color)}`,
    },
    changes && Object.keys(changes).length ? h("button", { onclick: () => scene.store.set(changes) }, text) : text,
  );
}

/** The width at which no entry wraps. A live number counts as a typical one, so that a drag drops no column. */
function unwrappedWidth({ columns, rows }: Block<"Table">): number {
  const measure = (item?: Entry | Whisker) =>
    item?.type === "Entry"
      ? (textWidth(typeof item.text === "string" ? item.text : "+0.000", item.bold) * 13) / 12
      : NARROWEST.track;
  const widths = columns.map(({ heading }, index) =>
    Math.max(
      index ? 0 : NARROWEST.name,
      ...heading.split(" ").map((word) => textWidth(word)),
      ...rows.map((items) => measure(items[index])),
    ),
  );
  return widths.reduce((sum, width) => sum + width + CELL_PADDING);
}

export function table(block: Block<"Table">, context: Context): Child {
  const { title, columns, rows } = block;
  const fits = ({ align }: Column) =>
    context.width >= (align === "track" ? unwrappedWidth(block) : ROOM_FOR_OPTIONAL_WORDS);
  const kept = columns.flatMap((column, index) => (column.optional && !fits(column) ? [] : [{ column, index }]));
  const heading = ({ column }: (typeof kept)[number]) =>
    h(
      column.heading ? "th" : "td",
      { scope: !!column.heading && "col", class: `ew-${column.align}-heading`, style: `color:${color(column.color)}` },
      column.heading,
    );
  return h(
    "div",
    { class: "ew-scroll", tabindex: 0, role: "group", "aria-label": title },
    h(
      "table",
      { class: "ew-table" },
      h("thead", {}, h("tr", {}, kept.map(heading))),
      h(
        "tbody",
        {},
        rows.map((items) =>
          h(
            "tr",
            {},
            kept.map(({ column, index }) => cell(items[index] as Entry | Whisker, column, index === 0, context)),
          ),
        ),
      ),
    ),
  );
}

export function shares({ segments }: Block<"Shares">, { scene, width }: Context): Child {
  const total = segments.reduce((sum, { count }) => sum + count, 0);
  const parts = segments.map((segment) => {
    const text = `${segment.label} ${formatCount(segment.count)}`;
    const clickable = Object.keys(segment.changes).length > 0 && scene.store.ask !== undefined;
    const holds = (words: string) => textWidth(words, true) + 14 < (width * segment.count) / total;
    return {
      ...segment,
      text,
      fits: holds(text),
      brief: holds(formatCount(segment.count)) && formatCount(segment.count),
      tag: clickable ? "button" : "span",
      onclick: clickable && (() => scene.store.set(segment.changes)),
    };
  });
  return h(
    "div",
    { class: "ew-held" },
    h(
      "div",
      { class: "ew-shares" },
      parts.map(({ tag, text, count, color: tone, fits, brief, onclick }) => {
        const style = `flex-grow:${count / total};background:${color(tone)};color:${color(tone === "grid" ? "ink" : "paper")}`;
        // A part too narrow for its name is named, and reached by keyboard, in the key below.
        return count > 0 && h(fits ? tag : "span", { style, title: text, onclick }, fits ? text : brief);
      }),
    ),
    h(
      "div",
      { class: "ew-key" },
      parts.map(
        ({ tag, text, color: tone, fits, onclick }) =>
          !fits && h(tag, { onclick }, h("i", { class: "ew-swatch", style: `background:${color(tone)}` }), text),
      ),
    ),
  );
}

export function figures({ items }: Block<"Figures">, { scene }: Context): Child {
  return h(
    "div",
    { class: "ew-figures" },
    items.map(([name, words]) => h("div", {}, h("span", {}, name), " ", h("strong", {}, scene.words(words)))),
  );
}
