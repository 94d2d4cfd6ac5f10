"""Metrics of a K×K matrix: averages over the classes, and those of the matrix as a whole."""

import math
from collections.abc import Hashable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from evalwidgets.core.columns import Floats
from evalwidgets.core.count_intervals import (
    Interval,
    adjusted,
    holding,
    normal_quantile,
    on_fitting_scale,
    proportion_interval,
    range_over,
)
from evalwidgets.core.errors import InputError
from evalwidgets.core.estimate import Estimate
from evalwidgets.core.formula import evaluate, gradient, parse
from evalwidgets.core.metrics import METRICS, Metric
from evalwidgets.core.templates import quoted

AVERAGES = ("macro", "micro", "weighted")

# With row totals r and column totals c: agreement is Σ rc, actual is Σ r², and predicted is Σ c².
_SUMS = ("correct", "agreement", "actual", "predicted")
WHOLE_FORMULAS = {
    "accuracy": parse("correct / n"),
    "error_rate": parse("(n - correct) / n"),
    "mcc": parse("(correct * n - agreement) / sqrt((n * n - actual) * (n * n - predicted))"),
    "kappa": parse("(correct * n - agreement) / (n * n - agreement)"),
    "majority_baseline": parse("largest / n"),
    "random_baseline": parse("actual / (n * n)"),
}
WHOLE_MATRIX = (*WHOLE_FORMULAS, "balanced_accuracy")
# These are all the same number, so they get the same interval.
_ACCURACIES = {("accuracy", None), ("precision", "micro"), ("recall", "micro"), ("f1", "micro"), ("recall", "weighted")}


class Slopes(NamedTuple):
    """A value, and its derivatives by each class's correct count, row total and column total, with n held still."""

    value: float
    correct: Floats
    rows: Floats
    columns: Floats


class Margins:
    """A K×K matrix with its sums. Every metric is a function of these, which keeps 1,000 classes quick."""

    def __init__(self, counts: Floats) -> None:
        self.counts = counts
        self.correct, self.rows, self.columns = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
        self.n = float(self.rows.sum())

    @cached_property
    def against_rest(self) -> dict[str, Floats]:
        """Each class's four counts."""
        fp, fn = self.columns - self.correct, self.rows - self.correct
        # Subtracting fractional counts can leave a crumb where the true negatives are exactly none.
        filled = self.counts > 0
        elsewhere = filled.sum() - filled.sum(axis=0) - filled.sum(axis=1) + filled.diagonal()
        return {"tp": self.correct, "fp": fp, "fn": fn, "tn": np.where(elsewhere, self.n - self.rows - fp, 0).clip(0)}

    def padded(self, extra: float) -> "Margins":
        """With `extra` more right rows and as many wrong ones in each class that lacks either."""
        size = len(self.rows)
        cells = self.against_rest
        lacking = (self.rows > 0) & ((cells["tp"] == 0) | (cells["fn"] == 0) | (cells["fp"] == 0))
        padding = np.where(np.eye(size, dtype=bool), extra, extra / (size - 1))
        return Margins(self.counts + padding * lacking[:, None]) if lacking.any() else self

    def _whole(self, key: str) -> Slopes:
        rows, columns = self.rows, self.columns
        sums = {"correct": self.correct.sum(), "agreement": rows @ columns, "actual": rows @ rows}
        sums |= {"predicted": columns @ columns, "largest": rows.max(), "n": self.n}
        correct, agreement, actual, predicted = gradient(WHOLE_FORMULAS[key], sums, _SUMS)
        by_rows, by_columns = agreement * columns + 2 * actual * rows, agreement * rows + 2 * predicted * columns
        return Slopes(float(evaluate(WHOLE_FORMULAS[key], sums)), np.full(len(rows), correct), by_rows, by_columns)

    def weights(self, average: str) -> Floats:
        """Each class's part in a macro or a weighted average."""
        return self.rows / self.n if average == "weighted" else np.full(len(self.rows), 1 / len(self.rows))

    def _averaged(self, metric: Metric, average: str) -> Slopes:
        weights = self.weights(average)
        values = np.where(weights > 0, evaluate(metric._tree, self.against_rest), 0)
        tp, fp, fn, tn = np.where(weights > 0, gradient(metric._tree, self.against_rest), 0) * weights
        by_weight = values / self.n if average == "weighted" else 0
        value = np.average(values, weights=self.rows if average == "weighted" else None) if self.n else math.nan
        return Slopes(float(value), tp - fp - fn + tn, fn - tn + by_weight, fp - tn)

    def pooled(self, metric: Metric, correct: Floats) -> Floats:
        """The micro average. The classes' summed counts depend on nothing but the number of correct rows."""
        wrong = self.n - correct
        return metric._compute(correct, wrong, wrong, (len(self.rows) - 2) * self.n + correct)

    def slopes(self, metric: Metric, average: str | None) -> Slopes:
        """A macro or weighted average, or with no average a metric of the whole matrix."""
        with np.errstate(all="ignore"):
            return self._averaged(metric, average) if average else self._whole(metric.key)

    def variance(self, slopes: Slopes) -> float:
        """The delta method's variance for one multinomial draw."""
        with np.errstate(all="ignore"):
            by_cell = np.add.outer(slopes.rows, slopes.columns) + np.diag(slopes.correct)
            by_cell -= np.vdot(self.counts, by_cell) / self.n
            return float(np.vdot(self.counts, by_cell * by_cell))


class ManyClasses:
    """Values and intervals over all the classes of a matrix."""

    def __init__(self, counts: Floats, labels: tuple[Hashable, ...], no_intervals: str) -> None:
        self.margins, self.labels, self.no_intervals = Margins(counts), labels, no_intervals

    def _checked(self, metric: Metric, average: str | None) -> tuple[Metric, str | None]:
        if average is not None and average not in AVERAGES:
            raise InputError(f"average must be 'macro', 'micro' or 'weighted', not {average!r}.")
        if metric.key in WHOLE_MATRIX and average:
            raise InputError(f"{metric.key} describes the whole matrix, so there is nothing to average. Leave it out.")
        if metric.key not in WHOLE_MATRIX and not average:
            raise InputError(
                f"With {len(self.labels):,} classes, {metric.key} has a value for each. Pass average='macro', 'micro' "
                "or 'weighted', or see the classes one by one with per_class() or one_vs_rest(label)."
            )
        return (METRICS["recall"], "macro") if metric.key == "balanced_accuracy" else (metric, average)

    def value(self, metric: Metric, average: str | None) -> float:
        """The metric over all classes."""
        metric, average = self._checked(metric, average)
        if average == "micro":
            return float(self.margins.pooled(metric, self.margins.correct.sum()))
        return self.margins.slopes(metric, average).value

    def _why_undefined(self, metric: Metric, average: str | None) -> str:
        margins = self.margins
        if not margins.n:
            return "The matrix is empty."
        if average is None:
            side, totals = (
                ("actually", margins.rows) if margins.rows.max() == margins.n else ("predicted", margins.columns)
            )
            return f"Every row is {side} {quoted(self.labels[totals.argmax()])}, so the formula divides by zero."
        cells = margins.against_rest
        if average == "micro":
            pooled = {cell: float(counts.sum()) for cell, counts in cells.items()}
            return metric._why_undefined(pooled, ("not the class", "the class"))
        faulty = np.flatnonzero(np.isnan(evaluate(metric._tree, cells)) & (margins.weights(average) > 0))
        label, others = self.labels[faulty[0]], f" and {len(faulty) - 1:,} more" if len(faulty) > 1 else ""
        why = metric._why_undefined({cell: counts[faulty[0]] for cell, counts in cells.items()}, against_rest(label))
        return f"Undefined for {quoted(label)}{others}. {why}"

    def _delta(self, metric: Metric, average: str | None, z: float) -> Interval:
        def around(centre: Margins, spread: Margins) -> Interval:
            reach = z * math.sqrt(spread.variance(spread.slopes(metric, average)))
            return on_fitting_scale(centre.slopes(metric, average).value, reach, metric.bounds)

        plain, padded = around(self.margins, self.margins), self.margins.padded(1 / len(self.labels))
        if padded is self.margins:
            return plain
        # A macro average leans on its smallest classes, so their spread gets half a row each. Over many classes, that
        # much would drag the centre away.
        return adjusted(plain, around(padded, self.margins.padded(0.5) if average == "macro" else padded))

    def estimate(self, metric: Metric, average: str | None, confidence_level: float, method: str) -> Estimate:
        """The value with its interval, or with the reason why it has none."""
        z, value = normal_quantile(confidence_level), self.value(metric, average)
        metric, average = self._checked(metric, average)
        margins = self.margins
        correct = float(margins.correct.sum())
        is_accuracy = (metric.key, average) in _ACCURACIES
        is_share = is_accuracy or metric.key == "error_rate"
        if method != "auto" and (is_share or average == "micro") == (method == "delta"):
            raise InputError(f"method={method!r} does not apply to {metric.key} over all classes. Leave method out.")
        why_not = self._why_undefined(metric, average) if math.isnan(value) else self.no_intervals
        if not why_not and metric._follows_prevalence:
            why_not = "This describes the classes’ shares, and has an interval only for a single positive class."
        if why_not:
            return Estimate._without_interval(value, why_not, confidence_level)
        if is_share:
            part = correct if is_accuracy else margins.n - correct
            interval = proportion_interval(part, margins.n, confidence_level, method)
        elif average == "micro":
            accuracy = proportion_interval(correct, margins.n, confidence_level, method)
            interval = range_over(accuracy, lambda share: margins.pooled(metric, share * margins.n))
        else:
            interval = self._delta(metric, average, z)
        return holding(value, interval, confidence_level)


def against_rest(label: Hashable) -> tuple[Hashable, Hashable]:
    """The (negative, positive) labels of one class set against the rest."""
    return f"not {label}", label
