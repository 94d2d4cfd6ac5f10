"""How much a threshold owes to the very rows it was chosen on."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from evalwidgets.core import bootstrap
from evalwidgets.core.bootstrap import Precision
from evalwidgets.core.columns import Floats
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.errors import InputError
from evalwidgets.core.formatting import format_count, format_metric, format_percent, significant
from evalwidgets.core.inputs import LabelRows
from evalwidgets.core.operating_point import binary_matrix
from evalwidgets.core.options import whole
from evalwidgets.core.ranking import Ranking
from evalwidgets.core.row_costs import RowCosts
from evalwidgets.core.sweep import Sweep
from evalwidgets.core.tally import ONLY_COUNTS, Tally
from evalwidgets.core.thresholds import Goal, class_scales


@dataclass(frozen=True, eq=False, repr=False)
class TunedThreshold:
    """A threshold chosen on some rows, and what to expect of it on others.

    Attributes
    ----------
    threshold : float
        The best threshold on all rows.
    low, high : float
        The range that holds the best threshold of `confidence_level` of the resamples; NaN where there is none.
    matrix, out_of_fold : ConfusionMatrix
        The counts at `threshold`, which are optimistic, and with each fold at the threshold chosen without it. Both
        count real rows, whatever `prevalence` was.
    value, out_of_fold_value : float
        The objective (for costs, the total) on those two, at `prevalence` if one was given.
    notes : tuple of str

    Examples
    --------
    >>> import evalwidgets as ew
    >>> ew.evaluate([0, 0, 0, 1, 0, 1, 0, 1, 1, 1], range(10)).tune_threshold("accuracy")
    Threshold 7 gives the best accuracy. In 95% of resamples, the best lies from 3 to ...
    Accuracy: 0.800 on the rows it was chosen on, which is optimistic, and ... out of fold (5 folds).
    """

    threshold: float
    low: float
    high: float
    matrix: ConfusionMatrix
    out_of_fold: ConfusionMatrix
    value: float
    out_of_fold_value: float
    confidence_level: float
    notes: tuple[str, ...]
    _summary: str

    def __repr__(self) -> str:
        return "\n".join((self._summary, *self.notes))


def _folds(rows: LabelRows, weights: Floats, count: int, generator: np.random.Generator) -> Iterator[Floats]:
    """Each fold as a weight for every row. Rows, or whole groups, are shuffled and dealt out class by class."""
    if rows.groups is None and rows.fractional and isinstance(rows.source, Tally):
        raise InputError(f"With weights that are not whole, folds need each row. {ONLY_COUNTS}. Collect the frame.")
    if rows.groups is None and rows.weights is not None and not rows.fractional:
        # A row of weight 3 is three rows, which may fall into different folds.
        units, sizes, kinds = np.arange(len(weights)), weights.astype(np.int64), rows.truth
    else:
        units = np.arange(len(weights)) if rows.groups is None else rows.groups
        kinds = np.bincount(units, rows.positive)
        sizes = np.ones(len(kinds), np.int64)
    if sizes.sum() < count:
        raise InputError(
            f"cv={count} needs as many {'rows' if rows.groups is None else 'groups'}; there are {sizes.sum()}."
        )
    shuffled = generator.permutation(len(sizes))
    order = shuffled[kinds[shuffled].argsort(kind="stable")]
    ends = np.empty_like(sizes)
    ends[order] = sizes[order].cumsum()
    for fold in range(count):
        dealt = (ends + fold) // count - (ends - sizes + fold) // count
        yield dealt[units] * (weights / sizes[units])


def _reweighted(ranking: Ranking, weights: Floats) -> Sweep:
    sweep, indices = ranking.sweep, ranking.sweep_indices
    entering = np.bincount(2 * indices + ranking.rows.truth, weights, 2 * len(sweep))
    return replace(sweep, tp=entering[1::2].cumsum(), fp=entering[::2].cumsum())


def _choose(ranking: Ranking, goal: Goal, weights: Floats) -> int | None:
    """The index in the whole sweep of the best threshold among the scores that still have weight."""
    sweep = _reweighted(ranking, weights)
    if goal.prevalence is not None and not (sweep.positives and sweep.negatives):
        return None
    left = np.flatnonzero(np.diff(sweep.tp + sweep.fp, prepend=-1.0))
    amounts = {cell: sums[left] for cell, sums in goal.amounts(ranking, weights).items()}
    best = goal.best_index(
        replace(sweep, thresholds=sweep.thresholds[left], tp=sweep.tp[left], fp=sweep.fp[left]), amounts
    )
    return None if best is None else int(left[best])


def _judge(ranking: Ranking, goal: Goal, parts: list[tuple[Floats, int]]) -> tuple[ConfusionMatrix, float]:
    """The counts and the objective over parts of the rows, each at its own index of the sweep."""
    cells, amounts = np.zeros(4), dict[str, float]()
    for weights, index in parts:
        cells += _reweighted(ranking, weights).cells(index)
        for cell, sums in goal.amounts(ranking, weights).items():
            amounts[cell] = amounts.get(cell, 0.0) + sums[index]
    scales = class_scales(ranking.sweep, goal.prevalence)
    if isinstance(goal.objective, RowCosts):
        value = goal.objective.totals(list(cells), amounts, scales)
    else:
        value = goal.objective._compute(*(cells * np.tile(scales, 2)))
    return binary_matrix(cells, ranking.rows), float(value)


def _range(ranking: Ranking, goal: Goal, precision: Precision) -> tuple[float, float, str]:
    """The middle of the resamples' best thresholds, and a note."""
    if why := bootstrap.why_not_resampled(ranking.rows):
        return math.nan, math.nan, why
    sampler = bootstrap.row_weights(ranking.rows)
    indices = precision.draw(lambda generator: _choose(ranking, goal, sampler(generator)))  # None becomes NaN.
    failed = np.isnan(indices)
    note = f"No threshold qualifies in {format_percent(failed.mean())} of the resamples." if failed.any() else ""
    if failed.all():
        return math.nan, math.nan, note
    first, last = bootstrap.percentiles(indices, precision.level, bootstrap.degrees_of_freedom(ranking.rows))
    low, high = sorted(ranking.sweep.thresholds[[math.floor(first), math.ceil(last)]].tolist())
    return low, high, note


def tune(ranking: Ranking, goal: Goal, cv: int, precision: Precision) -> TunedThreshold:
    """Choose a threshold on all rows, on each fold's complement, and on each resample."""
    rows, threshold = ranking.rows, goal.best_threshold(ranking)
    weights = np.ones(len(rows.truth)) if rows.weights is None else rows.weights
    folds = list(_folds(rows, weights, whole("cv", cv, 2), np.random.default_rng(precision.random_state)))
    choices = [_choose(ranking, goal, weights - fold) for fold in folds]
    matrix, value = _judge(ranking, goal, [(weights, ranking.sweep.index_at(threshold))])
    out_of_fold, fair = _judge(ranking, goal, [(fold, index or 0) for fold, index in zip(folds, choices, strict=True)])
    low, high, note = _range(ranking, goal, precision)
    notes = [note] if note else []
    if failed := choices.count(None):
        notes.append(f"For {failed} of {cv} folds no threshold qualifies on the other rows, so they flag nobody.")

    nobody = " (flag nobody)" if threshold == ranking.sweep.thresholds[0] else ""
    summary = f"Threshold {significant(threshold, 6)}{nobody} gives the {goal}."
    if not math.isnan(low):
        span = f"from {significant(low, 4)} to {significant(high, 4)}"
        summary += f" In {100 * precision.level:g}% of resamples, the best lies {span}."
    aim = goal.objective
    label, shown = ("Total cost", format_count) if isinstance(aim, RowCosts) else (aim.short_label, format_metric)
    summary += (
        f"\n{label}: {shown(value)} on the rows it was chosen on, which is optimistic, and {shown(fair)} out of fold "
        f"({cv} folds)."
    )
    return TunedThreshold(
        threshold, low, high, matrix, out_of_fold, value, fair, precision.level, tuple(notes), summary
    )
