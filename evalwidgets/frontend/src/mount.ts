/** Put a view on the page and keep it up to date. */

import { Answers } from "./answers";
import { draw } from "./blocks/index";
import type { Context } from "./context";
import { h, patch } from "./dom";
import { Scene } from "./scene";
import type { Store, Subject, View } from "./store";

export interface Page {
  subject: Subject;
  view: View;
  store: Store;
  stylesheet: string;
}

/** Jupyter takes plain keys as commands ("x" cuts the cell), so only the keys that run or save get out. */
function containKeys(event: KeyboardEvent): void {
  const command = event.ctrlKey || event.metaKey;
  const forHost = (event.key === "Enter" && (event.shiftKey || command)) || (event.key === "s" && command);
  if (!forHost) event.stopPropagation();
}

/** Returns a function that puts new data, or a new layout, in place. */
export function mount(element: HTMLElement, { subject, view, store, stylesheet }: Page, signal?: AbortSignal) {
  const root = document.createElement("div");
  root.className = "ew";
  root.addEventListener("keydown", containKeys);
  element.append(root);

  const locals = new Map<string, unknown>();
  const style = h("style", {}, stylesheet);
  let shown = view.root;
  let scheduled = false;
  const redraw = () => {
    if (scheduled) return;
    scheduled = true;
    queueMicrotask(() => {
      scheduled = false;
      const pending = context.scene.models.some((model) => model.pending);
      patch(root, [
        style,
        h("div", { class: pending && "ew-pending", "aria-busy": `${pending}` }, draw(shown, context)),
      ]);
    });
  };
  const context: Context = {
    scene: new Scene(subject, view.metrics, store),
    answers: new Answers(view.answers, store, redraw),
    width: root.clientWidth || 900,
    draw,
    redraw,
    forgetLocals() {
      locals.clear();
      redraw();
    },
    local<State>(key: string, create: () => State) {
      if (!locals.has(key)) locals.set(key, create());
      return locals.get(key) as State;
    },
  };

  // Redrawing changes the height, which inside the observer's own callback would be reported as a loop.
  const resizes = new ResizeObserver(() =>
    requestAnimationFrame(() => {
      if (!root.clientWidth || root.clientWidth === context.width) return;
      context.width = root.clientWidth;
      redraw();
    }),
  );
  resizes.observe(root);
  signal?.addEventListener("abort", () => {
    resizes.disconnect();
    root.remove();
  });
  store.subscribe(redraw);
  redraw();
  return (replacement: Pick<Page, "subject" | "view">) => {
    context.scene = new Scene(replacement.subject, replacement.view.metrics, store);
    context.answers.forget();
    shown = replacement.view.root;
    redraw();
  };
}
