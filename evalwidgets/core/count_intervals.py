"""Confidence intervals from four counts. frontend/src/metrics/intervals.ts takes the same steps."""

import math
from collections.abc import Callable
from numbers import Real
from statistics import NormalDist

import numpy as np

from evalwidgets.core.columns import Floats
from evalwidgets.core.errors import InputError
from evalwidgets.core.estimate import Estimate
from evalwidgets.core.formula import CELLS, evaluate, gradient
from evalwidgets.core.four_counts import CLASS_CELLS, Counts, FourCounts, reweighted
from evalwidgets.core.metrics import Metric

Interval = tuple[float, float, str]

METHODS = ("auto", "wilson", "exact", "delta")
_NO_SLOPE = "The formula has no slope at these counts, so the delta method gives no interval."
_SET_PREVALENCE = "The prevalence is set, not estimated, so this has no interval."
_PREDICTED_CELLS = (("tp", "fp"), ("fn", "tn"))


def normal_quantile(confidence_level: float) -> float:
    """The z of a two-sided interval."""
    if not isinstance(confidence_level, Real) or not 1e-9 < confidence_level < 1 - 1e-15:
        raise InputError(f"confidence_level must lie between 0 and 1, such as 0.95, not {confidence_level!r}.")
    return NormalDist().inv_cdf(0.5 + confidence_level / 2)


def proportion_interval(part: float, whole: float, confidence_level: float, method: str = "auto") -> Interval:
    """Wilson's score interval, or Clopper and Pearson's for `method="exact"`."""
    if method == "exact":
        from scipy.special import betaincinv

        tail = (1 - confidence_level) / 2
        low = float(betaincinv(part, whole - part + 1, tail))
        high = float(betaincinv(part + 1, whole - part, 1 - tail))
        name = "Clopper–Pearson"
    else:
        z = normal_quantile(confidence_level)
        centre, reach = part + z * z / 2, z * math.sqrt(part * (whole - part) / whole + z * z / 4)
        low, high, name = (centre - reach) / (whole + z * z), (centre + reach) / (whole + z * z), "Wilson"
    return 0.0 if part == 0 else low, 1.0 if part == whole else high, name


def range_over(share: Interval, formula: Callable[[Floats], Floats]) -> Interval:
    """The values that a function of one proportion takes over that proportion's interval."""
    low, high, name = share
    # Formulas that treat both classes alike turn at one half.
    values = formula(np.array([low + (high - low) * step / 16 for step in range(17)] + [min(max(0.5, low), high)]))
    return float(np.fmin.reduce(values)), float(np.fmax.reduce(values)), f"{name}, transformed"


def on_fitting_scale(centre: float, reach: float, bounds: tuple[float, float]) -> Interval:
    """Centre ± reach, taken on the scale that stretches the bounds to infinity, so that the interval keeps inside."""
    floor, ceiling = bounds
    below, above = centre - floor, ceiling - centre
    if not (below > 0 and above > 0) or min(below, above) == math.inf:
        return centre - reach, centre + reach, "delta method"
    stretch = math.exp(min(reach / below + reach / above, 300))
    if above == math.inf:
        return floor + below / stretch, floor + below * stretch, "delta method, log scale"
    if below == math.inf:
        return ceiling - above * stretch, ceiling - above / stretch, "delta method, log scale"
    low, high = (floor + (ceiling - floor) * (below / (below + above * k)) for k in (stretch, 1 / stretch))
    return low, high, "delta method, logit scale"


def adjusted(plain: Interval, padded: Interval) -> Interval:
    """The rule for empty cells: cover both the plain interval and the one with rows added.

    An empty cell passes for one that is known to be empty, so the plain interval is too short. The added rows pull the
    other towards chance, so it misses the best classifiers.
    """
    # At a bound the plain interval has no fitting scale, and is left out.
    ends = [end for end in (*padded[:2], *(plain[:2] if plain[2] == padded[2] else ())) if math.isfinite(end)]
    return min(ends, default=math.nan), max(ends, default=math.nan), f"{padded[2]}, adjusted for an empty cell"


def holding(value: float, interval: Interval, confidence_level: float) -> Estimate:
    """The estimate, its interval widened where a rule for empty cells has moved it off the value."""
    low, high, method = interval
    if not (math.isfinite(low) and math.isfinite(high)):
        return Estimate._without_interval(value, _NO_SLOPE, confidence_level)
    return Estimate(value, min(low, value), max(high, value), method, confidence_level)


def _plain_delta(metric: Metric, counts: Counts, prevalence: float | None, z: float) -> Interval:
    """One multinomial draw, or a binomial draw for each class where the prevalence is set."""
    shown = reweighted(counts, prevalence)
    slopes = dict(zip(CELLS, gradient(metric._tree, shown).tolist(), strict=True))
    variance = 0.0
    for cells in (CELLS,) if prevalence is None else CLASS_CELLS:
        size = sum(counts[cell] for cell in cells)
        weight = sum(shown[cell] for cell in cells) / size
        mean = sum(counts[cell] * slopes[cell] for cell in cells) / size
        for cell in cells:
            gap = weight * (slopes[cell] - mean)
            variance += counts[cell] * gap * gap
    return on_fitting_scale(float(evaluate(metric._tree, shown)), z * math.sqrt(variance), metric.bounds)


def _delta(metric: Metric, matrix: FourCounts, z: float) -> Interval:
    counts, prevalence = matrix.counts, matrix.prevalence
    interval = _plain_delta(metric, counts, prevalence, z)
    if not all(counts[cell] for cell in (metric._cells if prevalence is None else CELLS)):
        padded = {cell: count + 0.5 for cell, count in counts.items()}
        interval = adjusted(interval, _plain_delta(metric, padded, prevalence, z))
    low, high, name = interval
    if prevalence is not None and metric._proportion and metric._proportion.whole in _PREDICTED_CELLS:
        name = name.replace("delta method, logit scale", "Mercaldo’s logit")
    return low, high, name


def estimate(metric: Metric, matrix: FourCounts, confidence_level: float = 0.95, method: str = "auto") -> Estimate:
    """A metric's value with its interval, or with the reason why it has none."""
    z = normal_quantile(confidence_level)
    counts, share = matrix.counts, metric._proportion
    if share and matrix.prevalence is not None and share.whole not in CLASS_CELLS:
        share = None  # Reweighting mixes the classes, so only a rate within one is still a count out of a count.
    if method in ("wilson", "exact") and not share:
        state = " once it is reweighted to another prevalence" if metric._proportion else ""
        raise InputError(f"method={method!r} is for proportions, and {metric.key} is not one{state}. Leave method out.")

    value = matrix.value(metric)
    why_not = matrix.no_intervals
    if math.isnan(value) or not any(counts.values()):
        why_not = metric._why_undefined(counts, matrix.labels)
    elif metric._follows_prevalence and matrix.prevalence is not None:
        why_not = _SET_PREVALENCE
    if why_not:
        return Estimate._without_interval(value, why_not, confidence_level)

    def total(cells: tuple[str, ...]) -> float:
        return sum(counts[cell] for cell in cells)

    if share and method != "delta":
        interval = proportion_interval(total(share.part), total(share.whole), confidence_level, method)
    elif metric._follows_prevalence and method != "delta":
        positives = proportion_interval(total(CLASS_CELLS[0]), total(CELLS), confidence_level)
        interval = range_over(positives, lambda p: metric._compute(p, 1 - p, p, 1 - p))
    else:
        interval = _delta(metric, matrix, z)
    return holding(value, interval, confidence_level)
