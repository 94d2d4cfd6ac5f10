/** Which function draws which block. */

import { drawChart } from "../chart/chart";
import type { Context } from "../context";
import type { Block, BlockType } from "../description";
import type { Child } from "../dom";
import { bestBy } from "./best_by";
import { classMap } from "./class_focus";
import { classMatrix, costMatrix } from "./class_matrix";
import { againstRest, classTable } from "./class_tables";
import { costBoxes, icons, prevalenceControl } from "./conditions";
import { button, choiceMenu, match, metricPicker, pairPicker, reset, retune, thresholdBox } from "./controls";
import { grid } from "./grid";
import { card, needsRows, note, query, row, stack, tabs, toolbar } from "./layout";
import { matrix } from "./matrix";
import { metrics } from "./metrics";
import { figures, shares, table } from "./table";
import { check, slider } from "./teaching";

const DRAWERS: { [Type in BlockType]: (block: Block<Type>, context: Context) => Child } = {
  Card: card,
  Stack: stack,
  Row: row,
  Plot: ({ chart }, context) => drawChart(chart, context),
  Note: note,
  Table: table,
  Shares: shares,
  Matrix: matrix,
  ResizableCard: (block, context) =>
    draw(context.scene.model(block.model).resized ? block.other : { ...block, type: "Card" }, context),
  ClassMatrix: classMatrix,
  ClassMap: classMap,
  ClassTable: (block, context) => draw(classTable(block, context.scene), context),
  CostMatrix: costMatrix,
  AgainstRest: againstRest,
  Metrics: metrics,
  Figures: figures,
  When: (block, context) => context.scene.holds(block) && draw(block.child, context),
  NeedsRows: needsRows,
  Query: query,
  Button: button,
  Retune: retune,
  ThresholdBox: thresholdBox,
  Match: match,
  Reset: reset,
  Toolbar: toolbar,
  Tabs: tabs,
  BestBy: bestBy,
  CostBoxes: costBoxes,
  PrevalenceControl: prevalenceControl,
  Icons: icons,
  PairPicker: pairPicker,
  MetricPicker: metricPicker,
  Chosen: ({ children }, context) => draw(children[context.scene.store.get("choice")] as Block, context),
  Slider: slider,
  Check: check,
  ChoiceMenu: choiceMenu,
  Grid: grid,
};

export function draw<Type extends BlockType>(block: Block<Type>, context: Context): Child {
  return DRAWERS[block.type](block, context);
}
