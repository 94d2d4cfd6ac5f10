"""Each fold's ROC curve, and their mean."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.errors import InputError
from evalwidgets.core.evaluation import Evaluation
from evalwidgets.core.steps import Steps
from evalwidgets.validation.predicted import Predicted

_RATES = np.linspace(0, 1, 201)


def _scorer(predicted: Predicted, label: Any) -> Evaluation:
    result = predicted.result
    if isinstance(result, ConfusionMatrix):
        raise InputError("A ROC curve needs scores, and there are only predicted labels. See parameter_roc.")
    if not isinstance(result, Evaluation):
        if label is None:
            raise InputError(f"Name the class to set against the rest, as in label={result.labels[0]!r}.")
        return result.one_vs_rest(label)
    if label is not None and label != result.pos_label:
        raise InputError(f"The positive class is {result.pos_label!r}. For another, validate with that pos_label.")
    return result


def fold_steps(folds: Mapping[Hashable, Predicted], label: Any) -> dict[Hashable, Steps]:
    """The curve of each fold that has one."""
    curves = {name: _scorer(predicted, label)._ranking.steps for name, predicted in folds.items()}
    if not any(steps.has_both_classes for steps in curves.values()):
        raise InputError("No fold has rows of both classes, so none has a ROC curve. Use out_of_fold.")
    return {name: steps for name, steps in curves.items() if steps.has_both_classes}


def corners(curves: Mapping[Hashable, Steps]) -> pd.DataFrame:
    """Every curve's corners, end to end."""
    frames = []
    for name, steps in curves.items():
        fp, tp = steps.corners
        frames.append(pd.DataFrame({"fold": name, "fpr": fp / fp[-1], "tpr": tp / tp[-1]}).drop_duplicates())
    return pd.concat(frames, ignore_index=True)


def mean_curve(curves: Mapping[Hashable, Steps]) -> pd.DataFrame:
    """The curves' mean height at each false positive rate, and one standard deviation either side."""
    heights = pd.DataFrame([np.r_[0.0, steps.tpr_at(_RATES)] for steps in curves.values()])
    mean, spread = heights.mean(), heights.std()
    band = {"low": (mean - spread).clip(0, 1), "high": (mean + spread).clip(0, 1)}
    return pd.DataFrame({"fpr": np.r_[0.0, _RATES], "tpr": mean, "sd": spread, **band})
