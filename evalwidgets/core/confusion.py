"""The confusion matrix, for two classes or many."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from evalwidgets.core import count_intervals
from evalwidgets.core.averaging import AVERAGES, WHOLE_MATRIX, against_rest
from evalwidgets.core.cell_rows import UNNAMED, CellRows
from evalwidgets.core.class_tables import checked_counts, checked_labels, read_cost_matrix, read_counts, read_guess
from evalwidgets.core.costs import Costs
from evalwidgets.core.counted import Counted
from evalwidgets.core.errors import InputError
from evalwidgets.core.estimate import Estimate
from evalwidgets.core.folding import cautioned
from evalwidgets.core.formula import CELLS
from evalwidgets.core.inputs import read_labels
from evalwidgets.core.metrics import METRICS, Metric, find_metric
from evalwidgets.core.options import choice, share
from evalwidgets.core.templates import quoted
from evalwidgets.core.wording import matrix_text

_PER_CLASS = ("precision", "recall", "f1")


@dataclass(frozen=True, init=False, eq=False, repr=False)
class ConfusionMatrix(Counted):
    r"""How many rows of each actual class (the rows) were given each predicted class (the columns).

    Parameters
    ----------
    counts : array-like or DataFrame
        K×K, in the order of `labels`. A frame, such as `pd.crosstab(actual, predicted)`, is matched by name.
    labels : sequence, optional
        The classes; 0, 1, … by default.
    pos_label : optional
        Which of two classes is positive. The matrix is then held as `[[TN, FP], [FN, TP]]`.

    Attributes
    ----------
    labels : tuple
        The classes, in the order of `counts`. Two classes are (negative, positive).
    n_dropped : int
        The rows left out by `missing="drop"`.

    Examples
    --------
    >>> ConfusionMatrix([[589, 134], [77, 200]], labels=["healthy", "ill"], pos_label="ill")
    ConfusionMatrix of 1,000 rows, positive class “ill”
    actual \ predicted  healthy  ill
    healthy                 589  134
    ill                      77  200
    accuracy 0.789, recall 0.722, specificity 0.815, precision 0.599
    """

    def __init__(self, counts: ArrayLike, *, labels: Iterable[Hashable] | None = None, pos_label: Any = None) -> None:
        vars(self).update(vars(self._of(*read_counts(counts, labels, pos_label))))

    @classmethod
    def from_counts(
        cls, *, tp: float, fp: float, fn: float, tn: float, labels: Sequence[Hashable] = ("negative", "positive")
    ) -> Self:
        """A two-class matrix from its cells. `labels` is (negative, positive).

        >>> ConfusionMatrix.from_counts(tp=4, fp=9, fn=1, tn=986).metric("error_rate")
        0.01
        """
        cells = [checked_counts(count, cell) for cell, count in zip(CELLS, (tp, fp, fn, tn), strict=True)]
        if any(count.ndim for count in cells):
            raise InputError("tp, fp, fn and tn must each be one number. For labels, use from_predictions.")
        return cls._binary(*map(float, cells), labels=checked_labels(labels, 2))

    @classmethod
    def from_predictions(
        cls,
        y_true: Any,
        y_pred: Any,
        *,
        data: Any = None,
        labels: Iterable[Hashable] | None = None,
        pos_label: Any = None,
        sample_weight: Any = None,
        groups: Any = None,
        missing: Literal["raise", "drop"] = "raise",
    ) -> Self:
        """Count actual against predicted labels.

        Parameters
        ----------
        y_true, y_pred : array-like or str
            A label for each row, or the name of a column of `data`.
        labels : sequence, optional
            The classes and their order; by default those found, sorted.
        data, pos_label, sample_weight, groups, missing
            As in `evaluate`.

        Examples
        --------
        >>> ConfusionMatrix.from_predictions(["no", "no", "yes"], ["no", "yes", "yes"]).counts.tolist()
        [[1, 1], [0, 1]]
        """
        rows = read_labels(
            y_true, {"y_pred": y_pred}, data=data, labels=labels, pos_label=pos_label, sample_weight=sample_weight,
            groups=groups, missing=missing,
        )  # fmt: skip
        named = y_pred if isinstance(y_pred, str) else UNNAMED
        return cls._counting(CellRows(rows, rows.predictions["y_pred"], named))

    def metric(self, name: str | Metric, *, average: str | None = None, **params: Any) -> float:
        """A metric's value; NaN where it is undefined, and `interval` or `metrics` then says why.

        Parameters
        ----------
        name : str or Metric
            A key, an alias, a formula such as "tp / n", or a metric of your own.
        average : {"macro", "micro", "weighted"}, optional
            How to combine the classes. Needed with more than two, except for a metric of the whole matrix.
        **params
            The metric's parameters: `beta` for "fbeta"; `guess`, one probability a label, for "random_baseline".

        Examples
        --------
        >>> ConfusionMatrix([[2, 0, 0], [1, 1, 0], [0, 2, 0]]).metric("recall", average="macro")
        0.5
        """
        metric = find_metric(name)
        if metric.key == "random_baseline" and (guess := params.pop("guess", None)) is not None:
            return self.interval(metric, average=average, guess=guess, **params).value
        if len(self.labels) == 2 and average is None:
            return self._four.value(metric._with(params))
        return self._many.value(metric._with(params), average)

    def interval(
        self,
        name: str | Metric,
        *,
        confidence_level: float = 0.95,
        method: str = "auto",
        average: str | None = None,
        **params: Any,
    ) -> Estimate:
        """A metric with its confidence interval.

        Parameters
        ----------
        name, average, **params
            As in `metric`.
        confidence_level : float
            Between 0 and 1.
        method : {"auto", "wilson", "exact", "delta"}
            By default Wilson for a proportion and the delta method otherwise. "exact" is Clopper–Pearson.

        Examples
        --------
        >>> ConfusionMatrix.from_counts(tp=9, fn=1, fp=5, tn=5).interval("recall")
        0.900 (95% interval 0.596 to 0.982; Wilson)
        """
        choice("method", method, count_intervals.METHODS)
        metric = find_metric(name)
        guess = params.pop("guess", None) if metric.key == "random_baseline" else None
        metric, chances = metric._with(params), None if guess is None else read_guess(guess, self.labels)
        if len(self.labels) > 2 or average is not None:
            found = cautioned(self._many.estimate(metric, average, confidence_level, method), self._caution)
            if chances is None or math.isnan(found.value):
                return found
            return replace(found, value=float(np.average(chances, weights=self._many.margins.rows)))
        if chances is not None:
            metric = Metric("guess", "q * prevalence + (1 - q) * (1 - prevalence)", params={"q": chances[1]})
        return cautioned(count_intervals.estimate(metric, self._four, confidence_level, method), self._caution)

    def metrics(self, *names: str | Metric, confidence_level: float = 0.95) -> pd.DataFrame:
        """The metrics named, or all of them: `value`, `low`, `high`, `method`, and a `note` on whatever is missing.

        With more than two classes, a per-class metric has a row for each average, such as "f1_macro", and the default
        is the metrics of the whole matrix with precision, recall and F1.

        >>> ConfusionMatrix.from_counts(tp=0, fp=0, fn=3, tn=5).metrics().loc["precision", "note"]
        'No row is predicted “positive”, so TP + FP is 0.'
        """
        many = len(self.labels) > 2
        rows = {}
        for metric in map(find_metric, names or ((*WHOLE_MATRIX, *_PER_CLASS) if many else METRICS)):
            for average in AVERAGES if many and metric.key not in WHOLE_MATRIX else (None,):
                found = self.interval(metric, average=average, confidence_level=confidence_level)
                key = f"{metric.key}_{average}" if average else metric.key
                rows[key] = found.value, found.low, found.high, found.method, found.note
        columns = ["value", "low", "high", "method", "note"]
        return pd.DataFrame(list(rows.values()), index=pd.Index(list(rows), name="metric"), columns=columns)

    def per_class(self, *names: str | Metric) -> pd.DataFrame:
        """Each class against the rest: its size, its four counts, and the metrics named (or precision, recall and F1).

        >>> ConfusionMatrix([[2, 0, 0], [1, 1, 0], [0, 2, 0]]).per_class()["recall"].tolist()
        [1.0, 0.5, 0.0]
        """
        cells = self._many.margins.against_rest
        sizes = {
            name: counts.astype(self.counts.dtype)
            for name, counts in {"rows": self._many.margins.rows, **cells}.items()
        }
        values = {metric.key: metric._compute(*cells.values()) for metric in map(find_metric, names or _PER_CLASS)}
        return pd.DataFrame(sizes | values, index=pd.Index(self.labels, name="class"))

    def cost(self, costs: Costs | ArrayLike) -> float:
        """The total cost, for `Costs` or a K×K table whose rows are the actual classes in the order of `labels`.

        >>> ConfusionMatrix([[12, 3, 0], [2, 10, 1], [0, 0, 14]]).cost([[0, 1, 5], [2, 0, 10], [1, 1, 0]])
        17.0
        """
        if not isinstance(costs, Costs):
            return float(np.vdot(self.counts, read_cost_matrix(costs, self.labels)))
        if costs._per_row:
            raise InputError(
                "These costs differ from row to row, and a matrix no longer knows its rows. "
                "Ask the evaluation: ev.cost(costs, threshold=...)."
            )
        return float(sum(self._four.shown[cell] * getattr(costs, cell) for cell in CELLS))

    def at_prevalence(self, prevalence: float) -> Self:
        """The matrix expected where this share of rows is positive. Its intervals still rest on the real counts.

        >>> ConfusionMatrix.from_counts(tp=90, fn=10, fp=10, tn=90).at_prevalence(0.01).interval("precision")
        0.083 (95% interval 0.048 to 0.141; Mercaldo’s logit)
        """
        prevalence = share("prevalence", prevalence)
        for label, size in zip(self._four.labels, self._real.sum(axis=1), strict=True):
            if not size:
                raise InputError(f"No row is actually {quoted(label)}, and reweighting needs rows of both classes.")
        return self._of(self._real, self.labels, self._no_intervals, self.n_dropped, prevalence, self._caution)

    def one_vs_rest(self, label: Hashable) -> Self:
        """The two-class matrix in which this class is positive and all others are negative.

        >>> ConfusionMatrix([[12, 3, 0], [2, 10, 1], [0, 0, 14]]).one_vs_rest(1).counts.tolist()
        [[26, 3], [3, 10]]
        """
        index = self._index(label)
        if len(self.labels) > 2:
            cells = (counts[index] for counts in self._many.margins.against_rest.values())
            labels = against_rest(self.labels[index])
            return self._binary(
                *cells, labels=labels, no_intervals=self._no_intervals, n_dropped=self.n_dropped, caution=self._caution
            )
        if index == 1:
            return self
        prevalence = None if self._prevalence is None else 1 - self._prevalence
        flipped = self._real[::-1, ::-1]
        return self._of(flipped, self.labels[::-1], self._no_intervals, self.n_dropped, prevalence, self._caution)

    def __repr__(self) -> str:
        return matrix_text(self)
