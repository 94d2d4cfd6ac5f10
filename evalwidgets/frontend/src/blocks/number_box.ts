/** A box for typing a number. An entry that cannot be used is marked, and the last good value stays in force. */

import type { Context } from "../context";
import { type Attributes, h, type VNode } from "../dom";

export interface NumberBox {
  id: string;
  label: string;
  text: string;
  /** The number in an entry, or why it cannot be used. */
  read(entry: string): number | string;
  /** `continuing` is true for all but the first keystroke of one entry. */
  commit(value: number, continuing: boolean, entry: string): void;
  /** Commit with every keystroke, rather than on Enter or leaving the box. */
  eager?: boolean;
  /** Undo what an eager entry has committed, when Escape abandons it. */
  takeBack?(): void;
  step?(by: number): void;
  attributes?: Attributes;
}

interface Draft {
  entry: string | null;
  problem: string;
  /** The good value under the entry. When something else changes it, the entry is dropped. */
  over: string | null;
  committed: boolean;
}

const blank = (): Draft => ({ entry: null, problem: "", over: null, committed: false });

/** A decimal number as people type one: with a true minus sign, a decimal comma, or as infinity. */
export function readNumber(entry: string): number | string {
  const text = entry.trim().replace("−", "-");
  if (/^[+-]?(∞|inf(inity)?)$/i.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text))
    return `“${entry}” could be read two ways: leave out the comma or use a point`;
  return /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text)
    ? Number(text.replace(",", "."))
    : `“${entry}” is not a number`;
}

export function readCount(entry: string): number | string {
  const text = entry.trim().replace("−", "-");
  if (text === "") return "Type a count";
  if (/^-\s*\d/.test(text)) return "A count cannot be negative";
  if (!/^(\d+|[1-9]\d{0,2}([, ]\d{3})+)$/.test(text)) return `“${entry}” is not a whole number`;
  const count = Number(text.replace(/\D/g, ""));
  return count <= 1e15 ? count : "That count is too large to hold exactly";
}

export function numberBox(box: NumberBox, { local, redraw }: Context): { input: VNode; problem: string } {
  const draft = local(`box ${box.id}`, blank);
  const drop = () => {
    Object.assign(draft, blank());
    redraw();
  };
  if (draft.over !== null && draft.over !== box.text) Object.assign(draft, blank());
  if (draft.entry !== null) draft.over = box.text;

  const apply = () => {
    const value = box.read(draft.entry ?? "");
    draft.problem = typeof value === "string" ? value : "";
    if (typeof value === "string") return;
    box.commit(value, draft.committed, draft.entry ?? "");
    Object.assign(draft, { committed: true, over: null });
  };
  const finish = () => {
    if (draft.entry === null) return;
    if (!box.eager) apply();
    if (draft.problem) redraw();
    else drop();
  };
  const shown = draft.entry ?? box.text;
  const input = h("input", {
    type: "text",
    autocomplete: "off",
    spellcheck: "false",
    "aria-label": box.label,
    "aria-invalid": `${draft.problem !== ""}`,
    value: shown,
    style: `--ew-characters:${shown.length}`,
    ...box.attributes,
    onfocus: (event: FocusEvent) => (event.target as HTMLInputElement).select(),
    oninput(event: InputEvent) {
      Object.assign(draft, { entry: (event.target as HTMLInputElement).value, problem: "" });
      if (box.eager) apply();
      redraw();
    },
    onblur: finish,
    onkeydown(event: KeyboardEvent) {
      const by = { ArrowUp: 1, ArrowDown: -1 }[event.key];
      if (event.key === "Enter") finish();
      else if (event.key === "Escape") {
        if (draft.committed) box.takeBack?.();
        drop();
      } else if (by && box.step) {
        event.preventDefault();
        drop();
        box.step(event.shiftKey ? 10 * by : by);
      }
    },
  });
  return { input, problem: draft.problem && `${draft.problem}, so ${box.text} still holds.` };
}

export const problemNote = (problem: string) => problem && h("div", { class: "ew-problem", role: "alert" }, problem);
