"""Two models' predictions on the same rows, pooled into eight joint counts, and the tests that those allow."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from evalwidgets.core import bootstrap
from evalwidgets.core.bootstrap import Precision
from evalwidgets.core.columns import Codes, Flags, Floats
from evalwidgets.core.costs import Costs
from evalwidgets.core.errors import InputError
from evalwidgets.core.estimate import Estimate, SignificanceTest
from evalwidgets.core.formula import CELLS, gradient
from evalwidgets.core.inputs import LabelRows
from evalwidgets.core.metrics import Metric
from evalwidgets.core.row_costs import RowCosts
from evalwidgets.core.significance import MCNEMAR, log_scale_test, mcnemar, more_cautious, normal_test, untestable

# A joint cell's number is 4 × (the row is negative) + 2 × (A is right) + (B is right).
_NEGATIVE, _A_RIGHT, _B_RIGHT = (np.arange(8) & bit > 0 for bit in (4, 2, 1))
# For each model, which of CELLS each joint cell falls into.
_INTO_A, _INTO_B = (
    np.array([~_NEGATIVE & right, _NEGATIVE & ~right, ~_NEGATIVE & ~right, _NEGATIVE & right], np.float64)
    for right in (_A_RIGHT, _B_RIGHT)
)
# Made-up rows, one for each way of disagreeing, which keep the variance honest where cells are small or empty.
_MADE_UP = (_A_RIGHT != _B_RIGHT).astype(np.float64)
_ADJUSTED = "adjusted Wald"
_MANY_CLASSES = "With more than two classes, models compare on accuracy or error_rate, and not on"
_ROUGH = "The interval is rough: this ratio rests on a cell with fewer than 5 rows."
_FIXED_WHOLES = (CELLS, ("tp", "fn"), ("fp", "tn"))


class Agreement(NamedTuple):
    """How many rows both models get right, only one of them, and neither."""

    both: float
    only_a: float
    only_b: float
    neither: float


@dataclass(frozen=True, eq=False)
class Joint:
    """Each row's joint cell."""

    rows: LabelRows
    cells: Codes

    @classmethod
    def of(cls, rows: LabelRows, a_right: Flags, b_right: Flags) -> Self:
        """With more than two classes no row counts as negative, which leaves accuracy as it is."""
        cells = 2 * a_right.view(np.int8) + b_right.view(np.int8)
        return cls(rows, cells + 4 * (~rows.positive).view(np.int8) if len(rows.labels) == 2 else cells)

    @cached_property
    def counts(self) -> Floats:
        """The weight in each joint cell."""
        return self.rows.tally(self.cells, 8)

    @cached_property
    def _resamples(self) -> dict[Precision, Floats]:
        return {}

    def agreement(self) -> Agreement:
        """Who is right how often."""
        counts = (self.counts[:4] + self.counts[4:])[::-1]
        return Agreement(*(counts if self.rows.fractional else counts.astype(np.int64)).tolist())

    def rows_in(self, segment: str) -> Flags:
        """Which rows lie in one field of `Agreement`."""
        chosen: Flags = self.cells & 3 == 3 - Agreement._fields.index(segment)
        return chosen

    def mcnemar(self, level: float) -> SignificanceTest:
        """The test of accuracy, which needs independent rows."""
        _, only_a, only_b, _ = agreement = self.agreement()
        if not self.rows.no_intervals:
            return mcnemar(only_a, only_b, sum(agreement), level)
        why = bootstrap.why_not_resampled(self.rows) or (
            "McNemar's test is unavailable: it needs independent rows. Use difference('accuracy'), which resamples "
            "whole groups."
        )
        return untestable((only_a - only_b) / sum(agreement), MCNEMAR, why, level)

    def difference(self, metric: Metric, precision: Precision) -> SignificanceTest:
        """A metric of A less that of B."""
        if len(self.rows.labels) > 2 and metric.key not in ("accuracy", "error_rate"):
            raise InputError(f"{_MANY_CLASSES} {metric.key}.")

        def gap(counts: Floats) -> Floats:
            return metric._compute(*_INTO_A @ counts) - metric._compute(*_INTO_B @ counts)

        value = float(gap(self.counts))
        if math.isnan(value):
            sides = (_INTO_A @ self.counts, _INTO_B @ self.counts)
            cells = next(cells for cells in sides if np.isnan(metric._compute(*cells)))
            reason = metric._why_undefined(dict(zip(CELLS, cells.tolist(), strict=True)), self.rows.labels)
            return untestable(value, "unavailable", f"It is undefined for one model or both. {reason}", precision.level)
        if why := bootstrap.why_not_resampled(self.rows):
            return untestable(value, "unavailable", why, precision.level)
        test = self._independent(metric, value, precision.level)
        if self.rows.groups is None:
            return test
        if not isinstance(precision.random_state, int) or precision not in self._resamples:
            self._resamples[precision] = precision.draw(bootstrap.group_sums(self.rows.by_group(self.cells, 8))).T
        return self._by_group(test, gap(self._resamples[precision]), metric.bounds[1] - metric.bounds[0])

    def _independent(self, metric: Metric, value: float, level: float) -> SignificanceTest:
        if metric._follows_prevalence:
            note = "It depends on the truth alone, so the models cannot differ."
            return SignificanceTest(Estimate(0.0, 0.0, 0.0, "exact", level), 0.0, 1.0, "exact", note)
        if metric._proportion and metric._proportion.whole in _FIXED_WHOLES:
            part, whole = (np.isin(CELLS, cells) for cells in metric._proportion)
            lead = part @ (_INTO_A - _INTO_B)
            only_a, only_b = (float(self.counts[lead == sign].sum()) for sign in (1, -1))
            return mcnemar(only_a, only_b, float(whole @ _INTO_A @ self.counts), level)
        is_ratio = metric.bounds == (0, math.inf)
        # Whole made-up rows would drag a ratio with a small denominator far down, so ratios get half of each.
        smoothed = self.counts + _MADE_UP / (2 if is_ratio else 1)
        # At the real total, a metric that counts rows keeps its size.
        smoothed *= (shrink := self.counts.sum() / smoothed.sum())
        cells = np.column_stack([_INTO_A @ smoothed, _INTO_B @ smoothed])
        centres, by_cell = metric._compute(*cells), gradient(metric._tree, dict(zip(CELLS, cells, strict=True)))
        slopes = np.array([by_cell[:, 0] @ _INTO_A, by_cell[:, 1] @ _INTO_B])
        if not (np.isfinite(centres).all() and np.isfinite(slopes).all()):
            return untestable(value, _ADJUSTED, "There is no interval: the formula has no slope here.", level)
        # The delta method: each joint cell's share of each model's standard error.
        errors = (slopes - np.average(slopes, axis=1, weights=smoothed, keepdims=True)) * np.sqrt(shrink * smoothed)
        if is_ratio and centres.min() > 0:
            test = log_scale_test(value, centres, errors, f"{_ADJUSTED}, log scale", level)
            smallest = min((into @ self.counts)[np.isin(CELLS, metric._cells)].min() for into in (_INTO_A, _INTO_B))
            return replace(test, note=_ROUGH) if smallest < 5 and not test.note else test
        variance, centre = float(np.square(errors[0] - errors[1]).sum()), float(centres[0] - centres[1])
        return normal_test(value, variance, _ADJUSTED, level, centre=centre, span=metric.bounds[1] - metric.bounds[0])

    def _by_group(self, independent: SignificanceTest, gaps: Floats, span: float) -> SignificanceTest:
        """A t test on the spread of the resamples, never bolder than if the rows were independent."""
        value, level = independent.difference.value, independent.difference.confidence_level
        if not bootstrap.is_stable(gaps):
            return untestable(value, bootstrap.BY_GROUP, bootstrap.UNSTABLE, level)
        degrees = bootstrap.degrees_of_freedom(self.rows)
        variance = bootstrap.variance_of(gaps, degrees)
        return more_cautious(
            normal_test(value, variance, bootstrap.BY_GROUP, level, degrees=degrees, span=span), independent
        )

    def cost_difference(self, costs: Costs, precision: Precision) -> SignificanceTest:
        """A's mean cost a row less B's."""
        rows = self.rows
        if len(rows.labels) > 2:
            raise InputError(f"{_MANY_CLASSES} costs.")
        weights, stakes = (
            np.ones(len(self.cells)) if rows.weights is None else rows.weights,
            RowCosts.read(costs, rows).stakes(rows),
        )
        extra_flags = (_INTO_A - _INTO_B)[:2].sum(axis=0)[self.cells]
        gaps, total = extra_flags * stakes, weights.sum()
        value = float((weights * gaps).sum() / total)
        if why := bootstrap.why_not_resampled(rows):
            return untestable(value, "unavailable", why, precision.level)
        # The made-up rows cancel in the mean, and each has its class's typical stake.
        typical = np.bincount(rows.truth, weights * stakes**2, 2) / np.maximum(rows.tally(rows.truth, 2), 1)
        centre = value * total / (total + 4)
        variance = ((weights * gaps**2).sum() + 2 * typical.sum() - (total + 4) * centre**2) / (total + 4) ** 2
        test = normal_test(value, float(variance), _ADJUSTED, precision.level, centre=float(centre))
        if rows.groups is None:
            return test
        by_group = np.column_stack([np.bincount(rows.groups, each) for each in (weights * gaps, weights)])
        sums = precision.draw(bootstrap.group_sums(by_group.astype(np.float64)))
        return self._by_group(test, sums[:, 0] / sums[:, 1], math.inf)
