/** What the 2×2 and the K×K matrix share: the way back through edits, and the controls for shares and classes. */

import type { Named } from "../classes";
import type { Context } from "../context";
import { type Child, h } from "../dom";
import type { Model } from "../model";
import type { Display, Edit } from "../store";
import { select } from "./controls";
import { numberBox, problemNote } from "./number_box";

const SHARES: [string, string][] = [
  ["counts", "Counts"],
  ["true", "Shares of each actual class"],
  ["pred", "Shares of each prediction"],
  ["all", "Shares of all rows"],
];

/** Edits of one model's matrix, and the way back through them. A change from anywhere else ends the history. */
export function editor(model: Model, { scene: { store }, local }: Context) {
  const now = () => JSON.stringify([store.get("thresholds")[model.index], store.get("edit")]);
  const history = local(`history ${model.index}`, () => ({ left: now(), steps: [] as (Edit | null)[] }));
  if (history.left !== now()) Object.assign(history, { left: now(), steps: [] });
  const change = (edit: Edit | null) => {
    // More than two classes have no prevalence.
    store.set(edit?.cells ? { edit, prevalence: null } : { edit });
    history.left = now();
  };
  const undo = () => {
    if (history.steps.length) change(history.steps.pop() ?? null);
  };
  return {
    set(edit: Edit, continuing = false) {
      if (!continuing) history.steps.push(store.get("edit"));
      change(edit);
    },
    undo,
    button: h("button", { class: "ew-button", disabled: !history.steps.length, onclick: undo }, "Undo"),
    onkeydown(event: KeyboardEvent) {
      if (event.key !== "z" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      undo();
    },
  };
}

export function sharesMenu({ scene: { store } }: Context): Child {
  return select("Show counts or shares", store.get("normalize") ?? "counts", SHARES, (value) =>
    store.set({ normalize: value === "counts" ? null : (value as Display["normalize"]) }),
  );
}

/** A button for the toolbar, and the panel that it opens to add, rename and remove classes. */
export function classEditor(model: Model, context: Context): { button: Child; panel: Child } {
  const { store } = context.scene;
  const state = context.local(`classes ${model.index}`, () => ({ open: false }));
  const toggle = () => {
    state.open = !state.open;
    context.redraw();
  };
  const button = h("button", { class: "ew-button", "aria-pressed": `${state.open}`, onclick: toggle }, "Edit classes");
  if (!state.open) return { button, panel: null };

  const { classes } = model;
  const change = (named: Named) => editor(model, context).set(classes.edited(named));
  const problems: string[] = [];
  const field = (place: number) => {
    const [id, name] = [classes.ids[place] as number, classes.name(place)];
    const read = (entry: string) => {
      if (!entry.trim()) return "A class needs a name";
      return entry.trim() !== name && classes.names.includes(entry.trim()) ? `“${entry.trim()}” is taken` : place;
    };
    const commit = (_place: number, _continuing: boolean, entry: string) => {
      if (entry.trim() === name) return;
      const renamed = <Name>(each: Name) => (each === name ? entry.trim() : each);
      change(classes.named.with(place, [id, entry.trim()]));
      store.set({
        subset: store.get("subset")?.map(renamed) ?? null,
        against_rest: renamed(store.get("against_rest")),
      });
    };
    const box = { id: `name ${model.index} ${id}`, label: `Name of class ${name}`, text: name, read, commit };
    const { input, problem } = numberBox({ ...box, attributes: { class: "ew-box" } }, context);
    problems.push(problem);
    const remove = { disabled: classes.size === 2, onclick: () => change(classes.named.toSpliced(place, 1)) };
    const label = `Remove class ${name}`;
    return h("span", {}, input, h("button", { class: "ew-button", "aria-label": label, title: label, ...remove }, "×"));
  };
  const add = () => {
    change([...classes.named, classes.next]);
    const grown = model.classes;
    store.set(grown.revealing(grown.size - 1));
  };
  const fields = classes.shown.map(field);
  const panel = h(
    "div",
    { class: "ew-stack" },
    h(
      "div",
      { class: "ew-toolbar ew-class-names", role: "group", "aria-label": "Classes" },
      h("span", {}, h("button", { class: "ew-button", onclick: add }, "Add a class")),
      fields,
    ),
    problemNote(problems.filter(Boolean).join(" ")),
  );
  return { button, panel };
}
