"""Rows that were predicted out of fold: what their intervals leave out, and the test that allows for it."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from evalwidgets.core.columns import Floats
from evalwidgets.core.estimate import Estimate, SignificanceTest
from evalwidgets.core.significance import normal_test, untestable

if TYPE_CHECKING:
    from evalwidgets.core.inputs import LabelRows

CORRECTED = "Nadeau–Bengio corrected t"
IGNORES_TRAINING = "An interval that counts out-of-fold rows ignores variation in training, and can be too narrow."
POOLED_ONLY = "Leave-one-out gives pooled figures only: a fold of one row has no figures of its own."
_NOISE = 1e-12


@dataclass(frozen=True, eq=False)
class Folding:
    """Each fold's rows, over all repeats (none for leave-one-out), and their size against their training rows."""

    folds: tuple["LabelRows", ...]
    test_to_train: float
    notes: tuple[str, ...]


def cautioned(estimate: Estimate, caution: str) -> Estimate:
    """The estimate with a caution in its note, if it has an interval."""
    if not caution or math.isnan(estimate.low):
        return estimate
    return replace(estimate, note=f"{estimate.note} {caution}".strip())


def corrected_test(values: Floats, test_to_train: float, level: float, *, span: float = math.inf) -> SignificanceTest:
    """Whether the mean of one value a fold differs from 0. Folds whose value is NaN are left out.

    Folds share training rows, so the variance of their mean is s² × (1 / folds + test rows / training rows).
    """
    known = values[np.isfinite(values)]
    count = len(known)
    mean = float(known.mean()) if count else math.nan
    note = f"Only {count:,} of the {len(values):,} folds have a value." if count < len(values) else ""
    if count < 2:
        return untestable(mean, CORRECTED, f"{note} The spread between folds needs two or more.".strip(), level)
    if np.ptp(known) <= _NOISE * max(abs(mean), 1):
        why = "Every fold gives the same value, so their spread cannot say how uncertain it is."
        return untestable(mean, CORRECTED, f"{note} {why}".strip(), level)
    variance = float(known.var(ddof=1)) * (1 / count + test_to_train)
    test = normal_test(mean, variance, CORRECTED, level, degrees=count - 1, span=span)
    return replace(test, difference=replace(test.difference, note=note), note=note)
