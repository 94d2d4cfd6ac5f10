/** The notebook adapter. The state widget carries this code, and each view's small loader calls `show`. */

import type { AnyModel } from "@anywidget/types";
import { mount } from "./mount";
import type { Answer, Settings, Store } from "./store";

const SAVE_EVERY_MS = 100;

/** Tell Python at once, then at most so often, and always of the last change. */
function throttledSave(model: AnyModel): () => void {
  let resting = false;
  let owed = false;
  const save = () => {
    owed = resting;
    if (resting) return;
    resting = true;
    model.save_changes();
    setTimeout(() => {
      resting = false;
      if (owed) save();
    }, SAVE_EVERY_MS);
  };
  return save;
}

function asker(view: AnyModel): NonNullable<Store["ask"]> {
  const waiting = new Map<number, { resolve(answer: Answer): void; onProgress?(words: string): void }>();
  view.on("msg:custom", ({ id, answer, progress = "" }: { id: number; answer?: Answer; progress?: string }) => {
    if (!answer) return waiting.get(id)?.onProgress?.(progress);
    waiting.get(id)?.resolve(answer);
    waiting.delete(id);
  });
  return (question, onProgress) =>
    new Promise((resolve) => {
      // Every display of a widget hears every answer, so a counter would not do.
      const id = Math.random();
      waiting.set(id, { resolve, onProgress });
      view.send({ id, ...question });
    });
}

function show(element: HTMLElement, state: AnyModel, view: AnyModel, signal: AbortSignal): void {
  const ownTraits: Record<string, string> = view.get("_own_settings");
  const owner = (key: string) => (key in ownTraits ? view : state);
  const trait = (key: string) => ownTraits[key] ?? key;
  const saveState = throttledSave(state);
  const store: Store = {
    get: (key) => owner(key).get(trait(key)),
    set(changes: Partial<Settings>) {
      for (const [key, value] of Object.entries(changes)) owner(key).set(trait(key), value);
      saveState();
      view.save_changes();
    },
    subscribe(listener) {
      const keys = Object.keys({ ...ownTraits, ...state.get("_subject").start });
      for (const key of keys) owner(key).on(`change:${trait(key)}`, listener);
    },
    ask: asker(view),
  };
  const current = () => ({ subject: state.get("_subject"), view: view.get("_panel") });
  const replace = mount(element, { ...current(), store, stylesheet: state.get("_stylesheet") }, signal);
  state.on("change:_subject", () => replace(current()));
  // A view that is being closed empties its panel.
  view.on("change:_panel", () => view.get("_panel").root && replace(current()));
}

export default { initialize: () => ({ show }) };
