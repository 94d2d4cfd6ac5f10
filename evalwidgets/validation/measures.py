"""What validation can score: any metric of the table, and those that need scores."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from evalwidgets.core.averaging import AVERAGES, WHOLE_MATRIX
from evalwidgets.core.errors import InputError
from evalwidgets.core.estimate import Estimate
from evalwidgets.core.evaluation import Evaluation
from evalwidgets.core.four_counts import CLASS_CELLS
from evalwidgets.core.metrics import Metric, find_metric
from evalwidgets.core.multiclass import MulticlassEvaluation
from evalwidgets.validation.predicted import Outputs, Predicted

Name = str | Metric

_TWO_CLASSES = ("accuracy", "recall", "specificity", "precision", "f1", "mcc", "auc", "average_precision", "brier")
_MANY_CLASSES = ("accuracy", "balanced_accuracy", "f1_macro", "kappa", "mcc", "auc")
_OF_PROBABILITIES = ("brier", "log_loss")
TIE = 1e-12  # Scores this close differ by rounding error alone.
_OF_ANY_ROWS = ("accuracy", "error_rate", "prevalence", "predicted_positive_rate", *_OF_PROBABILITIES)


def mid_sentence(label: str) -> str:
    """A metric's label in the middle of a sentence. Abbreviations and surnames keep their capital."""
    keeps_capital = not label[1:2].islower() or label.startswith(("Brier", "Cohen", "Jaccard", "Matthews", "Youden"))
    return label if keeps_capital else label[0].lower() + label[1:]


@dataclass(frozen=True)
class Measure:
    """A metric with its average. Without a `metric`, it is read from the scores."""

    key: str
    label: str
    greater_is_better: bool | None
    bounds: tuple[float, float]
    metric: Metric | None = None
    average: str | None = None

    def check_direction(self) -> None:
        """Refuse a measure by which nothing can be called better."""
        if self.greater_is_better is None:
            raise InputError(f"{self.key} is neither better high nor better low. Choose a metric such as 'accuracy'.")

    @property
    def sign(self) -> float:
        """A value times this is higher where it is better."""
        self.check_direction()
        return 1.0 if self.greater_is_better else -1.0

    @property
    def word(self) -> str:
        """The label in the middle of a sentence."""
        return mid_sentence(self.label)

    def why_not(self, outputs: Outputs) -> str:
        """Why a model with such outputs cannot have this measure, or an empty string."""
        if self.key in _OF_PROBABILITIES and not outputs.probabilities:
            return f"{self.key} needs probabilities, such as those of predict_proba, and there are none."
        if self.metric is None and outputs.scores is None:
            return f"{self.key} needs scores, and there are only predicted labels. Choose a metric such as 'accuracy'."
        return ""

    @property
    def _needs_every_class(self) -> bool:
        if self.average:
            return self.average != "micro"
        of_one_class = self.metric and any(set(self.metric._cells) <= set(cells) for cells in CLASS_CELLS)
        return not (of_one_class or self.key in _OF_ANY_ROWS)

    def value(self, predicted: Predicted) -> float:
        """The measure on some rows. Where they lack a class that it needs, it is NaN, whatever the formula gives."""
        if why := self.why_not(predicted.outputs):
            raise InputError(why)
        if self._needs_every_class and not predicted.matrix.counts.any(axis=1).all():
            return math.nan
        if self.metric is None:
            many = len(predicted.rows.labels) > 2
            return float(getattr(predicted.result, "auc_ovr" if self.key == "auc" and many else self.key))
        return predicted.matrix.metric(self.metric, average=self.average)

    def estimate(self, predicted: Predicted, level: float) -> Estimate:
        """The measure with the interval that counts the rows, or resamples their groups."""
        value, result = self.value(predicted), predicted.result
        if math.isnan(value) and not predicted.matrix.counts.any(axis=1).all():
            return Estimate._without_interval(value, "These rows lack a class.", level)
        if self.key == "auc_ovo" and isinstance(result, MulticlassEvaluation):
            return result.auc_interval("ovo", confidence_level=level)
        if self.metric is None:
            if interval := getattr(result, f"{self.key}_interval", None):
                found: Estimate = interval(confidence_level=level)
                return found
            return Estimate._without_interval(value, f"There is no interval for {self.word} on one set of rows.", level)
        if predicted.rows.groups is not None and len(result.labels) == 2 and not self.average:
            # Only an evaluation resamples groups, so the labels stand in as its scores.
            codes = predicted.outputs.codes
            result = Predicted(predicted.name, predicted.rows, Outputs(codes, codes, False)).result
            assert isinstance(result, Evaluation)
            return result.interval(self.metric, threshold=0.5, confidence_level=level)
        return predicted.matrix.interval(self.metric, average=self.average, confidence_level=level)


_OF_SCORES = {
    measure.key: measure
    for measure in (
        Measure("auc", "AUC", True, (0, 1)),
        Measure("auc_ovo", "AUC over pairs of classes", True, (0, 1)),
        Measure("average_precision", "Average precision", True, (0, 1)),
        Measure("brier", "Brier score", False, (0, 1)),
        Measure("log_loss", "Log loss", False, (0, np.inf)),
    )
}
_ALIASES = {"roc_auc": "auc", "auroc": "auc", "auc_ovr": "auc"}


def find_measure(name: Name, n_classes: int, average: str | None = None, **params: Any) -> Measure:
    """The measure meant by a metric, by a key with its average such as "f1_macro", or by "auc" and its like."""
    if isinstance(name, str):
        spelling = name.strip().lower().replace(" ", "_")
        if measure := _OF_SCORES.get(_ALIASES.get(spelling, spelling)):
            if average or params:
                raise InputError(f"{measure.key} takes no average and no parameters. Leave them out.")
            if measure.key in (("auc_ovo",) if n_classes == 2 else ("average_precision", "brier")):
                raise InputError(f"{measure.key} does not apply to {n_classes:,} classes. Use 'auc' or 'log_loss'.")
            return measure
        stem, _, ending = spelling.rpartition("_")
        if ending in AVERAGES and average is None:
            name, average = stem, ending
    metric = find_metric(name)._with(params)
    if average is None and n_classes > 2 and metric.key not in WHOLE_MATRIX:
        raise InputError(
            f"With {n_classes:,} classes, {metric.key} has a value for each. Name its average, as in "
            f"'{metric.key}_macro', or pass average='macro', 'micro' or 'weighted'."
        )
    if average is not None and (average not in AVERAGES or metric.key in WHOLE_MATRIX):
        raise InputError(f"{metric.key} has no average {average!r}. A per-class metric takes {', '.join(AVERAGES)}.")
    key, label = metric.key, metric.short_label
    if average:
        key, label = f"{key}_{average}", f"{label} ({average})"
    return Measure(key, label, metric.greater_is_better, metric.bounds, metric, average)


def read_measures(names: Name | Iterable[Name] | None, n_classes: int) -> tuple[Measure, ...] | None:
    """The measures asked for, or None for the usual ones."""
    if names is None:
        return None
    listed = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    if not listed:
        raise InputError("metrics is empty. Name one or more, or leave it out.")
    return tuple(dict.fromkeys(find_measure(name, n_classes) for name in listed))


def usual_measures(n_classes: int, outputs: Outputs) -> tuple[Measure, ...]:
    """Those of the usual measures that a model with such outputs has."""
    keys = (*(_TWO_CLASSES if n_classes == 2 else _MANY_CLASSES), "log_loss")
    measures = (find_measure(key, n_classes) for key in keys)
    return tuple(measure for measure in measures if not measure.why_not(outputs))
