"""A subject under some settings: what turns live words, channels and conditions into values.

`frontend/src/scene.ts` and `model.ts` do the same in the browser.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from evalwidgets.charts.description import Phrase, Points, Value, Words, tree_of
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.formatting import format_count, format_metric, format_percent, format_signed, significant
from evalwidgets.core.formula import CELLS, Floats, evaluate
from evalwidgets.core.metrics import Metric
from evalwidgets.core.sweep import Sweep
from evalwidgets.core.wording import baseline_warning
from evalwidgets.panels.blocks import When
from evalwidgets.panels.settings import Settings, Shared, number_from_wire
from evalwidgets.panels.subject import Subject

NEAR_CHEAPEST = 0.05

_FORMATS: dict[str, Callable[[float], str]] = {
    "metric": format_metric,
    "signed": format_signed,
    "count": format_count,
    "percent": format_percent,
}


def describe_threshold(threshold: float, sweep: Sweep) -> str:
    """The threshold with as few digits as flag the same rows, so that a printed rule is the true one."""
    if math.isinf(threshold):
        return "∞" if threshold > 0 else "-∞"
    if float(typed := significant(threshold, 6)) == threshold:
        return typed
    texts = (significant(threshold, digits) for digits in range(3, 18))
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

    def threshold(self, model: int) -> float:
        """A model's threshold."""
        return number_from_wire(self.settings["thresholds"][model])

    def edited(self, model: int) -> ConfusionMatrix | None:
        """The matrix typed over a model's own, if there is one."""
        edit, result = self.settings["edit"], self.subject.models[model].result
        if edit is None or edit["model"] != model:
            return None
        (tn, fp), (fn, tp) = edit["counts"]
        return ConfusionMatrix._binary(tp, fp, fn, tn, labels=result.labels, no_intervals=result._no_intervals)

    def counted(self, model: int) -> ConfusionMatrix:
        """The matrix of a model's own rows at its threshold."""
        result = self.subject.models[model].result
        return result if isinstance(result, ConfusionMatrix) else result.at(self.threshold(model))

    def matrix(self, model: int) -> ConfusionMatrix:
        """The matrix on show: the edited one if there is one, at the chosen prevalence."""
        matrix, prevalence = self.edited(model) or self.counted(model), self.settings["prevalence"]
        return matrix if prevalence is None else matrix.at_prevalence(prevalence)

    def variables(self, model: int, at: Points) -> dict[str, Floats]:
        """What a formula may name, with an entry for each of the operating points that `at` picks."""
        own, edited = self.subject.models[model], self.edited(model)
        if at == "edited" or (at == "shown" and edited) or not own.scored:
            matrix = edited or self.counted(model)
            counts = {
                cell: np.full(int(at != "edited" or edited is not None), getattr(matrix, cell), float) for cell in CELLS
            }
            return self._with_costs(counts, {"threshold": counts["tp"] * math.nan})
        sweep = own.evaluation._sweep
        follows = at in ("current", "shown")
        picks = {"hull": sweep.hull(), "nobody": own.sent[:1], "everybody": own.sent[-1:]}
        indices = np.array([sweep.index_at(self.threshold(model))]) if follows else picks.get(at, own.sent)
        points = own.points(indices) | ({"threshold": np.array([self.threshold(model)])} if follows else {})
        variables = self._with_costs(dict(zip(CELLS, sweep.cells(indices), strict=True)), points)
        if at not in ("cheapest", "near_cheapest"):
            return variables
        cost = variables["cost"]
        near = np.flatnonzero(cost <= cost.min() + NEAR_CHEAPEST * abs(cost.min()))
        kept = [cost.argmin()] if at == "cheapest" else np.arange(near[0], near[-1] + 1)
        return {name: column[kept] for name, column in variables.items()}

    def _with_costs(self, real: dict[str, Floats], points: dict[str, Floats]) -> dict[str, Floats]:
        costs, prevalence = self.settings["costs"], self.settings["prevalence"]
        positives, negatives = real["tp"] + real["fn"], real["fp"] + real["tn"]
        total = positives + negatives
        with np.errstate(all="ignore"):
            up, down = (
                (1.0, 1.0)
                if prevalence is None
                else (prevalence * total / positives, (1 - prevalence) * total / negatives)
            )
            scales = {"tp": up, "fn": up, "fp": down, "tn": down}
            cost = sum(costs[cell] * points.get(f"amount_{cell}", real[cell]) * scales[cell] for cell in CELLS) / total
            slope = (costs["fp"] - costs["tn"]) * negatives * down / ((costs["fn"] - costs["tp"]) * positives * up)
        return {
            **{cell: real[cell] * scales[cell] for cell in CELLS},
            **{f"real_{cell}": real[cell] for cell in CELLS},
            "threshold": points["threshold"],
            "cost": cost,
            "cost_slope": slope,
        }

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
        threshold = float(self.variables(phrase.model, phrase.at)["threshold"][0])
        describe = describe_threshold if phrase.name == "threshold" else describe_rule
        return describe(threshold, self.subject.models[phrase.model].evaluation._sweep)

    def holds(self, when: When) -> bool:
        """Whether a block's condition is met."""
        model, edited = when.model, self.edited(when.model) is not None
        if when.condition == "reweighted":
            return self.settings["prevalence"] is not None
        if when.condition == "edited" or edited:
            return when.condition == "edited" and edited
        threshold, tuning = self.settings["thresholds"][model], self.settings["tuned"][model]
        if when.condition == "tuned":
            return tuning is not None and tuning["threshold"] == threshold
        matrix = self.counted(model)
        return threshold == self.start["thresholds"][model] and 0 in (matrix.tp + matrix.fp, matrix.fn + matrix.tn)
