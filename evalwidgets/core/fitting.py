"""The kind of result that fits some predictions: one model or several, scores or labels."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from evalwidgets.core.class_scores import is_wide
from evalwidgets.core.columns import Column
from evalwidgets.core.comparison import Comparison, compare
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.errors import InputError
from evalwidgets.core.evaluation import Evaluation, evaluate
from evalwidgets.core.labels import plain_label
from evalwidgets.core.models import named_models
from evalwidgets.core.multiclass import MulticlassEvaluation, evaluate_multiclass
from evalwidgets.core.source import Source, is_lazy

_TWO_CLASSES = ("pos_label", "greater_is_positive", "bins")


def _truth(y_true: Any, data: Any) -> Column:
    if is_lazy(data):
        from evalwidgets.core.lazy import distinct_labels

        return distinct_labels(data, y_true)
    return Source.of(data).read(y_true, "y_true").single()


def _is_many(y_score: Any, data: Any) -> bool:
    if is_lazy(data):
        return isinstance(y_score, list | tuple) and len(y_score) > 2 and isinstance(y_score[0], str)
    return is_wide(Source.of(data).read_several(y_score, "y_score"))


def _models(argument: str, given: Any, y_true: Any, data: Any) -> list[tuple[str | None, Any]]:
    """Each model's name and values. A frame whose columns are the classes is one model's probabilities."""
    if given is None:
        return []
    listed = (
        isinstance(given, list | tuple)
        and bool(given)
        and isinstance(given[0], pd.Series if data is None else str | pd.Series)
    )
    if hasattr(given, "columns") or (listed and isinstance(given[0], str)):
        classes = {str(plain_label(label)) for label in _truth(y_true, data).factorize()[1]}
        are_classes = classes <= {str(name) for name in getattr(given, "columns", given)}
        # With more than two classes no single column can be a model's scores, whatever it is called.
        listed = argument == "y_pred" or not (are_classes or len(classes) > 2)
    return list(named_models(argument, given)) if listed or isinstance(given, Mapping) else [(None, given)]


def fitting_result(
    y_true: Any, y_score: Any, y_pred: Any, options: Mapping[str, Any]
) -> ConfusionMatrix | Evaluation | MulticlassEvaluation | Comparison:
    """What `evaluate`, `evaluate_multiclass`, `compare` or `from_predictions` gives, as the input calls for."""
    scored, labelled = (
        _models(*given, y_true, options.get("data")) for given in (("y_score", y_score), ("y_pred", y_pred))
    )
    if len(scored) + len(labelled) > 1:
        return compare(y_true, y_score, y_pred=y_pred, **options)
    if scored:
        name, values = scored[0]
        is_many = _is_many(values, options.get("data"))
        if is_many and (two := [option for option in _TWO_CLASSES if option in options]):
            raise InputError(f"{two[0]} needs two classes, but y_score has columns for more. Pass one class's column.")
        return (evaluate_multiclass if is_many else evaluate)(y_true, values, **{"name": name, **options})
    return ConfusionMatrix.from_predictions(y_true, labelled[0][1] if labelled else y_pred, **options)
