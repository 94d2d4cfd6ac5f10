"""What a view of a validation result is made of, and the pieces that such views share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pandas as pd

from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.formatting import format_metric
from evalwidgets.core.metrics import METRICS
from evalwidgets.panels import class_twins
from evalwidgets.panels.blocks import Block, Card, Matrix, Note, Stack
from evalwidgets.panels.class_blocks import ClassMatrix
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.settings import DEFAULT_DISPLAY, Settings
from evalwidgets.panels.subject import Subject
from evalwidgets.panels.twins import matrix_grid
from evalwidgets.validation.results import Validation
from evalwidgets.validation.rivals import ValidationComparison

_MOST_CLASSES = 10


@dataclass(frozen=True, eq=False)
class Story:
    """A whole view, and its parts by the kinds that `plot` knows them by, each with its numbers.

    `values` are what Python calls the choices, and `matrices` the matrix of each.
    """

    card: Card
    kind: str
    parts: Mapping[str, tuple[Block, pd.DataFrame]]
    values: Sequence[Any]
    matrices: Sequence[ConfusionMatrix]
    start: int = 0


def still_matrix(matrix: ConfusionMatrix) -> Block:
    """A stored matrix as a grid; with many classes, its accuracy alone, since a copy goes out for every choice."""
    if len(matrix.labels) > _MOST_CLASSES:
        accuracy = format_metric(matrix.metric("accuracy"))
        return Note(
            f"{accuracy}. For so many classes, pass this widget's .matrix to ConfusionMatrixWidget.", "Accuracy:"
        )
    subject = Subject(matrix)
    start = subject.start({})
    scene = Scene(subject, start, cast(Settings, {**start, **DEFAULT_DISPLAY}), METRICS)
    if len(matrix.labels) == 2:
        return matrix_grid(Matrix(0, compact=True), scene)
    return class_twins.matrix_grid(ClassMatrix(0, compact=True), scene)


def remarks(notes: Iterable[str]) -> Stack:
    """A result's notes."""
    return Stack(tuple(Note(text) for text in notes))


def findings(sentences: Sequence[str]) -> Note:
    """What a result shows, with its first sentence in bold."""
    headline, stop, rest = " ".join(sentences).partition(". ")
    return Note(rest, headline + stop.strip(), "verdict") if rest else Note(headline, tone="verdict")


def models_of(result: Any) -> list[Any]:
    """Each model's own result, whether one was validated or several."""
    return [result[name] for name in result] if isinstance(result, ValidationComparison) else [result]


def title_of(models: Sequence[Validation]) -> str:
    """The heading of a view of these models."""
    return " against ".join(model.name for model in models) if len(models) <= 2 else f"{len(models):,} models"


def column(frame: pd.DataFrame, name: str) -> Any:
    """A column as a chart's channel."""
    return frame[name].to_numpy(np.float64)
