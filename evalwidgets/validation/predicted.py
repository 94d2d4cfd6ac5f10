"""What a model said about some rows, and the core's results for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evalwidgets.core.class_scores import read_class_scores
from evalwidgets.core.columns import Codes, Column, Indices
from evalwidgets.core.comparison import Comparison
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.evaluation import Evaluation
from evalwidgets.core.folding import Folding
from evalwidgets.core.inputs import LabelRows
from evalwidgets.core.multiclass import MulticlassEvaluation
from evalwidgets.core.operating_point import label_matrix
from evalwidgets.core.ranking import Ranking
from evalwidgets.core.scores import read_scores

Result = Evaluation | MulticlassEvaluation | ConfusionMatrix


class Outputs(NamedTuple):
    """Predicted classes, and any scores: one a row for two classes, and otherwise a column a class."""

    codes: Codes
    scores: NDArray[Any] | None
    probabilities: bool
    greater_is_positive: bool = True

    def take(self, members: Indices) -> "Outputs":
        """The outputs for some of the rows."""
        return self._replace(codes=self.codes[members], scores=None if self.scores is None else self.scores[members])

    @staticmethod
    def joined(parts: Sequence["Outputs"]) -> "Outputs":
        """Several folds' outputs, end to end. There are scores only if every fold has them."""
        scores = [part.scores for part in parts if part.scores is not None]
        return parts[0]._replace(
            codes=np.concatenate([part.codes for part in parts]),
            scores=np.concatenate(scores) if len(scores) == len(parts) else None,
        )


def with_outputs(rows: LabelRows, models: Mapping[str, Outputs]) -> LabelRows:
    """The rows with each model's scores, or with its labels if it has no scores."""
    scores, class_scores, predictions = {}, {}, {}
    for name, each in models.items():
        if each.scores is None:
            predictions[name] = each.codes
        elif each.scores.ndim == 1:
            scores[name] = read_scores(Column("y_score", each.scores), rows.labels, each.greater_is_positive)
        else:
            class_scores[name] = read_class_scores(Column("y_score", each.scores), rows.labels)
            predictions[name] = class_scores[name].predicted
    return replace(rows, scores=scores, class_scores=class_scores, predictions=predictions)


@dataclass(frozen=True, eq=False)
class Predicted:
    """One model on one set of rows."""

    name: str
    rows: LabelRows
    outputs: Outputs

    @cached_property
    def matrix(self) -> ConfusionMatrix:
        """The matrix of the predicted labels."""
        return label_matrix(replace(self.rows, predictions={self.name: self.outputs.codes}), self.name)

    @cached_property
    def result(self) -> Result:
        """The evaluation of the scores, or the matrix where there are none."""
        rows = with_outputs(self.rows, {self.name: self.outputs})
        if rows.class_scores:
            return MulticlassEvaluation(self.name, rows)
        return Evaluation(self.name, Ranking(rows, rows.scores[self.name])) if rows.scores else self.matrix

    def labelled(self) -> "Predicted":
        """The same without its scores."""
        return replace(self, outputs=self.outputs._replace(scores=None, probabilities=False))


def side_by_side(models: Sequence[Predicted]) -> LabelRows:
    """The rows that several models share, with all their outputs."""
    return with_outputs(models[0].rows, {model.name: model.outputs for model in models})


def comparison(models: Sequence[Predicted], folding: Folding | None = None) -> Comparison:
    """Several models on the same rows."""
    return Comparison(replace(side_by_side(models), folding=folding))
