"""The data behind a view: one or more two-class models on the same rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalwidgets.charts.curves import Series
from evalwidgets.charts.theme import model_color
from evalwidgets.core.comparison import Comparison
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.errors import InputError
from evalwidgets.core.evaluation import Evaluation
from evalwidgets.core.formula import CELLS, Floats
from evalwidgets.core.thresholds import starting_threshold
from evalwidgets.panels.settings import Shared, Tuning, WireNumber, number_from_wire, number_to_wire

Result = ConfusionMatrix | Evaluation | Comparison


@dataclass(frozen=True, eq=False)
class Model:
    """One model of a subject: scores, or only the counts of its hard labels."""

    index: int
    name: str
    result: Evaluation | ConfusionMatrix

    @property
    def scored(self) -> bool:
        """Whether it has a threshold to move."""
        return isinstance(self.result, Evaluation)

    @property
    def evaluation(self) -> Evaluation:
        """Its scores, for what cannot do without them."""
        if not isinstance(self.result, Evaluation):
            raise InputError("This needs scores, and here are only labels or counts. Use evaluate(y_true, y_score).")
        return self.result

    @property
    def series(self) -> Series:
        """The model as charts take it."""
        return Series(self.index, self.evaluation)

    @cached_property
    def sent(self) -> NDArray[np.intp]:
        """The indices of the sweep that the browser holds, and that figures draw."""
        return self.evaluation._sweep.thinned()

    def points(self, indices: NDArray[np.intp]) -> dict[str, Floats]:
        """The operating points at some indices of the sweep: `OperatingPoint` in `frontend/src/sweep.ts`."""
        sweep = self.evaluation._sweep
        following = sweep.thresholds[np.minimum(indices + 1, len(sweep) - 1)]
        return {
            "threshold": sweep.thresholds[indices],
            "beyond": np.where(indices + 1 < len(sweep), following, np.nan),
            "tp": sweep.tp[indices],
            "fp": sweep.fp[indices],
            "hull": np.isin(indices, sweep.hull()).astype(np.float64),
        }

    def exact(self, threshold: WireNumber) -> dict[str, WireNumber] | None:
        """The threshold's operating point, if the browser does not hold it."""
        if not self.scored:
            return None
        index = self.evaluation._sweep.index_at(number_from_wire(threshold))
        if index in self.sent:
            return None
        return {name: number_to_wire(column[0]) for name, column in self.points(np.array([index])).items()}

    def to_wire(self) -> dict[str, Any]:
        """`ModelWire` in `frontend/src/store.ts`. Its size has a bound, however many rows there are."""
        wire: dict[str, Any] = {
            "name": self.name,
            "color": model_color(self.index),
            "labels": [str(label) for label in self.result.labels],
            "no_intervals": self.result._no_intervals,
        }
        if isinstance(self.result, ConfusionMatrix):
            return wire | {"sweep": None, "counts": {cell: float(getattr(self.result, cell)) for cell in CELLS}}
        dtype, points = self.result._sweep.dtype, self.points(self.sent)
        sweep = {
            "columns": list(points),
            "values": np.array(list(points.values()), "<f8").tobytes(),
            "greater_is_positive": self.result.greater_is_positive,
            "precision": np.finfo(dtype if dtype.kind == "f" else np.float64).nmant + 1,
        }
        return wire | {"sweep": sweep, "counts": None}


def _moved_thresholds(thresholds: list[WireNumber], moves: Mapping[Model, Any]) -> list[WireNumber]:
    """The list of thresholds with some models' replaced, once each new one is known to be usable."""
    moved = list(thresholds)
    for model, threshold in moves.items():
        model.evaluation._sweep.index_at(threshold)
        moved[model.index] = number_to_wire(float(threshold))
    return moved


class Subject:
    """A result, seen as a list of models."""

    def __init__(self, result: Result) -> None:
        if isinstance(result, Comparison):
            named = [(name, result[name]) for name in result.names]
        elif isinstance(result, Evaluation):
            named = [(result.name, result)]
        elif isinstance(result, ConfusionMatrix):
            named = [("Confusion matrix", result)]
        else:
            raise InputError(
                f"Expected a result of evaluate or compare, or a ConfusionMatrix, but got {type(result).__name__}. "
                "To start from labels and scores, call one of those first, or a widget's from_predictions."
            )
        self.result = result
        self.models = tuple(Model(index, str(name), each) for index, (name, each) in enumerate(named))

    @property
    def comparison(self) -> Comparison:
        """The result, for what needs two models."""
        if not isinstance(self.result, Comparison):
            raise InputError("This needs two or more models. Use compare(y_true, {'A': …, 'B': …}).")
        return self.result

    def find(self, name: object = None) -> Model:
        """The model of that name; the first by default."""
        for model in self.models:
            if name is None or model.name == str(name):
                return model
        raise InputError(f"There is no model {name!r}. The models are {', '.join(repr(m.name) for m in self.models)}.")

    def exact(self, thresholds: list[WireNumber]) -> list[dict[str, WireNumber] | None]:
        """The operating points that the browser lacks for these thresholds."""
        return [model.exact(threshold) for model, threshold in zip(self.models, thresholds, strict=True)]

    def read_thresholds(self, given: object, models: Sequence[Model]) -> dict[Model, Any]:
        """Thresholds by model, from `{name: threshold}`, or from one number for all of `models`."""
        if isinstance(given, Mapping):
            return {self.find(name): threshold for name, threshold in given.items()}
        return {} if given is None else dict.fromkeys(models, given)

    def moved(self, settings: Shared, moves: Mapping[Model, Any]) -> dict[str, Any]:
        """The changes that set some models' thresholds, which also takes those models out of what-if mode."""
        thresholds, edit = _moved_thresholds(settings["thresholds"], moves), settings["edit"]
        edit_ends = edit is not None and any(model.index == edit["model"] for model in moves)
        return {"thresholds": thresholds, "exact": self.exact(thresholds), "edit": None if edit_ends else edit}

    def start(self, chosen: Mapping[Model, Any]) -> Shared:
        """The settings before anyone has changed them, with the usual starting threshold where none is `chosen`."""
        starts = [starting_threshold(m.evaluation) if m.scored and m not in chosen else None for m in self.models]
        thresholds = _moved_thresholds([number_to_wire(start.threshold) if start else None for start in starts], chosen)
        tuned = [
            Tuning(threshold=threshold, goal={"objective": "youden", "constraint": None})
            if start and start.tuned
            else None
            for start, threshold in zip(starts, thresholds, strict=True)
        ]
        costs = {"tp": 0.0, "fp": 1.0, "fn": 1.0, "tn": 0.0}
        exact = self.exact(thresholds)
        return Shared(thresholds=thresholds, tuned=tuned, edit=None, costs=costs, prevalence=None, exact=exact)
