/** Answers the questions of tests/test_parity.py: JSON in on standard input, JSON out. */

import { readFileSync } from "node:fs";
import { classTable } from "../src/blocks/class_tables";
import type { Block } from "../src/description";
import { baselineWarning, sentence } from "../src/metrics/explain";
import * as format from "../src/metrics/format";
import { estimate } from "../src/metrics/intervals";
import { baseline, type Matrix, type Metric } from "../src/metrics/matrix";
import { Scene } from "../src/scene";
import type { Settings, Store, Subject } from "../src/store";

const asked: {
  metrics: Metric[];
  cases: [Matrix, number[]][];
  numbers: string[];
  classes: [Subject, Settings, Block<"ClassTable">[]][];
} = JSON.parse(readFileSync(0, "utf8"));

const cases = asked.cases.map(([matrix, chosen]) => ({
  warning: baselineWarning(matrix),
  metrics: chosen.map((index) => {
    const metric = asked.metrics[index] as Metric;
    const { value, low, high, method, note } = estimate(metric, matrix);
    return {
      numbers: [value, low, high, baseline(metric, matrix)],
      words: [format.formatMetric(value), format.formatRange(low, high), method, note, sentence(metric, matrix)],
    };
  }),
}));

const numbers = asked.numbers
  .map(Number)
  .map((x) => [
    ...[0, 3].map((digits) => format.fixed(x, digits)),
    ...[1, 4, 17].map((digits) => format.significant(x, digits)),
    ...[2, 3].map((digits) => format.formatMetric(x, digits)),
    format.formatSigned(x),
    format.formatCount(x),
    format.formatPercent(x),
    format.formatP(x),
    format.formatRange(x, 1),
  ]);

const classes = asked.classes.map(([subject, settings, blocks]) => {
  const scene = new Scene(subject, asked.metrics, { get: (key) => settings[key] } as Store);
  return {
    warning: scene.words([{ type: "Phrase", name: "baseline_warning", model: 0, at: "current" }]),
    tables: blocks.map((block) => classTable(block, scene)),
  };
});

// Only the browser's tables can be clicked.
console.log(JSON.stringify({ cases, numbers, classes }, (key, value) => (key === "changes" ? undefined : value)));
