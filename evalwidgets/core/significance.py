"""Tests of a paired difference. Each interval leaves out 0 exactly when its p-value is significant."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from evalwidgets.core.columns import Floats
from evalwidgets.core.distributions import SMALLEST_P, critical_value, last_accepted, quantile_beyond, two_sided_p
from evalwidgets.core.estimate import Estimate, SignificanceTest

MCNEMAR = "exact McNemar"


def untestable(difference: float, method: str, why: str, level: float) -> SignificanceTest:
    """A difference that has no interval and no p-value."""
    return SignificanceTest(Estimate._without_interval(difference, why, level), math.nan, math.nan, method, why)


def normal_test(
    difference: float,
    variance: float,
    method: str,
    level: float,
    *,
    centre: float | None = None,
    degrees: float = math.inf,
    span: float = math.inf,
) -> SignificanceTest:
    """A z or t test of a difference that lies within ±`span`. `centre` is a smoothed estimate to test in its place."""
    centre = difference if centre is None else centre
    if variance <= 0 and centre == 0:
        note = "The variance is 0, because the two models do equally well on every row."
        return SignificanceTest(Estimate(difference, 0.0, 0.0, method, level), 0.0, 1.0, method, note)
    if variance <= 0:
        why = "There is no test: the difference is equally large on every row, so its estimated variance is 0."
        return untestable(difference, method, why, level)
    error = math.sqrt(variance)
    margin = critical_value(level, degrees) * error
    if centre * difference <= 0:  # Smoothing must not invent a lead that the rows do not show.
        margin, centre = margin + abs(centre), 0.0
    low, high = max(min(centre - margin, difference), -span), min(max(centre + margin, difference), span)
    estimate = Estimate(difference, low, high, method, level)
    return SignificanceTest(estimate, centre / error, two_sided_p(centre / error, degrees), method)


def log_scale_test(difference: float, centres: Floats, errors: Floats, method: str, level: float) -> SignificanceTest:
    """A z test of two logarithms, with the range of the plain difference over their confidence ellipse.

    `errors` has a line for each of the two `centres`, and `errors @ errors.T` is their covariance.
    """
    relative = errors / centres[:, None]
    contrast = relative[0] - relative[1]
    test = normal_test(difference, float(contrast @ contrast), method, level, centre=math.log(centres[0] / centres[1]))
    if not contrast.any():
        return test
    axes, lengths, _ = np.linalg.svd(relative, full_matrices=False)
    shape = axes * lengths
    # Starting where the two logarithms differ most, the ellipse meets a = b exactly when the test accepts.
    angles = np.arctan2(*(shape[0] - shape[1])[::-1]) + np.linspace(0, 2 * np.pi, 361)
    a, b = centres[:, None] * np.exp(critical_value(level) * shape @ [np.cos(angles), np.sin(angles)])
    ends = [float(min(a - b)), float(max(a - b)), difference, difference if test.statistic else 0.0]
    return replace(test, difference=Estimate(difference, min(ends), max(ends), method, level))


def mcnemar(only_a: float, only_b: float, total: float, level: float) -> SignificanceTest:
    """The exact test of two paired proportions, from the rows that count for one model only."""
    from scipy.special import betainc

    fewer, lead = min(only_a, only_b), abs(only_a - only_b)
    p_value = 1.0 if lead <= 1 else max(2 * float(betainc(fewer + lead, fewer + 1, 0.5)), SMALLEST_P)
    # The continuity correction that makes Tango's score test of no difference give the exact p-value.
    exact_lead = quantile_beyond(p_value / 2) * math.sqrt(only_a + only_b)
    correction, reach = min(max(lead - exact_lead, 0.0), 1.0), critical_value(level)

    def accepts(gap: float) -> bool:
        linear = (2 * total - only_a + only_b) * gap - only_a - only_b
        likeliest_b = (math.sqrt(max(linear**2 + 8 * total * only_b * gap * (1 - gap), 0)) - linear) / (4 * total)
        variance = max(total * (2 * likeliest_b + gap * (1 - gap)), 0)
        return abs(only_a - only_b - total * gap) - correction <= reach * math.sqrt(variance)

    difference = (only_a - only_b) / total
    low, high = (last_accepted(accepts, difference, end) for end in (-1.0, 1.0))
    note = "" if only_a or only_b else "The two models never disagree on the rows that count."
    return SignificanceTest(Estimate(difference, low, high, "Tango", level), float(fewer), p_value, MCNEMAR, note)


def more_cautious(test: SignificanceTest, other: SignificanceTest) -> SignificanceTest:
    """The first test, with an interval and a p-value no smaller than the other's."""
    if math.isnan(test.p_value) or math.isnan(other.p_value):
        return test
    low, high = min(test.difference.low, other.difference.low), max(test.difference.high, other.difference.high)
    return replace(
        test, difference=replace(test.difference, low=low, high=high), p_value=max(test.p_value, other.p_value)
    )


def holm(p_values: list[float]) -> list[float]:
    """Holm's adjusted p-values. A test that could not be made stays NaN, but counts."""
    adjusted, running = list(p_values), 0.0
    tested = sorted((p, place) for place, p in enumerate(p_values) if not math.isnan(p))
    for rank, (p, place) in enumerate(tested):
        adjusted[place] = running = max(running, min(p * (len(p_values) - rank), 1.0))
    return adjusted


def every_pair(names: Sequence[str], test_of: Callable[[str, str], SignificanceTest]) -> pd.DataFrame:
    """A line for each pair's test, with its p-value adjusted for the number of pairs."""
    lines = []
    for a, b in combinations(names, 2):
        test = test_of(a, b)
        gap = test.difference
        lines.append((a, b, gap.value, gap.low, gap.high, test.p_value, test.method, test.note))
    frame = pd.DataFrame(lines, columns=["a", "b", "difference", "low", "high", "p_value", "method", "note"])
    frame.insert(6, "p_holm", holm(frame["p_value"].tolist()))
    return frame
