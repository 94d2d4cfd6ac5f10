"""Intervals for parts of the ROC curve, and for average precision."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from evalwidgets.core import bootstrap
from evalwidgets.core.bootstrap import Precision
from evalwidgets.core.columns import Floats
from evalwidgets.core.delong import why_no_interval
from evalwidgets.core.distributions import critical_value, logit_bounds, variance_factor, wilson
from evalwidgets.core.estimate import Estimate
from evalwidgets.core.formatting import format_metric
from evalwidgets.core.ranking import Ranking
from evalwidgets.core.steps import Steps, weighted_sum


def _height_bounds(steps: Steps, fpr: Floats, level: float) -> tuple[Floats, Floats]:
    """Two errors in quadrature: Wilson's for the positives, and the curve's rise over the threshold's own range."""
    tpr, reach, negatives = steps.tpr_at(fpr), critical_value(level), steps.negatives
    wilson_low, wilson_high = wilson(tpr, steps.positives, level)
    # How many negatives pass the true threshold is binomial; these are its quantiles, corrected for skew.
    spread = reach * np.sqrt(fpr * (1 - fpr) / negatives)
    centre = fpr + (spread > 0) * (reach**2 - 1) * (1 - 2 * fpr) / (6 * negatives)
    fewest, most = np.clip(centre - spread, 0, fpr), np.clip(centre + spread, fpr, 1)
    fall = np.where(fpr < 1, tpr - steps.tpr_at(fewest, "foot"), 0)
    rise = steps.tpr_at(most) - tpr
    low, high = tpr - np.hypot(tpr - wilson_low, fall), tpr + np.hypot(wilson_high - tpr, rise)
    return np.where(fpr < 1, low.clip(0, 1), 1.0), high.clip(0, 1)


def band(ranking: Ranking, fpr: Floats, precision: Precision) -> pd.DataFrame:
    """The curve's height with a pointwise interval at each false positive rate."""
    steps, rows, why = ranking.steps, ranking.rows, why_no_interval(ranking)
    low = high = np.full(len(fpr), np.nan)
    method = "unavailable"
    if not why:
        (low, high), method = _height_bounds(steps, fpr, precision.level), "Wilson with the threshold's error"
    if not why and rows.groups is not None:
        heights = bootstrap.over_curves(ranking, lambda resample: resample.tpr_at(fpr), precision)
        ends = bootstrap.percentiles(heights, precision.level, bootstrap.degrees_of_freedom(rows))
        low, high, method = np.fmin(low, ends[0]), np.fmax(high, ends[1]), bootstrap.BY_GROUP
    frame = pd.DataFrame({"fpr": fpr, "tpr": steps.tpr_at(fpr), "low": low, "high": high})
    frame.attrs.update(method=method, note=why)
    return frame


def sensitivity(ranking: Ranking, fpr: float, precision: Precision) -> Estimate:
    """One point of the band."""
    point = band(ranking, np.array([fpr]), precision)
    (_, value, low, high), note = point.iloc[0].tolist(), point.attrs["note"]
    if not note:
        fp, tp = ranking.steps.corners
        attainable = tp[fp <= (fpr + 1e-12) * fp[-1]][-1] / tp[-1]
        if value > attainable + 1e-9:
            note = f"This lies between tied scores. The best that one threshold gives is {format_metric(attainable)}."
    return Estimate(value, low, high, point.attrs["method"], precision.level, note)


def _score_bounds(mean: float, variance: float, steps: Steps, level: float) -> tuple[float, float]:
    """Wilson's interval for a mean over the positives of values from 0 to 1, which fades as rows mount up."""
    factor = variance_factor(mean, variance, mean * (1 - mean) / steps.positives, steps.positives)
    low, high = wilson(mean, steps.positives / factor, level)
    return float(low), float(high)


def standardized(mean_tpr: float, max_fpr: float) -> float:
    """McClish's rescaling of a partial area, from the curve's mean height over it."""
    return (1 + (mean_tpr - max_fpr / 2) / (1 - max_fpr / 2)) / 2


def _unseen_loss(steps: Steps, max_fpr: float, level: float) -> float:
    """How far the mean height would fall if negatives outranked every row, as many as a sample could have missed."""
    missed = 1 - (1 - level) ** (1 / steps.negatives)
    kept = steps.mean_tpr((max_fpr - missed) / (1 - missed)) * (1 - missed / max_fpr) if missed < max_fpr else 0.0
    return steps.mean_tpr(max_fpr) - kept


def partial_auc(ranking: Ranking, max_fpr: float, precision: Precision) -> Estimate:
    """A percentile interval, widened to Wilson's for the mean height so that a clean split stays uncertain."""
    height = ranking.steps.mean_tpr(max_fpr)
    if why := why_no_interval(ranking):
        return Estimate._without_interval(standardized(height, max_fpr), why, precision.level)
    heights = bootstrap.over_curves(ranking, lambda resample: resample.mean_tpr(max_fpr), precision)
    floor = _score_bounds(height, bootstrap.variance_of(heights, math.inf), ranking.steps, precision.level)
    mean = bootstrap.estimate(height, heights, ranking.rows, precision.level, floor)
    # No resample holds a negative above the highest one seen, so that error is added, in quadrature.
    fall = np.hypot(height - mean.low, _unseen_loss(ranking.steps, max_fpr, precision.level))
    ends = height, float(np.maximum(height - fall, 0)), mean.high
    value, low, high = (standardized(end, max_fpr) for end in ends)
    return replace(mean, value=value, low=low, high=high)


def _average_precision_variance(steps: Steps) -> float:
    """The delta method: the sum over rows of the squared change that one more such row would make."""
    flagged = steps.hits.cumsum() + steps.passed[1::2]

    def from_here_on(values: Floats) -> Floats:
        return values[::-1].cumsum()[::-1]

    gained = from_here_on(steps.hits * (1 - steps.precisions) / flagged)
    lost = from_here_on(steps.hits * steps.precisions / flagged)
    of_positives = weighted_sum(steps.hits, (steps.precisions - steps.average_precision + gained) ** 2)
    return (of_positives + weighted_sum(steps.misses[:-1], lost.repeat(2) ** 2)) / steps.positives**2


def average_precision(ranking: Ranking, precision: Precision) -> Estimate:
    """The hull of a logit interval and of Wilson's on the number of positives."""
    steps, value = ranking.steps, ranking.steps.average_precision
    if why := why_no_interval(ranking):
        return Estimate._without_interval(value, why, precision.level)
    variance, reach = _average_precision_variance(steps), critical_value(precision.level)
    ends = [*logit_bounds(value, variance, reach), *_score_bounds(value, variance, steps, precision.level)]
    if ranking.rows.groups is None:
        return Estimate(value, min(ends), max(ends), "logit and Wilson", precision.level)
    areas = bootstrap.over_curves(ranking, lambda resample: resample.average_precision, precision)
    return bootstrap.estimate(value, areas, ranking.rows, precision.level, ends)
