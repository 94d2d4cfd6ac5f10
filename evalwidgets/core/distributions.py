"""The normal and t distributions, and the one root finder that intervals need."""

import math
import sys
from collections.abc import Callable
from statistics import NormalDist
from typing import Any

import numpy as np

from evalwidgets.core.count_intervals import on_fitting_scale, proportion_interval

# A p-value too small for a float is still not 0.
SMALLEST_P = sys.float_info.min


def critical_value(level: float, degrees: float = math.inf) -> float:
    """How many standard errors a two-sided interval reaches each way."""
    return quantile_beyond((1 - level) / 2, degrees)


def quantile_beyond(tail: float, degrees: float = math.inf) -> float:
    """The point with this much probability above it."""
    if math.isinf(degrees):
        return -NormalDist().inv_cdf(tail)
    from scipy.special import stdtrit

    return -float(stdtrit(degrees, tail))


def two_sided_p(statistic: float, degrees: float = math.inf) -> float:
    """The chance of a statistic at least this far from 0."""
    if math.isinf(degrees):
        return max(math.erfc(abs(statistic) / math.sqrt(2)), SMALLEST_P)
    from scipy.special import stdtr

    return max(2 * float(stdtr(degrees, -abs(statistic))), SMALLEST_P)


def last_accepted(accepts: Callable[[float], bool], inside: float, outside: float) -> float:
    """By bisection, how far a test goes on accepting values between `inside` and `outside`."""
    for _ in range(52):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if accepts(middle) else (inside, middle)
    return inside


def logit_bounds(value: float, variance: float, reach: float) -> tuple[float, float]:
    """A Wald interval on the logit scale, for a value from 0 to 1."""
    return on_fitting_scale(value, reach * math.sqrt(variance), (0, 1))[:2] if 0 < value < 1 else (value, value)


def variance_factor(area: float, observed: float, assumed: float, size: float) -> float:
    """How far an area's assumed variance may shrink towards the observed one.

    On few rows, or near 0 or 1, the observed variance is often far too small. It earns half the say once 15 of `size`
    rows fall on the area's rarer side.
    """
    evidence = (min(area, 1 - area) * size / 15) ** 2
    return (1 + evidence * min(observed / assumed, 1)) / (1 + evidence) if evidence else 1.0


def wilson(proportion: Any, total: Any, level: float) -> tuple[Any, Any]:
    """Wilson's interval for arrays of proportions."""
    bounds = np.vectorize(lambda part, whole: proportion_interval(part, whole, level)[:2], "dd")
    low, high = bounds(proportion * total, total)
    return low, high
