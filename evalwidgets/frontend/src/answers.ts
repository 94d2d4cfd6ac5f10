/** Blocks that Python builds from the rows: asked for once the settings rest, and marked stale until they arrive. */

import type { Block } from "./description";
import type { Answer, Question, Store, View } from "./store";

const REST_MS = 120;
const MOST_KEPT = 200;

const identity = (query: Block<"Query">) => JSON.stringify([query.name, query.models, query.keys]);
const keyOf = ({ query, settings }: Question) =>
  identity(query) + JSON.stringify(query.uses.map((name) => settings[name]));

export class Answers {
  /** How far Python is with the answer that it is working on. */
  progress = "";
  private readonly known = new Map<string, Answer>();
  private readonly latest = new Map<string, Answer>();
  private readonly wanted = new Map<string, { key: string; timer: ReturnType<typeof setTimeout> }>();

  constructor(
    ready: View["answers"],
    private readonly store: Store,
    private readonly redraw: () => void,
  ) {
    for (const answer of ready) {
      this.known.set(keyOf(answer), answer);
      if (!this.latest.has(identity(answer.query))) this.latest.set(identity(answer.query), answer);
    }
  }

  lookup(query: Block<"Query">): { answer: Answer | undefined; stale: boolean } {
    const question = { query, settings: Object.fromEntries(query.uses.map((name) => [name, this.store.get(name)])) };
    const answer = this.known.get(keyOf(question));
    if (answer) this.latest.set(identity(query), answer);
    else this.request(question);
    return { answer: this.latest.get(identity(query)), stale: !answer };
  }

  /** Ask again for what Python was stopped from answering. */
  retry(): void {
    for (const [key, answer] of this.known) if (answer.stopped) this.known.delete(key);
    this.redraw();
  }

  /** What is on show stays, dimmed, until it has been asked for again. */
  forget(): void {
    this.known.clear();
  }

  private request(question: Question): void {
    const { ask } = this.store;
    const [id, key] = [identity(question.query), keyOf(question)];
    if (!ask || this.wanted.get(id)?.key === key) return;
    clearTimeout(this.wanted.get(id)?.timer);
    const send = async () => {
      const answer = await ask(question, (words) => {
        this.progress = words;
        this.redraw();
      });
      this.progress = "";
      if (this.known.size >= MOST_KEPT) this.forget();
      this.known.set(key, answer);
      if (this.wanted.get(id)?.key === key) this.wanted.delete(id);
      this.redraw();
    };
    this.wanted.set(id, { key, timer: setTimeout(send, this.latest.has(id) ? REST_MS : 0) });
  }
}
