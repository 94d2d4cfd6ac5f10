"""The part of an `Evaluation` that needs no threshold: what was evaluated, its areas and their intervals."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from evalwidgets.core import binning, curve_intervals, delong, probabilities
from evalwidgets.core.bootstrap import RESAMPLES, Precision, Seed
from evalwidgets.core.errors import InputError, warn
from evalwidgets.core.estimate import Estimate
from evalwidgets.core.folding import cautioned
from evalwidgets.core.formatting import format_count, format_metric
from evalwidgets.core.inputs import LabelRows
from evalwidgets.core.options import share
from evalwidgets.core.ranking import Ranking
from evalwidgets.core.sweep import Sweep


class OnRows(ABC):
    """What any result knows about the rows behind it."""

    @property
    @abstractmethod
    def _rows(self) -> LabelRows: ...

    @property
    def labels(self) -> tuple[Any, ...]:
        """The classes; (negative, positive) where there are two."""
        return self._rows.labels

    @property
    def n_rows(self) -> int:
        """How many rows were evaluated, whatever their weights."""
        return self._rows.n_rows

    @property
    def n_dropped(self) -> int:
        """How many rows `missing="drop"` left out."""
        return self._rows.n_dropped

    @property
    def _no_intervals(self) -> str:
        return self._rows.no_intervals

    @cached_property
    def _absence(self) -> str:
        present = np.count_nonzero(self._rows.truth)
        if len(self.labels) > 2 or 0 < present < len(self._rows.truth):
            return ""
        return f"Every row is actually {self.labels[bool(present)]!r}, so whatever needs both classes is undefined."

    @property
    @abstractmethod
    def _doubts(self) -> tuple[str, ...]:
        """Signs that the input is not what was meant."""

    def _warn(self) -> None:
        for doubt in filter(None, (self._absence, *self._doubts)):
            warn(doubt)

    @cached_property
    def _row_notes(self) -> tuple[str, ...]:
        rows, notes = self._rows, [self._absence]
        if rows.n_dropped:
            dropped = "1 row was" if rows.n_dropped == 1 else f"{rows.n_dropped:,} rows were"
            notes.append(f"{dropped} left out for a missing value.")
        if rows.weighted:
            notes.append(f"Rows are weighted, and the counts add up to {format_count(rows.class_sizes.sum())}.")
        if rows.fractional:
            notes.append(rows.no_intervals)
        elif rows.groups is not None:
            count = int(rows.groups.max()) + 1
            notes.append(f"The rows come in {count:,} group{'s' * (count > 1)}, which intervals and tests keep whole.")
        if rows.folding:
            notes += [*rows.folding.notes, rows.caution]
        return tuple(filter(None, notes))


@dataclass(frozen=True, eq=False, repr=False)
class Scorer(OnRows):
    """One model's scores, judged over all thresholds at once."""

    name: str
    _ranking: Ranking

    @property
    def _rows(self) -> LabelRows:
        return self._ranking.rows

    @property
    def _sweep(self) -> Sweep:
        return self._ranking.sweep

    @cached_property
    def _auc_intervals(self) -> dict[tuple[str, Precision], Estimate]:
        return {}

    @property
    def pos_label(self) -> Any:
        """The positive class."""
        return self.labels[1]

    @property
    def greater_is_positive(self) -> bool:
        """Whether a threshold flags the scores at or above it, and not those at or below."""
        return self._ranking.scores.greater_is_positive

    @property
    def is_probability(self) -> bool:
        """Whether the scores can be read as the probability of the positive class."""
        scores = self._ranking.scores
        return scores.greater_is_positive and scores.in_unit_range and scores.bins is None

    def _turned(self) -> bool | dict[str, bool]:
        """The `greater_is_positive` that turns this model round, and no other."""
        models = self._rows.scores
        if len(models) == 1:
            return not self.greater_is_positive
        downward = {name: False for name, scores in models.items() if not scores.greater_is_positive}
        return downward | {self.name: not self.greater_is_positive}

    @cached_property
    def _doubts(self) -> tuple[str, ...]:
        scores, doubts = self._ranking.scores, []
        if self.auc < 0.5 - 1e-12:
            doubts.append(
                f"{self.name} has an AUC of {format_metric(self.auc)}, below the 0.5 of chance. If "
                f"{'lower' if self.greater_is_positive else 'higher'} scores mean {self.pos_label!r}, pass "
                f"greater_is_positive={self._turned()}; otherwise check pos_label."
            )
        if (scores.lowest, scores.highest) == (0, 1) and not np.any((scores.values > 0) & (scores.values < 1)):
            doubts.append(
                f"{self.name} scores only 0 or 1, so its ROC curve has a single corner. If these are predicted "
                "labels, pass scores such as predict_proba's to see the whole curve."
            )
        if self.auc_error_bound > binning.COARSE:
            doubts.append(
                f"The bins are too coarse for {self.name}. Pass more, or spread the scores out in the frame, as with "
                "a logarithm: the AUC depends only on their order."
            )
        return tuple(doubts)

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences that belong wherever these results are shown."""
        return self._row_notes + binning.notes([self._binning]) + self._doubts

    @property
    def _binning(self) -> str:
        bins = self._ranking.scores.bins
        return "" if bins is None else bins.describe(self.name, self.auc_error_bound)

    @cached_property
    def auc_error_bound(self) -> float:
        """The most by which `bins` can have moved `auc` from that of the scores themselves; 0 without bins."""
        bins = self._ranking.scores.bins
        return 0.0 if bins is None else bins.auc_error(self._sweep.thresholds, self._sweep.tp, self._sweep.fp)

    @property
    def auc(self) -> float:
        """The chance that a positive row outranks a negative one, with ties as halves; NaN with one class."""
        return self._ranking.steps.auc

    @property
    def average_precision(self) -> float:
        """The area under the precision–recall steps; NaN with no positive row."""
        return self._ranking.steps.average_precision

    def partial_auc(self, max_fpr: float) -> float:
        """The area up to a false positive rate, rescaled so that chance is 0.5 and a perfect ranking is 1.

        >>> import evalwidgets as ew
        >>> ew.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).partial_auc(0.5)
        0.666...
        """
        max_fpr = share("max_fpr", max_fpr, one=True)
        return curve_intervals.standardized(self._ranking.steps.mean_tpr(max_fpr), max_fpr)

    def auc_interval(
        self,
        *,
        method: str = "auto",
        confidence_level: float = 0.95,
        n_resamples: int = RESAMPLES,
        random_state: Seed = 0,
    ) -> Estimate:
        """The AUC with its confidence interval.

        Parameters
        ----------
        method : {"auto", "delong", "bootstrap"}
            "auto" holds its level on few rows and at high AUC, nears DeLong's on many, and resamples any `groups`.
            "delong" is the usual interval, as in pROC. "bootstrap" is the percentile interval.
        confidence_level : float
        n_resamples, random_state : int
            Used wherever an interval resamples. The same seed gives the same interval.

        Examples
        --------
        >>> import evalwidgets as ew
        >>> ew.evaluate([0, 0, 0, 0, 1, 1, 1, 1], range(8)).auc_interval()
        1.000 (95% interval 0.582 to 1.000; logit DeLong and Newcombe)
        """
        options = method, Precision(confidence_level, n_resamples, random_state)
        if not isinstance(random_state, int) or options not in self._auc_intervals:
            self._auc_intervals[options] = cautioned(delong.auc_interval(self._ranking, *options), self._rows.caution)
        return self._auc_intervals[options]

    def partial_auc_interval(
        self, max_fpr: float, *, confidence_level: float = 0.95, n_resamples: int = RESAMPLES, random_state: Seed = 0
    ) -> Estimate:
        """`partial_auc` with a bootstrap interval. The options are those of `auc_interval`.

        >>> import evalwidgets as ew
        >>> ew.evaluate([0, 0, 1, 0, 1, 1] * 10, range(60)).partial_auc_interval(0.2).method
        'stratified bootstrap'
        """
        precision = Precision(confidence_level, n_resamples, random_state)
        area = curve_intervals.partial_auc(self._ranking, share("max_fpr", max_fpr, one=True), precision)
        return cautioned(area, self._rows.caution)

    def average_precision_interval(
        self, *, confidence_level: float = 0.95, n_resamples: int = RESAMPLES, random_state: Seed = 0
    ) -> Estimate:
        """`average_precision` with its interval. Only `groups` are resampled.

        >>> import evalwidgets as ew
        >>> ew.evaluate([0, 0, 0, 0, 1, 1, 1, 1], range(8)).average_precision_interval()
        1.000 (95% interval 0.510 to 1.000; logit and Wilson)
        """
        precision = Precision(confidence_level, n_resamples, random_state)
        return cautioned(curve_intervals.average_precision(self._ranking, precision), self._rows.caution)

    def sensitivity_at(
        self,
        specificity: float,
        *,
        confidence_level: float = 0.95,
        n_resamples: int = RESAMPLES,
        random_state: Seed = 0,
    ) -> Estimate:
        """The ROC curve's height at a specificity, with an interval that allows for the threshold being estimated.

        Between tied scores the curve is a straight line, and `note` says when no threshold gives the value.

        >>> import evalwidgets as ew
        >>> ew.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).sensitivity_at(0.9).value
        0.5
        """
        fpr = 1 - share("specificity", specificity, zero=True, one=True)
        precision = Precision(confidence_level, n_resamples, random_state)
        return cautioned(curve_intervals.sensitivity(self._ranking, fpr, precision), self._rows.caution)

    def roc_band(
        self,
        fpr: ArrayLike | None = None,
        *,
        confidence_level: float = 0.95,
        n_resamples: int = RESAMPLES,
        random_state: Seed = 0,
    ) -> pd.DataFrame:
        """A pointwise band: each row's interval holds on its own, and the whole curve is held less often.

        Parameters
        ----------
        fpr : array-like, optional
            The false positive rates; by default 0, 0.005, … 1.

        Returns
        -------
        DataFrame
            `fpr`, `tpr`, `low` and `high`. `attrs["method"]` names the method, and `attrs["note"]` says why the band
            is NaN where it is.

        Examples
        --------
        >>> import evalwidgets as ew
        >>> ew.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).roc_band([0.25, 0.75]).tpr.tolist()
        [0.5, 1.0]
        """
        rates = np.linspace(0, 1, 201) if fpr is None else np.ravel(fpr)
        checked = np.array([share("fpr", rate, zero=True, one=True) for rate in rates.tolist()])
        return curve_intervals.band(self._ranking, checked, Precision(confidence_level, n_resamples, random_state))

    @property
    def _not_probability(self) -> str:
        """Why the scores are not probabilities, or an empty string."""
        scores = self._ranking.scores
        if self.is_probability:
            return ""
        if scores.bins is not None:
            return binning.NOT_PROBABILITIES
        if scores.in_unit_range:
            return f"Lower scores mean {self.pos_label!r} here, so they are not its probability. Evaluate 1 − score."
        ends = [format_metric(end) if math.isfinite(end) else str(end) for end in (scores.lowest, scores.highest)]
        return f"These scores run from {ends[0]} to {ends[1]}, not within 0 to 1. Evaluate probabilities instead."

    def _probabilities(self, purpose: str) -> Ranking:
        if not self.is_probability:
            raise InputError(f"{purpose} needs probabilities. {self._not_probability}")
        return self._ranking

    @property
    def brier(self) -> float:
        """The mean squared error of the probabilities. Other scores are refused."""
        return probabilities.brier(self._probabilities("The Brier score"))

    @property
    def log_loss(self) -> float:
        """The mean of −log(the probability given to the true class), clipped as in scikit-learn."""
        return probabilities.log_loss(self._probabilities("Log loss"))

    def calibration(
        self, bins: int = 10, *, strategy: str = "quantile", confidence_level: float = 0.95
    ) -> pd.DataFrame:
        """The reliability curve: in each bin of probabilities, how many rows were really positive.

        Parameters
        ----------
        bins : int
            The most bins there may be. Tied scores share a bin, and empty bins are left out.
        strategy : {"quantile", "uniform"}
            Bins of about equal rows, or of equal width.

        Returns
        -------
        DataFrame
            `predicted` (the mean score), `observed` with its Wilson interval `low` to `high`, and `rows`.

        Examples
        --------
        >>> import evalwidgets as ew
        >>> ew.evaluate([0, 0, 1, 0, 1, 1], [0.2, 0.2, 0.2, 0.8, 0.8, 0.8]).calibration().observed.round(2).tolist()
        [0.33, 0.67]
        """
        return probabilities.calibration(
            self._probabilities("Calibration"), bins, strategy, Precision(confidence_level)
        )

    def decision_curve(self, *, thresholds: ArrayLike | None = None) -> pd.DataFrame:
        """Net benefit, (TP − FP × t / (1 − t)) / N, at each risk threshold t; by default 0.01, 0.02, … 0.99.

        >>> import evalwidgets as ew
        >>> ew.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).decision_curve(thresholds=[0.5])
           threshold  net_benefit  flag_everybody  flag_nobody
        0        0.5         0.25             0.0          0.0
        """
        return probabilities.decision_curve(self._probabilities("A decision curve"), thresholds)
