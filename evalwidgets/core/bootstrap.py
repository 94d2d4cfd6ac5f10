"""Seeded resampling: of each class's rows, or of whole groups."""

import math
import time
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import numpy as np

from evalwidgets.core.columns import Floats
from evalwidgets.core.distributions import critical_value, two_sided_p
from evalwidgets.core.estimate import Estimate
from evalwidgets.core.inputs import FRACTIONAL, LabelRows
from evalwidgets.core.options import share, whole
from evalwidgets.core.ranking import Ranking
from evalwidgets.core.steps import Steps

Seed = int | np.random.Generator | None
Sampler = Callable[[np.random.Generator], Any]

RESAMPLES = 2000
FEWEST_GROUPS = 5
BY_GROUP = "bootstrap of whole groups"
UNSTABLE = "There is no interval: the value is undefined in more than a tenth of the resamples."

# Who hears of progress in place of the bar, which a widget's page could not show.
WATCHER: ContextVar[Callable[[str], object] | None] = ContextVar("watcher", default=None)


@dataclass(frozen=True)
class Precision:
    """The options of an interval or a test. The last two matter only where it resamples."""

    level: float = 0.95
    n_resamples: int = RESAMPLES
    random_state: Seed = 0

    def __post_init__(self) -> None:
        share("confidence_level", self.level)
        whole("n_resamples", self.n_resamples, 2)
        if not isinstance(self.random_state, np.random.Generator | None):
            whole("random_state", self.random_state, 0)

    def draw(self, sampler: Sampler) -> Floats:
        """The sampler's result for each resample. A run of over two seconds shows its progress."""
        from tqdm import trange

        generator = np.random.default_rng(self.random_state)
        watcher, drawn, told = WATCHER.get(), [], time.monotonic()
        with trange(self.n_resamples, desc="Resampling", delay=math.inf if watcher else 2, leave=False) as rounds:
            for done in rounds:
                drawn.append(sampler(generator))
                if watcher and time.monotonic() - told > 0.3:
                    watcher(f"Resample {done + 1:,} of {self.n_resamples:,}.")
                    told = time.monotonic()
        return np.array(drawn, np.float64)


def urn(counts: Floats) -> Sampler:
    """Draws as many items as `counts` holds, with replacement, and gives the new counts."""
    total, filled = int(counts.sum()), np.flatnonzero(counts)
    if total > 20 * len(filled):  # Then one binomial draw a slot is quicker than one draw an item.
        shares = counts[filled] / total
        return lambda generator: np.bincount(filled, generator.multinomial(total, shares), len(counts))
    slots = filled.repeat(counts[filled].astype(np.intp))
    return lambda generator: np.bincount(slots.take(generator.integers(total or 1, size=total)), minlength=len(counts))


def group_sums(by_group: Floats) -> Sampler:
    """Draws groups, and adds up their lines of this table. Groups with equal lines are drawn as one kind."""
    lines, counts = np.unique(by_group, axis=0, return_counts=True)
    kinds = urn(counts.astype(np.float64))
    return lambda generator: np.einsum("i,ij", kinds(generator).astype(np.float64), lines)


def row_weights(rows: LabelRows) -> Sampler:
    """Draws each row's weight in a resample. One draw serves all models, which keeps them paired."""
    weights = np.ones(len(rows.truth)) if rows.weights is None else rows.weights
    if rows.groups is not None:
        groups = urn(np.ones(rows.groups.max() + 1))
        return lambda generator: groups(generator)[rows.groups] * weights
    positives, negatives = urn(weights * rows.positive), urn(weights * ~rows.positive)
    return lambda generator: positives(generator) + negatives(generator)


def over_curves(ranking: Ranking, measure: Callable[[Steps], Any], precision: Precision) -> Floats:
    """A measure of each resample's ROC curve. No resample is sorted: the draws land in the slots of the one sort."""
    if ranking.rows.groups is not None:
        weights = row_weights(ranking.rows)
        return precision.draw(lambda generator: measure(ranking.reweighted(weights(generator))))
    hits, misses = urn(ranking.steps.hits), urn(ranking.steps.misses)
    return precision.draw(
        lambda generator: measure(Steps(1.0 * hits(generator), misses(generator).cumsum().astype(np.float64)))
    )


def degrees_of_freedom(rows: LabelRows) -> float:
    """One less than the number of groups behind the rarer class; infinite for independent rows."""
    return math.inf if rows.groups is None else min(count for count in rows.groups_by_class if count) - 1


def why_not_resampled(rows: LabelRows) -> str:
    """Why not even resampling gives an interval, or an empty string."""
    if rows.fractional:
        return FRACTIONAL
    if (groups := degrees_of_freedom(rows) + 1) < FEWEST_GROUPS:
        return (
            f"Intervals and tests are unavailable: they resample whole groups, and need each class in {FEWEST_GROUPS} "
            f"groups or more, but one is in {groups}."
        )
    return ""


def is_stable(values: Floats) -> bool:
    """Whether enough resamples have a value."""
    return bool(np.isnan(values).mean() <= 0.1)


def variance_of(values: Floats, degrees: float) -> float:
    """The variance over resamples, raised by what resampling few groups understates it."""
    defined = values[~np.isnan(values)]
    return float(defined.var(ddof=1)) * (1 + 1 / degrees) if len(defined) > 1 and np.ptp(defined) else 0.0


def percentiles(values: Floats, level: float, degrees: float) -> Floats:
    """The percentile interval, expanded for few groups to reach as far as a t interval would."""
    tail = two_sided_p(math.sqrt(1 + 1 / degrees) * critical_value(level, degrees)) / 2
    return np.nanquantile(values, [tail, 1 - tail], axis=0)


def estimate(value: float, values: Floats, rows: LabelRows, level: float, at_least: Iterable[Any] = ()) -> Estimate:
    """A percentile interval from the resamples' values, which holds the value and the ends in `at_least`."""
    if not is_stable(values):
        return Estimate._without_interval(value, UNSTABLE, level)
    ends = [value, *percentiles(values, level, degrees_of_freedom(rows)), *at_least]
    method = "stratified bootstrap" if rows.groups is None else BY_GROUP
    return Estimate(value, float(np.nanmin(ends)), float(np.nanmax(ends)), method, level)
