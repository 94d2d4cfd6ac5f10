import type { Answers } from "./answers";
import type { Block } from "./description";
import type { Child } from "./dom";
import type { Scene } from "./scene";

/** What a block is drawn with. */
export interface Context {
  scene: Scene;
  answers: Answers;
  /** The pixels that the block may fill. */
  width: number;
  /** The height that charts side by side share. */
  chartHeight?: number;
  draw(block: Block, context: Context): Child;
  redraw(): void;
  /** State that outlives a redraw but is nobody else's business, such as half-typed text. */
  local<State>(key: string, create: () => State): State;
  forgetLocals(): void;
}

export const color = (name: string) => `var(--ew-${name})`;
