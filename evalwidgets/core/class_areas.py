"""The two macro AUCs of more than two classes, with DeLong's variance carried over to a mean of areas."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from evalwidgets.core import bootstrap
from evalwidgets.core.class_scores import ClassScores
from evalwidgets.core.columns import Floats, listing
from evalwidgets.core.distributions import critical_value, logit_bounds
from evalwidgets.core.estimate import Estimate, SignificanceTest
from evalwidgets.core.inputs import LabelRows
from evalwidgets.core.significance import normal_test, untestable
from evalwidgets.core.steps import weighted_sum

KINDS = ("ovr", "ovo")
_NO_SPREAD = "There is no interval: every row is ranked alike, so the rows cannot say how uncertain the area is."


def why_undefined(rows: LabelRows) -> str:
    """Why there is no mean of the classes' areas, or an empty string."""
    absent = [label for label, size in zip(rows.labels, rows.class_sizes, strict=True) if not size]
    return f"No row is actually {listing(absent, 3)}, so the macro AUCs are undefined." if absent else ""


def _why_no_variance(rows: LabelRows) -> str:
    if why := why_undefined(rows) or bootstrap.why_not_resampled(rows):
        return why
    rarest = rows.labels[rows.class_sizes.argmin()]
    return f"An interval needs two rows of each class, but {rarest!r} has one." if rows.class_sizes.min() < 2 else ""


def variance_of_sum(rows: LabelRows, influence: Floats) -> tuple[float, float]:
    """The variance of a statistic that each row moves by its `influence`, and its degrees of freedom."""
    weighted = influence if rows.weights is None else influence * rows.weights
    if rows.groups is not None:
        degrees = bootstrap.degrees_of_freedom(rows)
        by_group = float(np.square(np.bincount(rows.groups, weighted)).sum()) * (1 + 1 / degrees)
        return max(by_group, weighted_sum(weighted, influence)), degrees
    sizes = rows.class_sizes
    parts = np.bincount(rows.truth, weighted * influence, len(sizes)) * sizes / (sizes - 1)
    variance = float(parts.sum())
    # Rounding leaves crumbs where every row has the same influence.
    return (variance, float(1 / ((parts / variance) ** 2 / (sizes - 1)).sum())) if variance > 1e-28 else (0.0, math.inf)


@dataclass(frozen=True, eq=False)
class MacroArea:
    """Each class's area against the others, and how far each row moves their mean."""

    rows: LabelRows
    by_class: Floats
    influence: Floats

    @classmethod
    def of(cls, rows: LabelRows, scores: ClassScores, kind: str) -> Self:
        """Hand and Till's mean over pairs ("ovo") is the mean against the rest once every class weighs the same."""
        sizes, size = rows.class_sizes, len(rows.labels)
        unit = 1 / sizes[rows.truth] if kind == "ovo" else np.ones(len(rows.truth))
        weights = unit if rows.weights is None else unit * rows.weights
        areas, influence = np.full(size, np.nan), np.zeros(len(weights))
        for index in np.flatnonzero(sizes) if np.count_nonzero(sizes) > 1 else ():
            column, members = scores.values[:, index], np.flatnonzero(rows.truth == index)
            steps, own_steps = np.unique(column[members], return_inverse=True)
            # Even slots lie between the class's own distinct scores, and odd slots on them.
            below = steps.searchsorted(column)
            slots = 2 * below + (steps.take(below, mode="clip") == column)
            others = weights.copy()
            others[members] = 0
            hits = np.bincount(2 * own_steps + 1, weights[members], 2 * len(steps) + 1).astype(np.float64)
            misses = np.bincount(slots, others, len(hits))
            beats, beaten = (misses.cumsum() - misses / 2) / misses.sum(), 1 - (hits.cumsum() - hits / 2) / hits.sum()
            areas[index] = area = min(weighted_sum(hits, beats) / hits.sum(), 1.0)
            moves = ((beaten - area) / misses.sum())[slots]
            moves[members] = (beats[slots[members]] - area) / hits.sum()
            influence += moves
        influence *= unit / size
        if kind == "ovo":  # The classes' shares are fixed here, so only the spread within each one counts.
            totals = np.bincount(rows.truth, influence * weights / unit, size)
            influence -= totals[rows.truth] / sizes[rows.truth]
        return cls(rows, areas, influence)

    @property
    def value(self) -> float:
        """The mean over the classes."""
        return float(self.by_class.mean())

    @property
    def _method(self) -> str:
        return "DeLong" if self.rows.groups is None else "DeLong by group"

    def interval(self, level: float) -> Estimate:
        """A t interval on the logit scale."""
        if why := _why_no_variance(self.rows):
            return Estimate._without_interval(self.value, why, level)
        variance, degrees = variance_of_sum(self.rows, self.influence)
        if variance < 1e-28:
            return Estimate._without_interval(self.value, _NO_SPREAD, level)
        low, high = logit_bounds(self.value, variance, critical_value(level, degrees))
        return Estimate(self.value, low, high, f"logit {self._method}", level)

    def test(self, other: Self, level: float) -> SignificanceTest:
        """The paired test of this area less another model's."""
        difference = self.value - other.value
        if why := _why_no_variance(self.rows):
            return untestable(difference, self._method, why, level)
        variance, degrees = variance_of_sum(self.rows, self.influence - other.influence)
        return normal_test(difference, variance, self._method, level, degrees=degrees, span=1.0)
