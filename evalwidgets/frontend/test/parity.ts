/** Answers the questions of tests/test_parity.py: JSON in on standard input, JSON out. */

import { readFileSync } from "node:fs";
import { baselineWarning, sentence } from "../src/metrics/explain";
import * as format from "../src/metrics/format";
import { estimate } from "../src/metrics/intervals";
import { baseline, type Matrix, type Metric } from "../src/metrics/matrix";

const asked: { metrics: Metric[]; cases: [Matrix, number[]][]; numbers: string[] } = JSON.parse(
  readFileSync(0, "utf8"),
);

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

console.log(JSON.stringify({ cases, numbers }));
