/** The report adapter: the same views, over settings held in memory and answers that were saved with them. */

import { mount } from "./mount";
import type { Settings, Store, Subject, View } from "./store";

interface Saved {
  subject: Subject;
  view: View;
  settings: Settings;
}

function memoryStore(saved: Settings): Store {
  const settings = { ...saved };
  const listeners: (() => void)[] = [];
  return {
    get: (key) => settings[key],
    set(changes) {
      Object.assign(settings, changes);
      for (const listener of listeners) listener();
    },
    subscribe: (listener) => void listeners.push(listener),
  };
}

async function unpack(text: string): Promise<Saved> {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const { subject, view, settings } = await unpack(document.getElementById("saved")?.textContent ?? "");
const store = memoryStore(settings);
const shared = Object.keys(subject.start) as (keyof Settings)[];
// The saved figures give way only now, so they stay if anything above fails.
document.body.classList.add("live");
mount(document.getElementById("live") as HTMLElement, { subject, view, store, stylesheet: "" });
store.subscribe(() => {
  const changed = shared.some((key) => JSON.stringify(store.get(key)) !== JSON.stringify(settings[key]));
  document.body.classList.toggle("changed", changed);
});
