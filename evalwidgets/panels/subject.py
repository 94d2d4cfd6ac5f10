"""The data behind a view: one or more models on the same rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evalwidgets.charts.curves import Series
from evalwidgets.charts.theme import model_color
from evalwidgets.core.averaging import WHOLE_FORMULAS
from evalwidgets.core.cell_rows import UNNAMED
from evalwidgets.core.columns import Floats
from evalwidgets.core.comparison import Comparison
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.costs import Cost, Costs
from evalwidgets.core.errors import InputError
from evalwidgets.core.evaluation import Evaluation
from evalwidgets.core.formula import CELLS
from evalwidgets.core.multiclass import MulticlassEvaluation
from evalwidgets.core.options import share
from evalwidgets.core.subgroups import read_subgroups
from evalwidgets.core.thresholds import starting_threshold
from evalwidgets.panels.classes import Classes, order_by_confusion
from evalwidgets.panels.settings import Shared, Tuning, WireNumber, number_from_wire, number_to_wire

Result = ConfusionMatrix | Evaluation | MulticlassEvaluation | Comparison


@dataclass(frozen=True, eq=False)
class Model:
    """One model of a subject: scores, or only the counts of its hard labels."""

    index: int
    name: str
    result: Evaluation | ConfusionMatrix
    amounts: dict[str, Floats] = field(
        default_factory=dict
    )  # For each cell with a cost a row, its sum along the sweep.
    scores: MulticlassEvaluation | None = None  # Of more than two classes, whose matrix is then the `result`.

    @property
    def has_rows(self) -> bool:
        """Whether it can list the rows behind its counts."""
        return isinstance(self.result, Evaluation) or self.result._behind is not None

    @property
    def multiclass(self) -> MulticlassEvaluation:
        """Its scores for more than two classes, for what cannot do without them."""
        if self.scores is None:
            raise InputError("This needs scores, and here are only labels or counts. Use evaluate_multiclass.")
        return self.scores

    @property
    def scored(self) -> bool:
        """Whether it has a threshold to move."""
        return isinstance(self.result, Evaluation)

    @property
    def evaluation(self) -> Evaluation:
        """Its scores, for what cannot do without them."""
        if self.scores is not None:
            raise InputError(
                f"This needs two classes, and there are {len(self.scores.labels):,}. Use explore(result) for them all, "
                f"or set one against the rest, as in result.one_vs_rest({self.scores.labels[0]!r})."
            )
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
            **{f"amount_{cell}": sums[indices] for cell, sums in self.amounts.items()},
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
            "has_rows": self.has_rows,
            "no_intervals": self.result._no_intervals,
        }
        if isinstance(self.result, ConfusionMatrix):
            counts = np.ravel(self.result.counts)
            filled = np.flatnonzero(counts)
            return wire | {"sweep": None, "cells": {"places": filled.tolist(), "counts": counts[filled].tolist()}}
        dtype, points = self.result._sweep.dtype, self.points(self.sent)
        sweep = {
            "columns": list(points),
            "values": np.array(list(points.values()), "<f8").tobytes(),
            "complete": len(self.sent) == len(self.result._sweep),
            "whole_hull": bool(points["hull"].sum() == len(self.result._sweep.hull())),
            "greater_is_positive": self.result.greater_is_positive,
            "precision": np.finfo(dtype if dtype.kind == "f" else np.float64).nmant + 1,
        }
        return wire | {"sweep": sweep, "cells": None}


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
        elif isinstance(result, Evaluation | MulticlassEvaluation):
            named = [(result.name, result)]
        elif isinstance(result, ConfusionMatrix):
            column = result._behind.name if result._behind else UNNAMED
            named = [("Confusion matrix" if column == UNNAMED else column, result)]
        else:
            raise InputError(
                f"Expected a result of evaluate or compare, or a ConfusionMatrix, but got {type(result).__name__}. "
                "To start from labels and scores, call one of those first, or a widget's from_predictions."
            )
        self.result = result
        self.row_costs: dict[str, Cost] = {}
        self.models = tuple(
            Model(index, name, each.matrix, scores=each)
            if isinstance(each, MulticlassEvaluation)
            else Model(index, name, each)
            for index, (name, each) in enumerate(named)
        )

    @property
    def has_many_classes(self) -> bool:
        """Whether the result itself has more than two classes."""
        return any(len(model.result.labels) > 2 for model in self.models)

    @cached_property
    def by_confusion(self) -> list[int]:
        """The classes' ids, with those that the models mistake for one another side by side. No edit moves them."""
        if not self.has_many_classes:
            return [0, 1]
        return order_by_confusion(np.sum([cast(ConfusionMatrix, m.result)._real for m in self.models], axis=0))

    def many_classes(self, settings: Shared | None = None) -> Classes | None:
        """The first model's classes under any edit, if there are more than two."""
        own, edit = self.models[0].result if self.models else None, settings["edit"] if settings else None
        if not isinstance(own, ConfusionMatrix):
            return None
        classes = Classes.of(own, edit if edit and edit["model"] == 0 else None)
        return classes if len(classes.ids) > 2 else None

    def priced(self, costs: Any, settings: Shared | None = None) -> dict[str, Any]:
        """The change that sets the costs: `Costs` for two classes, and a K×K table for more."""
        classes = self.many_classes(settings)
        return {"costs": self.adopt(costs)} if classes is None else {"class_costs": classes.cost_cells(costs)}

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
        if isinstance(given, Mapping | pd.Series):
            return {self.find(name): threshold for name, threshold in given.items()}
        if isinstance(given, list | tuple):
            raise InputError(f"Give one threshold, or a dict of them by the models' names, but not {given!r}.")
        return {} if given is None else dict.fromkeys([model for model in models if model.scored] or models, given)

    def moved(self, settings: Shared, moves: Mapping[Model, Any]) -> dict[str, Any]:
        """The changes that set some models' thresholds, which also takes those models out of what-if mode."""
        thresholds, edit = _moved_thresholds(settings["thresholds"], moves), settings["edit"]
        edit_ends = edit is not None and any(model.index == edit["model"] for model in moves)
        return {"thresholds": thresholds, "exact": self.exact(thresholds), "edit": None if edit_ends else edit}

    def adopt(self, costs: Costs) -> dict[str, float]:
        """Take over the costs that are a value a row, and return the setting for the rest, where those stand as 1."""
        if not isinstance(costs, Costs):
            raise InputError(f"costs must be given as Costs(fp=…, fn=…), but is {costs!r}.")
        amounts = [model.evaluation._amounts(costs) if costs._per_row else {} for model in self.models]
        for model, sums in zip(self.models, amounts, strict=True):
            model.amounts.clear()
            model.amounts.update(sums)
        self.row_costs = {cell: getattr(costs, cell) for cell in amounts[0]}
        return {cell: 1.0 if cell in self.row_costs else getattr(costs, cell) for cell in CELLS}

    def costs(self, settings: Shared) -> Costs:
        """The costs in force."""
        return Costs(**settings["costs"] | self.row_costs)

    def start(self, chosen: Mapping[Model, Any], costs: object = None) -> Shared:
        """The settings before anyone has changed them, with the usual starting threshold where none is `chosen`."""
        starts = [starting_threshold(m.evaluation) if m.scored and m not in chosen else None for m in self.models]
        thresholds = _moved_thresholds([number_to_wire(start.threshold) if start else None for start in starts], chosen)
        start = Shared(
            thresholds=thresholds,
            tuned=[
                Tuning(threshold=threshold, goal=None) if start and start.tuned else None
                for start, threshold in zip(starts, thresholds, strict=True)
            ],
            edit=None,
            costs=self.adopt(Costs(fp=1, fn=1)),
            class_costs={},
            prevalence=None,
            selection=None,
            choice=0,
            exact=[],
        )
        changes = {} if costs is None else self.priced(costs)
        return cast(Shared, {**start, **changes, "exact": self.exact(thresholds)})

    def reweighting(self, prevalence: object, settings: Shared) -> float | None:
        """A prevalence as it is stored, once every model is known to have both classes to reweight."""
        if prevalence is None:
            return None
        if self.has_many_classes or self.many_classes(settings):
            raise InputError("prevalence needs two classes. Set one against the rest first, with one_vs_rest(label).")
        checked = share("prevalence", prevalence)
        first, edit = self.models[0].result, settings["edit"]
        matrix = first if isinstance(first, ConfusionMatrix) else first.at(0)
        (ConfusionMatrix(edit["counts"]) if edit else matrix).at_prevalence(checked)
        return checked

    def check_subgroups(self, by: Any) -> None:
        """Refuse now what would otherwise fail only when its tab is opened."""
        if self.has_many_classes:
            raise InputError("by needs two classes. Set one against the rest first, with one_vs_rest(label).")
        read_subgroups(self.models[0].evaluation._rows, by)

    def to_wire(self, start: Shared) -> dict[str, Any]:
        """`Subject` in `frontend/src/store.ts`."""
        names = {cell: cost if isinstance(cost, str) else "amount" for cell, cost in self.row_costs.items()}
        classes = {"by_confusion": self.by_confusion, "formulas": WHOLE_FORMULAS}
        return {"models": [model.to_wire() for model in self.models], "start": start, "row_costs": names, **classes}
