"""One model's scores for more than two classes."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from evalwidgets.core import class_areas
from evalwidgets.core.averaging import against_rest
from evalwidgets.core.bootstrap import Precision
from evalwidgets.core.cell_rows import CellRows
from evalwidgets.core.class_areas import MacroArea
from evalwidgets.core.class_scores import ClassScores
from evalwidgets.core.class_tables import read_cost_matrix
from evalwidgets.core.columns import Column, Indices
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.errors import InputError
from evalwidgets.core.estimate import Estimate
from evalwidgets.core.evaluation import Evaluation
from evalwidgets.core.folding import cautioned
from evalwidgets.core.formatting import format_metric
from evalwidgets.core.inputs import LabelRows, read_rows
from evalwidgets.core.least_cost import CostDecision
from evalwidgets.core.metrics import Metric
from evalwidgets.core.operating_point import binary_matrix
from evalwidgets.core.options import choice, whole
from evalwidgets.core.ranking import Ranking
from evalwidgets.core.scorer import OnRows
from evalwidgets.core.scores import read_scores


@dataclass(frozen=True, eq=False, repr=False)
class MulticlassEvaluation(OnRows):
    """What `evaluate_multiclass` gives. Each row is predicted as its highest class; of equals, the first in `labels`.

    Examples
    --------
    >>> import evalwidgets as ew
    >>> ev = ew.evaluate_multiclass([0, 1, 2], [[0.8, 0.1, 0.1], [0.5, 0.4, 0.1], [0.1, 0.2, 0.7]])
    >>> ev.matrix.counts.tolist(), ev.auc_ovr
    ([[1, 0, 0], [1, 0, 0], [0, 0, 1]], 1.0)
    """

    name: str
    _checked: LabelRows  # Its `class_scores` hold this name.

    def __repr__(self) -> str:
        lines = (
            f"{self.name}: {self.n_rows:,} rows, {len(self.labels):,} classes",
            f"Accuracy {self.matrix.interval('accuracy')!r}",
            f"Macro AUC {format_metric(self.auc_ovr)} against the rest, {format_metric(self.auc_ovo)} over pairs",
        )
        return "\n".join(lines + self.notes)

    @property
    def _rows(self) -> LabelRows:
        return self._checked

    @property
    def _scores(self) -> ClassScores:
        return self._rows.class_scores[self.name]

    @cached_property
    def _areas(self) -> dict[str, MacroArea]:
        return {}

    def _area(self, kind: str) -> MacroArea:
        if choice("kind", kind, class_areas.KINDS) not in self._areas:
            self._areas[kind] = MacroArea.of(self._rows, self._scores, kind)
        return self._areas[kind]

    @cached_property
    def _absence(self) -> str:
        return class_areas.why_undefined(self._rows)

    @cached_property
    def _doubts(self) -> tuple[str, ...]:
        # Misplaced columns leave accuracy near chance, while some other class is predicted for most of a class's rows.
        counts = self.matrix.counts
        usual, present = counts.argmax(axis=1), counts.any(axis=1)
        is_shuffled = len(set(usual[present])) == present.sum() and counts.max(axis=1).sum() > 2 * counts.trace()
        if is_shuffled and self.n_rows >= 5 * len(self.labels):
            doubt = (
                f"{self.name} would be right over twice as often with its columns in another order. An array’s "
                "columns must follow labels, which are sorted unless you list them."
            )
            return (doubt,)
        return ()

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Sentences that belong wherever these results are shown."""
        scores = self._scores
        tied = self._rows.source.count((scores.values == scores.of(scores.predicted)[:, None]).sum(axis=1) > 1)
        ties = f"In {tied:,} row{'s' * (tied > 1)} the highest score is tied, and the first of those classes is taken."
        return (*self._row_notes, *self._doubts, *([ties] if tied else []))

    @cached_property
    def matrix(self) -> ConfusionMatrix:
        """The matrix of each row's highest class."""
        return ConfusionMatrix._counting(CellRows(self._rows, self._scores.predicted, scores=self._scores))

    @property
    def auc_ovr(self) -> float:
        """The mean of each class's AUC against the rest; NaN if some class has no row."""
        return self._area("ovr").value

    @property
    def auc_ovo(self) -> float:
        """Hand and Till's mean AUC over all pairs of classes, which the classes' sizes do not affect."""
        return self._area("ovo").value

    def auc_interval(self, kind: str = "ovr", *, confidence_level: float = 0.95) -> Estimate:
        """`auc_ovr` or `auc_ovo` with its interval, or with the reason why it has none.

        >>> import evalwidgets as ew
        >>> ew.evaluate_multiclass([0, 1, 2], [[3, 1, 1], [1, 3, 1], [1, 1, 3]]).auc_interval("ovo")
        1.000 (An interval needs two rows of each class, but 0 has one.)
        """
        return cautioned(self._area(kind).interval(Precision(confidence_level).level), self._rows.caution)

    @cached_property
    def _ranks(self) -> Indices:
        """How many classes come ahead of each row's actual one."""
        values, truth = self._scores.values, self._rows.truth
        own, earlier = self._scores.of(truth)[:, None], np.arange(len(self.labels)) < truth[:, None]
        ranks: Indices = ((values > own) | ((values == own) & earlier)).sum(axis=1)
        return ranks

    def top_k_accuracy(self, k: int = 2) -> float:
        """The share of rows whose actual class is among their `k` highest. With `k=1` it is the accuracy.

        >>> import evalwidgets as ew
        >>> ew.evaluate_multiclass([0, 1, 2, 2], [[3, 2, 1]] * 4).top_k_accuracy(2)
        0.5
        """
        return self.top_k_interval(k).value

    def top_k_interval(self, k: int = 2, *, confidence_level: float = 0.95) -> Estimate:
        """`top_k_accuracy` with Wilson's interval.

        >>> import evalwidgets as ew
        >>> ew.evaluate_multiclass([0, 1, 2, 2], [[3, 2, 1]] * 4).top_k_interval(2)
        0.500 (95% interval 0.150 to 0.850; Wilson)
        """
        missed, found = self._rows.tally(self._ranks < whole("k", k, 1), 2)
        hits = binary_matrix((found, 0, missed, 0), replace(self._rows, labels=(False, True)))
        return hits.interval("recall", confidence_level=confidence_level)

    @property
    def is_probability(self) -> bool:
        """Whether each row's scores lie from 0 to 1 and add up to 1."""
        return not self._scores.not_probabilities

    def _probabilities(self, purpose: str) -> ClassScores:
        if why := self._scores.not_probabilities:
            raise InputError(f"{purpose} needs probabilities. {why} Evaluate those of predict_proba instead.")
        return self._scores

    @property
    def log_loss(self) -> float:
        """The mean of −log(the probability given to the true class), clipped as in scikit-learn."""
        given = self._probabilities("Log loss").of(self._rows.truth)
        tiny = float(np.finfo(given.dtype).eps)
        return float(np.average(-np.log(given.astype(np.float64).clip(tiny, 1 - tiny)), weights=self._rows.weights))

    def one_vs_rest(self, label: Hashable) -> Evaluation:
        """This class's score as a two-class result, with its ROC curve, thresholds and calibration.

        >>> import evalwidgets as ew
        >>> ew.evaluate_multiclass(["a", "b", "c"], [[3, 2, 1], [1, 3, 2], [1, 4, 5]]).one_vs_rest("b").auc
        0.5
        """
        index = self.matrix._index(label)
        labels, name = against_rest(self.labels[index]), f"{self.name}: {self.labels[index]}"
        scores = read_scores(Column("y_score", self._scores.values[:, index], str(labels[1])), labels, True)
        truth = (self._rows.truth == index).view(np.int8)
        rows = replace(self._rows, labels=labels, truth=truth, scores={name: scores}, predictions={}, class_scores={})
        return Evaluation(name, Ranking(rows, scores))

    def per_class(self, *names: str | Metric) -> pd.DataFrame:
        """`ConfusionMatrix.per_class`, with each class's `auc` against the rest.

        >>> import evalwidgets as ew
        >>> ew.evaluate_multiclass(["a", "b", "c"], [[3, 2, 1], [1, 3, 2], [1, 4, 5]]).per_class().auc.tolist()
        [1.0, 0.5, 1.0]
        """
        return self.matrix.per_class(*names).assign(auc=self._area("ovr").by_class)

    def rows(self, actual: Hashable, predicted: Hashable) -> pd.DataFrame:
        """The rows of `data` in one cell, most confident first; the truth and the scores if there is no `data`.

        >>> import evalwidgets as ew
        >>> ew.evaluate_multiclass(["a", "b", "c"], [[3, 2, 1], [1, 2, 4], [1, 4, 5]]).rows("b", "c")
          truth predicted    c    b
        1     b         c  4.0  2.0
        """
        return self.matrix.rows(actual, predicted)

    def least_cost(self, costs: ArrayLike) -> CostDecision:
        """Give each row the class with the least expected cost, and see what that saves. Nothing is tuned.

        Parameters
        ----------
        costs : array-like or DataFrame
            K×K, with a row for each actual class, in the order of `labels`. A frame is matched by name.

        Examples
        --------
        >>> import evalwidgets as ew
        >>> ev = ew.evaluate_multiclass([0, 1, 2], [[0.9, 0.1, 0], [0.1, 0.9, 0], [0, 0.6, 0.4]])
        >>> ev.least_cost([[0, 1, 1], [1, 0, 1], [9, 9, 0]])
        Deciding by least expected cost changes 1 row and saves 9: the total goes from 9 to 0.
        """
        self._probabilities("Deciding by expected cost")
        return CostDecision._of(self.matrix._cell_rows, read_cost_matrix(costs, self.labels))


def evaluate_multiclass(
    y_true: Any,
    y_score: Any,
    *,
    labels: Iterable[Hashable] | None = None,
    name: str | None = None,
    data: Any = None,
    sample_weight: Any = None,
    groups: Any = None,
    missing: str = "raise",
) -> MulticlassEvaluation:
    """Evaluate one model's scores for 3 to 2,000 classes.

    Parameters
    ----------
    y_true : array-like or column name
        Each row's actual class.
    y_score : array-like, data frame or list of column names
        A column for each class, such as `predict_proba` gives. A frame's columns match the classes by name, and an
        array's follow `labels`.
    labels : sequence, optional
        The classes and their order; by default those found, sorted.
    name, data, sample_weight, groups, missing
        As in `evaluate`.

    Examples
    --------
    >>> import evalwidgets as ew
    >>> ew.evaluate_multiclass(["a", "b", "c"], [[0.8, 0.1, 0.1], [0.5, 0.4, 0.1], [0.1, 0.2, 0.7]])
    Model: 3 rows, 3 classes
    Accuracy 0.667 (95% interval 0.208 to 0.939; Wilson)
    Macro AUC 1.000 against the rest, 1.000 over pairs
    """
    name = "Model" if name is None else str(name)
    options = {"data": data, "labels": labels, "sample_weight": sample_weight, "groups": groups}
    rows = read_rows(y_true, {name: y_score}, {}, missing=missing, classes="many", **options)
    evaluation = MulticlassEvaluation(name, rows)
    evaluation._warn()
    return evaluation
