"""The AUC's uncertainty: DeLong's variance and paired test, and an interval that still covers on few rows."""

import math
from dataclasses import replace

import numpy as np

from evalwidgets.core import bootstrap
from evalwidgets.core.bootstrap import Precision
from evalwidgets.core.columns import Floats
from evalwidgets.core.distributions import critical_value, last_accepted, logit_bounds, variance_factor
from evalwidgets.core.estimate import Estimate, SignificanceTest
from evalwidgets.core.options import choice
from evalwidgets.core.ranking import Ranking
from evalwidgets.core.significance import normal_test, untestable
from evalwidgets.core.steps import Steps, weighted_sum

METHODS = ("auto", "delong", "bootstrap")
ONE_CLASS = "There is no ROC curve: it needs rows of both classes."
_ONE_ROW = "DeLong's variance needs two rows or more of each class."
_FEW_ROWS = 30
_TOO_BOLD = f"With fewer than {_FEW_ROWS} rows in a class, this test can overstate the evidence."
_GROUPED = "DeLong's method needs independent rows. Use method='auto', which resamples whole groups."


def why_no_interval(ranking: Ranking) -> str:
    """Why nothing on this ROC curve has an interval, or an empty string."""
    return bootstrap.why_not_resampled(ranking.rows) if ranking.steps.has_both_classes else ONE_CLASS


def _why_not(ranking: Ranking, method: str) -> str:
    choice("method", method, METHODS)
    grouped = _GROUPED if method == "delong" and ranking.rows.groups is not None else ""
    return grouped or why_no_interval(ranking)


def _variance_parts(steps: Steps) -> tuple[float, float]:
    """What the positives and what the negatives add to DeLong's variance; 0 for a class of one row."""
    m, n = steps.positives, steps.negatives
    of_positives = weighted_sum(steps.hits, (steps.beaten / (2 * n) - steps.auc) ** 2)
    of_negatives = weighted_sum(steps.misses, (steps.beaten_by / (2 * m) - steps.auc) ** 2)
    return (of_positives / (m * (m - 1)) if m > 1 else 0.0), (of_negatives / (n * (n - 1)) if n > 1 else 0.0)


def _score_bounds(steps: Steps, variance: float, sizes: tuple[float, ...], level: float) -> tuple[float, float]:
    """Newcombe's score interval, whose assumed variance gives way to the observed one as misranked rows mount up."""
    auc, (fewer, more) = steps.auc, sorted(sizes)

    def assumed(area: float) -> float:
        shape = (1 - area) / (2 - area) + area / (1 + area)
        # Newcombe has the mean size for `more`, which covers too rarely if the rare class is the more spread out.
        return area * (1 - area) * (1 + (more - 1) * shape) / (fewer * more)

    rarer = min(steps.positives, steps.negatives)
    reach = variance_factor(auc, variance, assumed(auc), rarer) * critical_value(level) ** 2

    def accepts(area: float) -> bool:
        return (area - auc) ** 2 <= reach * assumed(area)

    return last_accepted(accepts, auc, 0.0), last_accepted(accepts, auc, 1.0)


def _resampled_areas(ranking: Ranking, precision: Precision) -> Floats:
    return bootstrap.over_curves(ranking, lambda resample: resample.auc, precision)


def _covering_interval(ranking: Ranking, precision: Precision) -> Estimate:
    steps, rows = ranking.steps, ranking.rows
    sizes: tuple[float, ...] = (steps.positives, steps.negatives)
    parts, method = _variance_parts(steps), "logit DeLong and Newcombe"
    variance = sum(parts)
    welch = sum((part / variance) ** 2 / (size - 1) for part, size in zip(parts, sizes, strict=True) if part)
    degrees = 1 / welch if welch else math.inf
    if rows.groups is not None:
        areas, degrees = _resampled_areas(ranking, precision), bootstrap.degrees_of_freedom(rows)
        variance = max(variance, bootstrap.variance_of(areas, degrees))
        sizes, method = rows.groups_by_class, bootstrap.BY_GROUP
    ends = logit_bounds(steps.auc, variance, critical_value(precision.level, degrees))
    ends_by_score = _score_bounds(steps, variance, sizes, precision.level)
    return Estimate(steps.auc, min(*ends, *ends_by_score), max(*ends, *ends_by_score), method, precision.level)


def auc_interval(ranking: Ranking, method: str, precision: Precision) -> Estimate:
    """The AUC with its interval."""
    steps = ranking.steps
    if why := _why_not(ranking, method):
        return Estimate._without_interval(steps.auc, why, precision.level)
    if method == "auto":
        return _covering_interval(ranking, precision)
    if method == "bootstrap":
        return bootstrap.estimate(steps.auc, _resampled_areas(ranking, precision), ranking.rows, precision.level)
    if min(steps.positives, steps.negatives) < 2:
        return Estimate._without_interval(steps.auc, _ONE_ROW, precision.level)
    margin = critical_value(precision.level) * math.sqrt(sum(_variance_parts(steps)))
    note = "" if margin else "DeLong's variance is 0 here, which overstates certainty. Use method='auto'."
    return Estimate(
        steps.auc, max(steps.auc - margin, 0.0), min(steps.auc + margin, 1.0), "DeLong", precision.level, note
    )


def _variance_of_mean(values: Floats, weights: Floats | None) -> float:
    size = len(values) if weights is None else weights.sum()
    deviations = values - np.average(values, weights=weights)
    return float(
        weighted_sum(deviations, deviations if weights is None else deviations * weights) / (size * (size - 1))
    )


def _paired_variance(a: Ranking, b: Ranking) -> float:
    gaps, rows, variance = a.placements - b.placements, a.rows, 0.0
    for members, others in ((rows.positive, a.steps.negatives), (~rows.positive, a.steps.positives)):
        weights = None if rows.weights is None else rows.weights[members]
        variance += _variance_of_mean(gaps[members], weights) / (2 * others) ** 2
    return variance


def auc_test(a: Ranking, b: Ranking, method: str, precision: Precision) -> SignificanceTest:
    """The paired test of two AUCs."""
    difference, rows = a.steps.auc - b.steps.auc, a.rows
    resampled = method == "bootstrap" or (method == "auto" and rows.groups is not None)
    name = "DeLong" if not resampled else "paired bootstrap" if rows.groups is None else bootstrap.BY_GROUP
    if why := _why_not(a, method) or (_ONE_ROW if min(a.steps.positives, a.steps.negatives) < 2 else ""):
        return untestable(difference, name, why, precision.level)
    degrees = bootstrap.degrees_of_freedom(rows)
    if resampled:
        sampler = bootstrap.row_weights(rows)

        def gap(generator: np.random.Generator) -> float:
            weights = sampler(generator)
            return a.reweighted(weights).auc - b.reweighted(weights).auc

        variance = bootstrap.variance_of(precision.draw(gap), degrees)
    else:
        variance = _paired_variance(a, b)
    test = normal_test(difference, variance, name, precision.level, degrees=degrees, span=1.0)
    is_small = min(a.steps.positives, a.steps.negatives) < _FEW_ROWS
    return replace(test, note=_TOO_BOLD) if is_small and not test.note else test
