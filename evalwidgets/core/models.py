"""The part of a `Comparison` that holds the models: their names, their thresholds and where they agree."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from evalwidgets.core import binning, paging
from evalwidgets.core.columns import Flags, Indices, listing
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.errors import InputError
from evalwidgets.core.evaluation import Evaluation
from evalwidgets.core.inputs import LabelRows
from evalwidgets.core.metrics import Metric, find_metric
from evalwidgets.core.multiclass import MulticlassEvaluation
from evalwidgets.core.operating_point import label_matrix
from evalwidgets.core.options import choice
from evalwidgets.core.paired import Agreement, Joint
from evalwidgets.core.ranking import Ranking
from evalwidgets.core.scorer import OnRows
from evalwidgets.core.scores import rounded_threshold
from evalwidgets.core.sorting import stable_order
from evalwidgets.core.source import frame_columns

Thresholds: TypeAlias = "Mapping[str, float] | pd.Series[float] | None"


def named_models(argument: str, models: Any) -> list[tuple[str, Any]]:
    """Each model's name and values, from a mapping, a frame, or a list of column names or named Series."""
    if models is None:
        return []
    if isinstance(models, Mapping):
        return [(str(name), values) for name, values in models.items()]
    parts = [models] if isinstance(models, str) else frame_columns(models) or models
    if isinstance(parts, list | tuple | pd.Index):
        names = [part if isinstance(part, str) else getattr(part, "name", None) for part in parts]
        if all(name not in (None, "") for name in names):
            return [(str(name), part) for name, part in zip(names, parts, strict=True)]
    raise InputError(
        f"{argument} must name each model: pass {{'A': values, 'B': values}}, or a list of column names with data=."
    )


@dataclass(frozen=True, eq=False, repr=False)
class Models(OnRows):
    """Several models' scores or predicted labels on the same rows."""

    _checked: LabelRows

    @property
    def _rows(self) -> LabelRows:
        return self._checked

    @cached_property
    def _evaluations(self) -> dict[str, Evaluation]:
        return {name: Evaluation(name, Ranking(self._rows, scores)) for name, scores in self._rows.scores.items()}

    @cached_property
    def _multiclass(self) -> dict[str, MulticlassEvaluation]:
        return {name: MulticlassEvaluation(name, self._rows) for name in self._rows.class_scores}

    @cached_property
    def _last_joint(self) -> dict[object, Joint]:
        return {}

    @property
    def names(self) -> tuple[str, ...]:
        """The models, in the order given."""
        return (*self._rows.scores, *self._rows.predictions)

    @property
    def has_scores(self) -> bool:
        """Whether every model has one score a row, and so a ROC curve and a threshold."""
        return not self._rows.predictions

    @property
    def _doubts(self) -> tuple[str, ...]:
        evaluations: list[Evaluation | MulticlassEvaluation] = [*self._evaluations.values(), *self._multiclass.values()]
        return tuple(doubt for evaluation in evaluations for doubt in evaluation._doubts)

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences that belong wherever these results are shown."""
        return self._row_notes + binning.notes(each._binning for each in self._evaluations.values()) + self._doubts

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, name: str) -> Evaluation | MulticlassEvaluation | ConfusionMatrix:
        name = self._name(name)
        return self._evaluations.get(name) or self._multiclass.get(name) or label_matrix(self._rows, name)

    def _name(self, name: object) -> str:
        if str(name) not in self.names:
            raise InputError(f"There is no model {name!r}. The models are {listing(self.names, 30)}.")
        return str(name)

    def _pair(self, a: str | None, b: str | None) -> tuple[str, str]:
        """Two names, where each one left out is the first other model."""
        second = None if b is None else self._name(b)
        first = next(name for name in self.names if name != second) if a is None else self._name(a)
        return first, next(name for name in self.names if name != first) if second is None else second

    def _scored(self, name: str) -> Evaluation:
        if name in self._multiclass:
            raise InputError(
                f"{name!r} scores {len(self.labels):,} classes, so it has no single ROC curve or threshold. Compare it "
                f"with mcnemar() or auc_test(), or choose a class, as in cmp[{name!r}].one_vs_rest({self.labels[0]!r})."
            )
        if name not in self._evaluations:
            raise InputError(
                f"{name!r} has predicted labels, and so no ROC curve or threshold. Compare it with mcnemar() or "
                "difference(), or pass its scores as y_score."
            )
        return self._evaluations[name]

    def _given(self, thresholds: Thresholds) -> dict[str, float]:
        """The user's thresholds, each of which must belong to a model with scores."""
        if thresholds is None:
            return {}
        if not isinstance(thresholds, Mapping | pd.Series):
            example = dict.fromkeys(self._evaluations, 0.5)
            raise InputError(f"thresholds must map models to thresholds, as in {example}, but is {thresholds!r}.")
        return {self._scored(self._name(each)).name: value for each, value in thresholds.items()}

    def _threshold(self, name: str, thresholds: Thresholds) -> float | None:
        """A model's threshold as given, or its starting one; None for predicted labels."""
        given = self._given(thresholds)
        if name not in self._evaluations:
            return None
        evaluation = self._evaluations[name]
        return rounded_threshold(evaluation._or_start(given.get(name)), evaluation._ranking.scores.dtype)

    def _matrix(self, name: str, thresholds: Thresholds) -> ConfusionMatrix:
        threshold = self._threshold(name, thresholds)
        return label_matrix(self._rows, name) if threshold is None else self._scored(name).at(threshold)

    def _right(self, name: str, threshold: float | None) -> Flags:
        rows = self._rows
        right: Flags = rows.truth == (
            rows.predictions[name] if threshold is None else rows.scores[name].flagged(threshold)
        )
        return right

    def _joint(self, a: str | None, b: str | None, thresholds: Thresholds) -> Joint:
        """The last one is kept, so that several questions at the same thresholds cost one pass over the rows."""
        key = tuple((name, self._threshold(name, thresholds)) for name in self._pair(a, b))
        joint = self._last_joint.get(key)
        if joint is None:
            joint = Joint.of(self._rows, *(self._right(*side) for side in key))
            self._last_joint.clear()
            self._last_joint[key] = joint
        return joint

    def agreement(self, a: str | None = None, b: str | None = None, *, thresholds: Thresholds = None) -> Agreement:
        """How many rows both models get right, only `a`, only `b`, and neither.

        >>> import evalwidgets as ew
        >>> ew.compare([0, 1, 0, 1], y_pred={"A": [0, 1, 0, 1], "B": [0, 1, 1, 0]}).agreement()
        Agreement(both=2, only_a=2, only_b=0, neither=0)
        """
        return self._joint(a, b, thresholds).agreement()

    def matched_threshold(
        self, metric: str | Metric, a: str | None = None, b: str | None = None, *, threshold: float | None = None
    ) -> float:
        """The threshold of `b` that comes nearest to the value that `a` has for a metric at its `threshold`.

        Of equally near ones, it is the one that does best by `b`: no other finds more positives for no more errors.

        >>> import evalwidgets as ew
        >>> cmp = ew.compare([0, 0, 1, 1], {"A": [0.1, 0.4, 0.35, 0.8], "B": [10, 20, 30, 40]})
        >>> cmp.matched_threshold("recall", "A", "B", threshold=0.35)
        30.0
        """
        (a, b), metric = self._pair(a, b), find_metric(metric)
        target = self._matrix(a, None if threshold is None else {a: threshold}).metric(metric)
        sweep = self._scored(b)._sweep
        distance = abs(metric._compute(*sweep.cells()) - target)
        if np.isnan(distance).all():
            raise InputError(f"{metric.key} is undefined for {a!r} here. Move its threshold, or match another metric.")
        return float(sweep.thresholds[sweep.best_of(np.flatnonzero(distance <= np.nanmin(distance) + 1e-13))])

    def _segment(
        self, segment: str, a: str | None, b: str | None, thresholds: Thresholds
    ) -> tuple[Indices, paging.Outputs]:
        """A segment's rows, and both models' outputs. Scales differ, so confidence is counted in rows."""
        chosen = np.flatnonzero(self._joint(a, b, thresholds).rows_in(choice("segment", segment, Agreement._fields)))
        outputs: paging.Outputs = {**self._rows.scores, **self._rows.predictions}
        margins = np.zeros(len(chosen))
        for name in self._pair(a, b):
            if (threshold := self._threshold(name, thresholds)) is not None:
                ranking = self._scored(name)._ranking
                flagged, places = ranking.sweep.tp + ranking.sweep.fp, ranking.sweep_indices[chosen]
                margins += abs((flagged[places - 1] + flagged[places]) / 2 - flagged[ranking.sweep.index_at(threshold)])
        return chosen[stable_order(-margins)], {name: outputs[name] for name in self._pair(a, b)}

    def rows(
        self, segment: str, a: str | None = None, b: str | None = None, *, thresholds: Thresholds = None
    ) -> pd.DataFrame:
        """The rows that "both" models get right, "only_a", "only_b" or "neither", furthest from the thresholds first.

        >>> import evalwidgets as ew
        >>> ew.compare([0, 1, 0], {"A": [0.1, 0.9, 0.2], "B": [0.3, 0.8, 0.6]}).rows("only_a")
           truth    A    B
        2      0  0.2  0.6
        """
        return paging.frame(self._rows, *self._segment(segment, a, b, thresholds))

    def _page(
        self,
        segment: str,
        a: str | None = None,
        b: str | None = None,
        *,
        thresholds: Thresholds = None,
        start: int = 0,
        size: int = 10,
    ) -> tuple[int, pd.DataFrame]:
        """How many rows a segment has, and one page of them, which always shows the truth and both models."""
        return paging.page(self._rows, *self._segment(segment, a, b, thresholds), start, size)
