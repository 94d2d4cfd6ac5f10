"""Choosing a threshold: exactly, among the scores that occur."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from evalwidgets.core.columns import Floats
from evalwidgets.core.costs import Costs
from evalwidgets.core.errors import InputError
from evalwidgets.core.formatting import format_metric
from evalwidgets.core.inputs import LabelRows
from evalwidgets.core.metrics import Metric, find_metric
from evalwidgets.core.options import check_params, number, share
from evalwidgets.core.ranking import Ranking
from evalwidgets.core.row_costs import RowCosts
from evalwidgets.core.sweep import Sweep

if TYPE_CHECKING:
    from evalwidgets.core.evaluation import Evaluation

Limits = Mapping[Any, float] | None

# Values this close, relative to their size, differ by rounding alone.
_ROUNDING = 1e-13


def class_scales(sweep: Sweep, prevalence: float | None) -> tuple[float, float]:
    """The factors on positive and on negative rows that give this prevalence, with the total unchanged."""
    if prevalence is None:
        return 1.0, 1.0
    prevalence, total = share("prevalence", prevalence), sweep.positives + sweep.negatives
    if not (sweep.positives and sweep.negatives):
        raise InputError("prevalence needs rows of both classes to reweight, and there is only one. Leave it out.")
    return prevalence * total / sweep.positives, (1 - prevalence) * total / sweep.negatives


def scaled_cells(sweep: Sweep, prevalence: float | None) -> tuple[Floats, Floats, Floats, Floats]:
    """TP, FP, FN and TN at every threshold, at the rows' own prevalence or another."""
    tp, fp, fn, tn = sweep.cells()
    if prevalence is None:
        return tp, fp, fn, tn
    positive, negative = class_scales(sweep, prevalence)
    return tp * positive, fp * negative, fn * positive, tn * negative


def _in_prose(metric: Metric) -> str:
    """A metric's label in the middle of a sentence. Names and abbreviations keep their capitals."""
    label = metric.short_label
    return label.lower() if label[1:].islower() and "’" not in label else label


class Limit(NamedTuple):
    """A bound that a metric must keep."""

    metric: Metric
    value: float
    sign: int  # 1 for at least, −1 for at most

    def holds(self, values: Any) -> Any:
        """Which values keep it. An undefined one does not."""
        return self.sign * (values - self.value) >= -_ROUNDING * abs(self.value)

    def __str__(self) -> str:
        return f"{self.metric.key} at {'least' if self.sign > 0 else 'most'} {self.value:g}"


def read_limits(argument: str, limits: Limits, sign: int) -> list[Limit]:
    """The limits in `at_least` (sign 1) or `at_most` (sign −1)."""
    if not isinstance(limits, Mapping | None):
        raise InputError(f"{argument} must map metrics to limits, as in {{'specificity': 0.9}}, but is {limits!r}.")
    read = [
        Limit(find_metric(name), number(f"{argument}[{name!r}]", value), sign) for name, value in (limits or {}).items()
    ]
    for limit in read:
        low, high = limit.metric.bounds
        if not low <= limit.value <= high:  # A percentage in at_most would otherwise limit nothing.
            cure = "Write 90% as 0.9." if limit.value > high == 1 else "Choose a limit in that range."
            raise InputError(
                f"The limit {limit} is out of range: {limit.metric.key} runs from {low:g} to {high:g}. {cure}"
            )
    return read


@dataclass(frozen=True, eq=False)
class Goal:
    """What makes one threshold better than another, and which are allowed."""

    objective: Metric | RowCosts
    limits: tuple[Limit, ...] = ()
    prevalence: float | None = None

    @classmethod
    def read(
        cls,
        objective: str | Metric | Costs,
        params: Mapping[str, float],
        at_least: Limits,
        at_most: Limits,
        prevalence: float | None,
        rows: LabelRows,
    ) -> Self:
        """A goal from the user's options."""
        limits = (*read_limits("at_least", at_least, 1), *read_limits("at_most", at_most, -1))
        if isinstance(objective, Costs):
            check_params(params, (), "a cost")
            return cls(RowCosts.read(objective, rows), limits, prevalence)
        metric = find_metric(objective)._with(params)
        if metric.greater_is_better is None:
            raise InputError(
                f"{metric.key} is neither better high nor better low, so it cannot be the objective. Use it in "
                "at_least or at_most, or make a Metric with greater_is_better."
            )
        return cls(metric, limits, prevalence)

    def __str__(self) -> str:
        aim = "lowest cost" if isinstance(self.objective, RowCosts) else f"best {_in_prose(self.objective)}"
        limits = f" with {' and '.join(map(str, self.limits))}" if self.limits else ""
        return aim + limits + ("" if self.prevalence is None else f" at a prevalence of {self.prevalence:g}")

    def best_index(self, sweep: Sweep, amounts: Mapping[str, Floats]) -> int | None:
        """The best allowed index, or None. `amounts` holds what each cell with a cost a row adds up to."""
        cells = scaled_cells(sweep, self.prevalence)
        if isinstance(self.objective, RowCosts):
            merit = -self.objective.totals(sweep.cells(), amounts, class_scales(sweep, self.prevalence))
        else:
            merit = self.objective._compute(*cells) * (1 if self.objective.greater_is_better else -1)
        allowed = ~np.isnan(merit)
        for limit in self.limits:
            allowed &= limit.holds(limit.metric._compute(*cells))
        if not allowed.any():
            return None
        best, worst = merit.max(where=allowed, initial=-np.inf), merit.min(where=allowed, initial=np.inf)
        # A cost is a sum, exact to its own size. A metric near 0 may be the difference of two near 1.
        size = abs(best) if isinstance(self.objective, RowCosts) else max(abs(best), min(best - worst, 1))
        return sweep.best_of(np.flatnonzero(allowed & (merit >= best - _ROUNDING * size)))

    def amounts(self, ranking: Ranking, weights: Floats | None) -> dict[str, Floats]:
        """What `best_index` needs of any costs a row."""
        return self.objective.amounts(ranking, weights) if isinstance(self.objective, RowCosts) else {}

    def best_threshold(self, ranking: Ranking) -> float:
        """The best allowed threshold on all rows."""
        index = self.best_index(ranking.sweep, self.amounts(ranking, ranking.rows.weights))
        if index is None:
            raise self._refusal(ranking.sweep)
        return float(ranking.sweep.thresholds[index])

    def _refusal(self, sweep: Sweep) -> InputError:
        """Why no threshold is allowed."""
        if not (sweep.positives and sweep.negatives):
            return InputError(f"No threshold gives the {self}: y_true has one class only. Add rows of the other.")
        cells, reach = scaled_cells(sweep, self.prevalence), []
        for metric, _, sign in self.limits:
            nearest = sign * np.fmax.reduce(sign * metric._compute(*cells))
            reach.append(f"{metric.key} can go as {'high' if sign > 0 else 'low'} as {format_metric(nearest)}")
        cure = f"On its own, {' and '.join(reach)}. Relax a limit, or" if reach else "Please"
        return InputError(f"No threshold gives the {self}. {cure} choose an objective that is defined there.")


class Start(NamedTuple):
    """Where a threshold starts, and whether it was chosen on these rows, which flatters its results."""

    threshold: float
    tuned: bool


def starting_threshold(evaluation: "Evaluation") -> Start:
    """0.5 where all scores lie from 0 to 1, and Youden's best otherwise; the middle score where one class is absent."""
    return evaluation._start
