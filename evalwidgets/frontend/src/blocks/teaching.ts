/** The simulator's sliders, and the button that checks an exercise. */

import type { Context } from "../context";
import type { Block } from "../description";
import { type Child, h } from "../dom";
import { formatCount, significant } from "../metrics/format";
import type { Answer, Settings } from "../store";
import { least } from "../sweep";

export function slider({ key, label, stops, percent }: Block<"Slider">, { scene: { store } }: Context): Child {
  const value = store.get(key as keyof Settings) as number;
  const text = percent ? `${significant(100 * value, 3)}%` : formatCount(value);
  return h(
    "label",
    { class: "ew-slider" },
    h("span", {}, label),
    h("strong", { "aria-hidden": "true" }, text),
    h("input", {
      type: "range",
      min: 0,
      max: stops.length - 1,
      value: `${least([...stops.keys()], (stop) => Math.abs((stops[stop] as number) - value))}`,
      "aria-label": label,
      "aria-valuetext": text,
      oninput: (event: Event) => store.set({ [key]: stops[Number((event.target as HTMLInputElement).value)] }),
    }),
  );
}

export function check({ box }: Block<"Check">, context: Context): Child {
  const { scene, local, redraw } = context;
  const { store } = scene;
  const attempt = local("attempt", () => ({ entry: "", judged: "", waiting: false, reply: null as Answer | null }));
  const settings = { thresholds: store.get("thresholds"), edit: store.get("edit"), entry: attempt.entry };
  const submit = async () => {
    if (attempt.waiting || !store.ask) return;
    attempt.waiting = true;
    redraw();
    const reply = await store.ask({
      query: { type: "Query", name: "check", models: [], uses: [], keys: [] },
      settings,
    });
    Object.assign(attempt, { reply, judged: JSON.stringify(settings), waiting: false });
    redraw();
  };
  const entry = h("input", {
    type: "text",
    class: "ew-box",
    style: "--ew-characters:9",
    autocomplete: "off",
    value: attempt.entry,
    oninput(event: InputEvent) {
      attempt.entry = (event.target as HTMLInputElement).value;
      redraw();
    },
    onkeydown: (event: KeyboardEvent) => event.key === "Enter" && submit(),
  });
  const outdated = attempt.judged !== JSON.stringify(settings);
  return h(
    "div",
    { class: "ew-stack" },
    h(
      "div",
      { class: "ew-controls ew-field" },
      box && h("label", {}, box, entry),
      h("button", { class: "ew-button ew-primary", "aria-busy": `${attempt.waiting}`, onclick: submit }, "Check"),
      attempt.reply && outdated && h("span", { class: "ew-hint" }, "The reply below is to your last try."),
    ),
    h("div", { role: "status" }, attempt.reply && context.draw(attempt.reply.block, context)),
  );
}
