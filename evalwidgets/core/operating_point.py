"""One model at one threshold: intervals for its metrics, and the rows in each cell."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evalwidgets.core import bootstrap
from evalwidgets.core.bootstrap import Precision
from evalwidgets.core.cell_rows import CellRows
from evalwidgets.core.columns import Floats, Indices
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.count_intervals import on_fitting_scale
from evalwidgets.core.distributions import critical_value
from evalwidgets.core.estimate import Estimate
from evalwidgets.core.formula import CELLS
from evalwidgets.core.inputs import LabelRows
from evalwidgets.core.metrics import Metric
from evalwidgets.core.options import choice
from evalwidgets.core.ranking import Ranking
from evalwidgets.core.row_costs import FLAGGED_CELLS, POSITIVE_CELLS
from evalwidgets.core.sorting import stable_order


def binary_matrix(cells: Sequence[float] | Floats, rows: LabelRows) -> ConfusionMatrix:
    """TP, FP, FN and TN of these rows as a matrix."""
    return ConfusionMatrix._binary(
        *cells, labels=rows.labels, no_intervals=rows.no_intervals, n_dropped=rows.n_dropped, caution=rows.caution
    )


def label_matrix(rows: LabelRows, model: str) -> ConfusionMatrix:
    """The matrix of a model that gives predicted labels."""
    return ConfusionMatrix._counting(CellRows(rows, rows.predictions[model], model, rows.class_scores.get(model)))


@dataclass(frozen=True, eq=False)
class OperatingPoint:
    """A ranking, cut at a threshold."""

    ranking: Ranking
    threshold: float

    def intervals(self, metrics: Sequence[Metric], precision: Precision) -> list[Estimate]:
        """Each metric with its interval. One set of resamples serves them all."""
        rows, cells = self.ranking.rows, np.array(self.ranking.cells_at(self.threshold))
        why = bootstrap.why_not_resampled(rows)
        independent = ConfusionMatrix._binary(*cells, labels=rows.labels, no_intervals=why)
        estimates = [independent.interval(metric, confidence_level=precision.level) for metric in metrics]
        if why or rows.groups is None:
            return estimates
        places = 2 * ~self.ranking.scores.flagged(self.threshold) + ~rows.positive  # The order of CELLS.
        by_group, degrees = rows.by_group(places, 4), bootstrap.degrees_of_freedom(rows)
        resamples = precision.draw(bootstrap.group_sums(by_group)).T
        # Where every group agrees, resampling shows no doubt, yet each group is only one observation.
        class_sizes = np.tile(rows.groups_by_class[::-1], 2) / np.maximum(np.tile(cells[:2] + cells[2:], 2), 1)
        one_row_a_group = ConfusionMatrix._binary(*np.ceil(cells * class_sizes - 1e-9), labels=rows.labels)

        def widened(metric: Metric, counted: Estimate) -> Estimate:
            values, floor = metric._compute(*resamples), counted
            if np.fmax.reduce(values) == np.fmin.reduce(values):
                floor = one_row_a_group.interval(metric, confidence_level=precision.level)
            # Near a bound, few groups rarely show the long tail, and percentiles stop short of it.
            reach = critical_value(precision.level, degrees) * math.sqrt(bootstrap.variance_of(values, degrees))
            ends = np.clip(on_fitting_scale(counted.value, reach, metric.bounds)[:2], *metric.bounds)
            return bootstrap.estimate(counted.value, values, rows, precision.level, (floor.low, floor.high, *ends))

        return [
            counted if math.isnan(counted.value) else widened(metric, counted)
            for metric, counted in zip(metrics, estimates, strict=True)
        ]

    def rows_in(self, cell: str) -> Indices:
        """The rows in a cell, furthest from the threshold first."""
        cell, scores = choice("cell", cell.lower() if isinstance(cell, str) else cell, CELLS), self.ranking.scores
        flagged, positive = cell in FLAGGED_CELLS, cell in POSITIVE_CELLS
        chosen = np.flatnonzero((scores.flagged(self.threshold) == flagged) & (self.ranking.rows.positive == positive))
        return chosen[stable_order(scores.values[chosen] * (scores.sign if flagged else -scores.sign))]
