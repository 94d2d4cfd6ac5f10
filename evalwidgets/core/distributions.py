"""The normal and t distributions, and the one root finder that intervals need."""

import math
import sys
from collections.abc import Callable
from statistics import NormalDist
from typing import Any

import numpy as np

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
    if not 0 < value < 1:
        return value, value
    factor = math.exp(min(reach * math.sqrt(variance) / (value * (1 - value)), 700))
    return value / (value + (1 - value) * factor), value / (value + (1 - value) / factor)


def wilson(proportion: Any, total: Any, level: float) -> tuple[Any, Any]:
    """Wilson's interval, for numbers or arrays."""
    pull = critical_value(level) ** 2 / total
    centre, margin = proportion + pull / 2, np.sqrt(pull * (proportion * (1 - proportion) + pull / 4))
    return np.clip((centre - margin) / (1 + pull), 0, proportion), np.clip(
        (centre + margin) / (1 + pull), proportion, 1
    )
