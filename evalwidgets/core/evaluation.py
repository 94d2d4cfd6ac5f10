"""One binary scorer: its counts at any threshold, the choice of a threshold, and the rows behind them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from evalwidgets.core import frames, paging, subgroups
from evalwidgets.core.bootstrap import RESAMPLES, Precision, Seed
from evalwidgets.core.columns import Floats
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.costs import Costs
from evalwidgets.core.estimate import Estimate
from evalwidgets.core.folding import cautioned
from evalwidgets.core.formatting import format_metric
from evalwidgets.core.inputs import read_rows
from evalwidgets.core.metrics import Metric, find_metric
from evalwidgets.core.operating_point import OperatingPoint, binary_matrix
from evalwidgets.core.ranking import Ranking
from evalwidgets.core.row_costs import RowCosts
from evalwidgets.core.scorer import Scorer
from evalwidgets.core.scores import rounded_threshold
from evalwidgets.core.thresholds import Goal, Limits, Start
from evalwidgets.core.tuning import TunedThreshold, tune


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Scorer):
    """What `evaluate` gives: one model's scores against the truth.

    A row is predicted positive when `score >= threshold` (`<=` with `greater_is_positive=False`). Where a method's
    `threshold` is left out, it is 0.5 if all scores lie from 0 to 1, and Youden's best otherwise.

    Examples
    --------
    >>> import evalwidgets as ew
    >>> ev = ew.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    >>> ev.auc, ev.at(0.35).metric("recall")
    (0.75, 1.0)
    """

    def __repr__(self) -> str:
        # Printing must stay quick, so it resamples nothing.
        auc = repr(self.auc_interval()) if not (self._no_intervals or self._absence) else format_metric(self.auc)
        lines = (
            f"{self.name}: {self.n_rows:,} rows, positive class {self.pos_label!r}",
            f"AUC {auc}",
            f"Average precision {format_metric(self.average_precision)}",
        )
        return "\n".join(lines + self.notes)

    @cached_property
    def _start(self) -> Start:
        if self._ranking.scores.in_unit_range:
            return Start(0.5, False)
        if self._absence:
            return Start(float(self._sweep.thresholds[len(self._sweep) // 2]), False)
        return Start(self.best_threshold(), True)

    def _or_start(self, threshold: float | None) -> float:
        return self._checked(self._start.threshold if threshold is None else threshold)

    def _checked(self, threshold: float) -> float:
        scores = self._ranking.scores
        if scores.bins is not None:
            scores.bins.check(rounded_threshold(threshold, scores.dtype))
        return threshold

    def _point(self, threshold: float | None) -> OperatingPoint:
        return OperatingPoint(self._ranking, self._or_start(threshold))

    def at(self, threshold: float) -> ConfusionMatrix:
        """The confusion matrix at any threshold.

        >>> import evalwidgets as ew
        >>> ew.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).at(0.4).counts.tolist()
        [[1, 1], [1, 1]]
        """
        return binary_matrix(self._ranking.cells_at(self._checked(threshold)), self._rows)

    def interval(
        self,
        metric: str | Metric,
        *,
        threshold: float | None = None,
        confidence_level: float = 0.95,
        n_resamples: int = RESAMPLES,
        random_state: Seed = 0,
        **params: float,
    ) -> Estimate:
        """A metric with its interval: from the four counts, or by resampling whole groups if there are `groups`.

        >>> import evalwidgets as ew
        >>> ew.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).interval("recall", threshold=0.5)
        0.500 (95% interval 0.095 to 0.905; Wilson)
        """
        precision = Precision(confidence_level, n_resamples, random_state)
        (estimate,) = self._point(threshold).intervals([find_metric(metric)._with(params)], precision)
        return cautioned(estimate, self._rows.caution)

    def curve(
        self, *metrics: str | Metric, prevalence: float | None = None, costs: Costs | None = None, **params: float
    ) -> pd.DataFrame:
        """Every threshold, from flagging nobody to flagging everybody, with its counts and the metrics named.

        The counts are integers, unless weights or `prevalence` make them fractional.

        Parameters
        ----------
        prevalence : float, optional
            Reweight the classes to this share of positives, keeping the total.
        costs : Costs, optional
            Add the total `cost`.
        **params
            Parameters of the metrics, such as `beta`.

        Examples
        --------
        >>> import evalwidgets as ew
        >>> ew.evaluate([0, 1], [0.2, 0.9]).curve("precision")
           threshold  tp  fp  fn  tn  precision
        0        inf   0   0   1   1        NaN
        1        0.9   1   0   0   1        1.0
        2        0.2   1   1   0   0        0.5
        """
        row_costs = None if costs is None else RowCosts.read(costs, self._rows)
        return frames.curve(self._ranking, frames.named_metrics(metrics, params), prevalence, row_costs)

    def gains(self) -> pd.DataFrame:
        """At each `threshold`: the share `flagged`, the share of positives found (`gain`), and their ratio, `lift`.

        `random` and `perfect` are the gains of a random and of a perfect ranking.

        >>> import evalwidgets as ew
        >>> ew.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).gains().gain.tolist()
        [0.0, 0.5, 0.5, 1.0, 1.0]
        """
        return frames.gains(self._sweep)

    def _amounts(self, costs: Costs) -> dict[str, Floats]:
        """For each cell that has a cost a row, the sum of those costs in it at every index of the sweep."""
        return RowCosts.read(costs, self._rows).amounts(self._ranking, self._rows.weights)

    def cost(self, costs: Costs, *, threshold: float | None = None) -> float:
        """The total cost at a threshold. A cost may be a value a row.

        >>> import evalwidgets as ew
        >>> ev = ew.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
        >>> ev.cost(ew.Costs(fp=2, fn=[10, 20, 30, 40]), threshold=0.4)
        32.0
        """
        row_costs, index = RowCosts.read(costs, self._rows), self._sweep.index_at(self._or_start(threshold))
        amounts = {cell: sums[index] for cell, sums in row_costs.amounts(self._ranking, self._rows.weights).items()}
        return float(row_costs.totals(self._sweep.cells(index), amounts))

    def best_threshold(
        self,
        objective: str | Metric | Costs = "youden",
        *,
        at_least: Limits = None,
        at_most: Limits = None,
        prevalence: float | None = None,
        **params: float,
    ) -> float:
        """The best threshold on these rows: a score that occurs, or infinity to flag nobody.

        Its results on the same rows are optimistic; `tune_threshold` says by how much.

        Parameters
        ----------
        objective : str, Metric or Costs
            Of equally good thresholds, the one with the fewest false positives wins, then the most true positives.
        at_least, at_most : mapping of metric to float, optional
            Limits that the threshold must meet. Limits that none meets are refused.
        prevalence : float, optional
            Choose for a population with this share of positives.
        **params
            Parameters of the objective, such as `beta`.

        Examples
        --------
        >>> import evalwidgets as ew
        >>> ev = ew.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
        >>> ev.best_threshold(ew.Costs(fp=1, fn=5)), ev.best_threshold("recall", at_least={"precision": 0.9})
        (0.35, 0.8)
        """
        return Goal.read(objective, params, at_least, at_most, prevalence, self._rows).best_threshold(self._ranking)

    def tune_threshold(
        self,
        objective: str | Metric | Costs = "youden",
        *,
        at_least: Limits = None,
        at_most: Limits = None,
        prevalence: float | None = None,
        cv: int = 5,
        confidence_level: float = 0.95,
        n_resamples: int = 500,
        random_state: Seed = 0,
        **params: float,
    ) -> TunedThreshold:
        """`best_threshold`, with what to expect of it on new rows and how far it moves between resamples.

        Each of `cv` folds is judged at the threshold chosen on the others. Folds and resamples keep `groups` whole.

        >>> import evalwidgets as ew
        >>> tuned = ew.evaluate([0, 0, 0, 1, 0, 1, 0, 1, 1, 1], range(10)).tune_threshold("accuracy")
        >>> tuned.threshold, tuned.matrix.metric("accuracy") > tuned.out_of_fold.metric("accuracy")
        (7.0, True)
        """
        goal = Goal.read(objective, params, at_least, at_most, prevalence, self._rows)
        return tune(self._ranking, goal, cv, Precision(confidence_level, n_resamples, random_state))

    def by(
        self,
        by: Any,
        *,
        threshold: float | None = None,
        metrics: Iterable[str | Metric] = subgroups.METRICS,
        confidence_level: float = 0.95,
    ) -> pd.DataFrame:
        """Results for each of up to 200 subgroups, all at one threshold.

        Parameters
        ----------
        by : column name or array-like
            Each row's subgroup. Rows that lack one form the subgroup "(missing)".

        Returns
        -------
        DataFrame
            `rows`, `positives`, the four counts, `auc` and each metric with its `_low` and `_high`, and `small`, which
            marks fewer than 10 rows of either class.

        Examples
        --------
        >>> import evalwidgets as ew
        >>> ew.evaluate([0, 1, 0, 1], [0.1, 0.4, 0.35, 0.8]).by(["x", "x", "y", "y"]).recall.to_dict()
        {'x': 0.0, 'y': 1.0}
        """
        named = frames.named_metrics([metrics] if isinstance(metrics, str | Metric) else metrics, {})
        return subgroups.table(self._point(threshold), by, named, Precision(confidence_level))

    def rows(self, cell: str, *, threshold: float | None = None) -> pd.DataFrame:
        """The rows of `data` in "tp", "fp", "fn" or "tn", most confident first; truth and score if there is no `data`.

        >>> import evalwidgets as ew
        >>> ew.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).rows("fn", threshold=0.5)
           truth  score
        2      1   0.35
        """
        return paging.frame(self._rows, self._point(threshold).rows_in(cell), {"score": self._ranking.scores})

    def _page(
        self, cell: str, *, threshold: float | None = None, start: int = 0, size: int = 10
    ) -> tuple[int, pd.DataFrame]:
        """How many rows a cell has, and one page of them, which always shows the truth and the score."""
        chosen = self._point(threshold).rows_in(cell)
        return paging.page(self._rows, chosen, {"score": self._ranking.scores}, start, size)


def evaluate(
    y_true: Any,
    y_score: Any,
    *,
    name: str | None = None,
    data: Any = None,
    pos_label: Any = None,
    sample_weight: Any = None,
    greater_is_positive: bool = True,
    groups: Any = None,
    missing: str = "raise",
    bins: int | None = None,
) -> Evaluation:
    """Evaluate one model's scores for two classes.

    Parameters
    ----------
    y_true : array-like or column name
        Each row's actual class.
    y_score : array-like or column name
        Scores on any scale, or both columns of `predict_proba`.
    name : str, optional
        The model's name; by default that of its column.
    data : pandas, Polars or Arrow data frame, or a lazy frame, optional
        Where column names are looked up. Of a lazy frame (Polars, DuckDB, Dask), only counts are read.
    pos_label : optional
        The positive class. It is inferred only for 0/1, −1/1, booleans, yes/no, true/false and positive/negative.
    sample_weight : array-like or column name, optional
        How many times each row counts.
    greater_is_positive : bool
        False if lower scores mean the positive class. The direction is never guessed.
    groups : array-like or column name, optional
        Marks rows that are not independent, such as several from one patient.
    missing : {"raise", "drop"}
        What to do with rows that lack a value.
    bins : int, optional
        For a lazy frame with too many different scores: up to about this many bins of equal width. The result's
        `auc_error_bound` and `notes` say what is lost.

    Examples
    --------
    >>> import evalwidgets as ew
    >>> ew.evaluate(["well", "well", "ill", "ill"], [0.1, 0.4, 0.35, 0.8], pos_label="ill", name="Test")
    Test: 4 rows, positive class 'ill'
    AUC 0.750 (95% interval ...)
    Average precision 0.833
    """
    options = {"data": data, "pos_label": pos_label, "sample_weight": sample_weight, "groups": groups, "bins": bins}
    rows = read_rows(y_true, {"": y_score}, {}, greater_is_positive=greater_is_positive, missing=missing, **options)
    scores = rows.scores[""]
    evaluation = Evaluation((scores.column_name or "Model") if name is None else str(name), Ranking(rows, scores))
    evaluation._warn()
    return evaluation
