import assert from "node:assert/strict";
import { test } from "node:test";
import { readCount, readNumber } from "../src/blocks/number_box";

test("a number is read as people type one", () => {
  const entries = { " 0.35 ": 0.35, ".5": 0.5, "5.": 5, "0,125": 0.125, "−2": -2, "+1E-3": 0.001, "-inf": -Infinity };
  for (const [entry, value] of Object.entries(entries)) assert.equal(readNumber(entry), value);
  assert.equal(readNumber("∞"), Infinity);
});

test("what JavaScript alone would take for a number is refused", () => {
  for (const entry of ["", " ", "0x10", "1.2.3", "5 apples", "NaN", "-", "1e"]) {
    assert.match(String(readNumber(entry)), /not a number/);
  }
});

test("a comma that could mark thousands or decimals is not guessed at", () => {
  assert.match(String(readNumber("1,250")), /two ways/);
});

test("a count may be grouped in thousands", () => {
  const entries = { "0": 0, "007": 7, " 42 ": 42, "1,250": 1250, "1 250 000": 1_250_000 };
  for (const [entry, count] of Object.entries(entries)) assert.equal(readCount(entry), count);
});

test("a bad count gets its reason", () => {
  const reasons = { "": /Type a count/, "−3": /negative/, "2.5": /whole/, "1,25": /whole/, ten: /whole/ };
  for (const [entry, reason] of Object.entries(reasons)) assert.match(String(readCount(entry)), reason);
  assert.match(String(readCount("9007199254740993")), /too large/);
});
