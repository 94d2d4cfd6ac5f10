"""The kind of result that fits some predictions: one model or several, scores or labels."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from evalwidgets.core.columns import Source
from evalwidgets.core.comparison import Comparison, compare
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.evaluation import Evaluation, evaluate
from evalwidgets.core.models import named_models


def _models(argument: str, given: Any, y_true: Any, data: Any) -> list[tuple[str | None, Any]]:
    """Each model's name and values. A frame whose columns are the classes is one model's probabilities."""
    if given is None:
        return []
    listed = (
        isinstance(given, list | tuple)
        and bool(given)
        and isinstance(given[0], pd.Series if data is None else str | pd.Series)
    )
    if hasattr(given, "columns"):
        classes = Source.of(data).read(y_true, "y_true").single().factorize(sort=False)[1]
        listed = not {str(label) for label in classes} <= {str(name) for name in given.columns}
    return list(named_models(argument, given)) if listed or isinstance(given, Mapping) else [(None, given)]


def fitting_result(
    y_true: Any, y_score: Any, y_pred: Any, options: Mapping[str, Any]
) -> ConfusionMatrix | Evaluation | Comparison:
    """What `evaluate`, `compare` or `ConfusionMatrix.from_predictions` gives, whichever the input calls for."""
    scored, labelled = (
        _models(*given, y_true, options.get("data")) for given in (("y_score", y_score), ("y_pred", y_pred))
    )
    if len(scored) + len(labelled) > 1:
        return compare(y_true, y_score, y_pred=y_pred, **options)
    if scored:
        name, values = scored[0]
        return evaluate(y_true, values, **{"name": name, **options})
    return ConfusionMatrix.from_predictions(y_true, labelled[0][1] if labelled else y_pred, **options)
