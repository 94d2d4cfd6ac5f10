"""What widgets of one model let Python read and set."""

from typing import Any

import numpy as np

from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.errors import InputError
from evalwidgets.panels.subject import Model
from evalwidgets.widgets.decisions import DecisionWidget
from evalwidgets.widgets.derived import Derived


class ModelWidget(DecisionWidget):
    """A view of one model."""

    @property
    def _model(self) -> Model:
        return self._focus().first

    def _threshold(self) -> float | None:
        """The score from which a row is predicted positive; None where there are no scores."""
        return self._scene().threshold(self._model.index) if self._model.scored else None

    def _set_threshold(self, threshold: Any) -> None:
        self._open_state().move({self._model: threshold})

    def _matrix(self) -> ConfusionMatrix:
        """The matrix on show: the threshold's, or the edited one."""
        return self._scene().matrix(self._model.index)

    def _counts(self) -> list[list[float]]:
        """`[[TN, FP], [FN, TP]]`. Setting them edits the matrix."""
        counts: list[list[float]] = np.asarray(self._matrix().counts).tolist()
        return counts

    def _set_counts(self, counts: Any) -> None:
        state = self._open_state()
        table = np.asarray((counts if isinstance(counts, ConfusionMatrix) else ConfusionMatrix(counts)).counts)
        if table.shape != (2, 2):
            raise InputError(f"counts must be [[TN, FP], [FN, TP]], but has {len(table)} classes.")
        state.change({"edit": {"model": self._model.index, "counts": table.tolist()}, "prevalence": None})

    def _edited(self) -> bool:
        """Whether counts have been typed over the model's own."""
        return self._scene().edited(self._model.index) is not None

    threshold = Derived(_threshold, _set_threshold)
    matrix = Derived(_matrix)
    counts = Derived(_counts, _set_counts)
    edited = Derived(_edited)
