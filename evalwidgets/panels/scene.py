"""A subject under some settings: what turns live words, channels and conditions into values.

`frontend/src/scene.ts` and `model.ts` do the same in the browser.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from evalwidgets.charts.description import Phrase, Points, Value, Words, tree_of
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.costs import Costs
from evalwidgets.core.formatting import format_count, format_metric, format_percent, format_signed, significant
from evalwidgets.core.formula import CELLS, evaluate
from evalwidgets.core.metrics import Metric
from evalwidgets.core.sweep import Sweep
from evalwidgets.core.wording import baseline_warning
from evalwidgets.panels.blocks import When
from evalwidgets.panels.classes import Classes
from evalwidgets.panels.points import Variables, as_steps, cheapest, priced
from evalwidgets.panels.settings import Edit, Settings, Shared, number_from_wire
from evalwidgets.panels.subject import Model, Subject

_FORMATS: dict[str, Callable[[float], str]] = {
    "metric": format_metric,
    "signed": format_signed,
    "count": format_count,
    "percent": format_percent,
}


def rough(threshold: float) -> str:
    """An end of a range of thresholds, which is no rule and needs few digits."""
    return significant(threshold, 3).replace("inf", "∞")


def describe_threshold(threshold: float, sweep: Sweep) -> str:
    """The threshold with as few digits as flag the same rows, so that a printed rule is the true one."""
    if math.isinf(threshold):
        return rough(threshold)
    if float(typed := significant(threshold, 6)) == threshold:
        return typed
    # Where rounding to the nearest would unflag a row, rounding towards the next score may not.
    nudge = 5 * 10.0 ** math.floor(math.log10(abs(threshold))) * (1 if sweep.greater_is_positive else -1)
    texts = (significant(threshold - by * nudge / 10**digits, digits) for digits in range(3, 18) for by in (0, 1))
    return next(text for text in texts if sweep.index_at(float(text)) == sweep.index_at(threshold))


def describe_rule(threshold: float, sweep: Sweep) -> str:
    """Which scores a threshold flags, as in "≥ 0.35"."""
    if threshold == sweep.thresholds[0]:
        return "flag nobody"
    return f"{'≥' if sweep.greater_is_positive else '≤'} {describe_threshold(threshold, sweep)}"


@dataclass(frozen=True)
class Scene:
    """A subject, where its settings began and where they stand, and the metrics that its view knows by key."""

    subject: Subject
    start: Shared
    settings: Settings
    metrics: Mapping[str, Metric]
    by: Any = None  # The subgroups that the view reports on.

    @property
    def costs(self) -> Costs:
        """The costs in force."""
        return self.subject.costs(self.settings)

    @property
    def pair(self) -> tuple[Model, ...]:
        """Models A and B, or A alone."""
        names = self.settings["pair"]
        if names is None:
            return self.subject.models[:2]
        return tuple(self.subject.find(name) for name in names if name is not None)

    def thresholds(self, models: Iterable[Model]) -> dict[str, float] | None:
        """Some models' thresholds, as a comparison takes them."""
        return {model.name: self.threshold(model.index) for model in models if model.scored} or None

    def threshold(self, model: int) -> float:
        """A model's threshold."""
        return number_from_wire(self.settings["thresholds"][model])

    def edited(self, model: int) -> ConfusionMatrix | None:
        """The matrix typed over a model's own, if there is one."""
        return None if self._edit(model) is None else self.classes(model).matrix

    def _edit(self, model: int) -> Edit | None:
        edit = self.settings["edit"]
        return edit if edit and edit["model"] == model else None

    @cached_property
    def _classes(self) -> dict[int, Classes]:
        return {}

    def classes(self, model: int) -> Classes:
        """A model's classes and counts, under any edit."""
        if model not in self._classes:
            self._classes[model] = Classes.of(self.counted(model), self._edit(model))
        return self._classes[model]

    def has_many_classes(self, model: int) -> bool:
        """Whether a model's matrix has more than two classes, as it stands."""
        edit = self._edit(model)
        return self.subject.has_many_classes if edit is None else "counts" not in edit

    def is_resized(self, model: int) -> bool:
        """Whether edits have taken a model from two classes to more, or from more to two."""
        return self.has_many_classes(model) != self.subject.has_many_classes

    def shown(self, model: int) -> list[int]:
        """The places of the classes in focus."""
        return self.classes(model).shown(self.settings, self.subject.by_confusion)

    def chosen_class(self, model: int) -> int:
        """The place of the class that is set against the rest."""
        return self.classes(model).chosen(self.settings, self.subject.by_confusion)

    def counted(self, model: int) -> ConfusionMatrix:
        """The matrix of a model's own rows at its threshold."""
        result = self.subject.models[model].result
        return result if isinstance(result, ConfusionMatrix) else result.at(self.threshold(model))

    def matrix(self, model: int) -> ConfusionMatrix:
        """The matrix on show: the edited one if there is one, at the chosen prevalence."""
        matrix, prevalence = self.edited(model) or self.counted(model), self.settings["prevalence"]
        return matrix if prevalence is None else matrix.at_prevalence(prevalence)

    def variables(self, model: int, at: Points) -> Variables:
        """What a formula may name, with an entry for each of the operating points that `at` picks."""
        own, edited = self.subject.models[model], self.edited(model)
        costs, prevalence = self.settings["costs"], None if at == "counted" else self.settings["prevalence"]
        if at == "edited" or (at == "shown" and edited) or not own.scored:
            matrix = (
                edited
                if edited and (at in ("edited", "shown") or self.subject.has_many_classes)
                else self.counted(model)
            )
            blank = np.full(int(at != "edited" or edited is not None), math.nan)
            counts = {cell: np.full_like(blank, getattr(matrix, cell)) for cell in CELLS}
            unknown = dict.fromkeys(["threshold", "beyond", *(f"amount_{cell}" for cell in own.amounts)], blank)
            return priced(counts, unknown, costs, prevalence)
        sweep = own.evaluation._sweep
        follows = at in ("current", "counted", "shown")
        picks = {"hull": sweep.hull(), "nobody": own.sent[:1], "everybody": own.sent[-1:]}
        indices = np.array([sweep.index_at(self.threshold(model))]) if follows else picks.get(at, own.sent)
        points = own.points(indices) | ({"threshold": np.array([self.threshold(model)])} if follows else {})
        variables = priced(dict(zip(CELLS, sweep.cells(indices), strict=True)), points, costs, prevalence)
        if at in ("cheapest", "near_cheapest"):
            variables = cheapest(variables, near=at == "near_cheapest")
        return as_steps(variables, -sweep.thresholds[0]) if at in ("steps", "near_cheapest") else variables

    def words(self, words: Words) -> str:
        """Live words as they read now."""
        parts = (words,) if isinstance(words, str) else words
        return "".join(
            part if isinstance(part, str) else self._value(part) if isinstance(part, Value) else self._phrase(part)
            for part in parts
        )

    def _value(self, value: Value) -> str:
        def of(model: int) -> float:
            found = np.ravel(evaluate(tree_of(value.formula), self.variables(model, value.at)))
            return float(found[0]) if len(found) else math.nan

        return _FORMATS[value.format](of(value.model) - (0 if value.minus is None else of(value.minus)))

    def _phrase(self, phrase: Phrase) -> str:
        if phrase.name == "baseline_warning":
            return baseline_warning(self.matrix(phrase.model))
        if phrase.name == "unweighted":
            return "" if self.settings["prevalence"] is None else "at the rows' own prevalence"
        thresholds = self.variables(phrase.model, phrase.at)["threshold"].tolist()
        sweep = self.subject.models[phrase.model].evaluation._sweep
        if phrase.name == "span":
            ends = sorted((thresholds[0], thresholds[-2]))  # Each point stands twice, first at its own threshold.
            return " to ".join(dict.fromkeys(describe_threshold(end, sweep) for end in ends))
        return (describe_threshold if phrase.name == "threshold" else describe_rule)(thresholds[0], sweep)

    def holds(self, when: When) -> bool:
        """Whether a block's condition is met."""
        model, edited = when.model, self.edited(when.model) is not None
        if when.condition == "listing":
            return self.settings["tab"] == "rows"
        if when.condition == "priced_by_row":
            return bool(self.subject.row_costs)
        if when.condition == "reweighted":
            return self.settings["prevalence"] is not None
        if when.condition == "edited" or edited:
            return when.condition == "edited" and edited
        threshold, tuning = self.settings["thresholds"][model], self.settings["tuned"][model]
        if when.condition == "tuned":
            return tuning is not None and tuning["threshold"] == threshold
        matrix = self.counted(model)
        return threshold == self.start["thresholds"][model] and 0 in (matrix.tp + matrix.fp, matrix.fn + matrix.tn)
