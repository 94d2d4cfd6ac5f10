"""A report's methods section: what was computed, and how."""

import math
from typing import Any

from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.estimate import Estimate
from evalwidgets.core.evaluation import Evaluation
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.twins import describe_costs
from evalwidgets.validation.bagging import BaggingCurve
from evalwidgets.validation.cross_validation import CrossValidation
from evalwidgets.validation.curves import ValidationCurve
from evalwidgets.validation.learning import LearningCurve
from evalwidgets.validation.parameter_roc import ParameterROC
from evalwidgets.validation.results import Holdout
from evalwidgets.validation.rivals import ValidationComparison

# How a note begins that describes the method, and warns of nothing.
REFIT = "The final model was trained on all rows with"

_ALWAYS = "Intervals are at 95%. A metric that would divide by zero is undefined, not 0."
_TIES = "Every distinct score is a threshold, tied scores move together, and no count comes from a sample of the rows."
_AUC = "The AUC is the share of pairs of a positive and a negative row that are ranked rightly, with a tie as half."
_AVERAGE_PRECISION = "Average precision is the area under the precision–recall steps, without interpolation."
_COUNTED = (
    "Proportions such as accuracy and sensitivity have Wilson intervals. Other metrics of the matrix have "
    "delta-method intervals."
)
_GROUPED = "Rows of one group are not independent, so intervals resample whole groups, or are left out."
_AVERAGES = (
    "Each class is scored against the rest. A macro average weighs the classes alike, a weighted one by their size, "
    "and a micro average pools their counts."
)
_LIKELIEST = "A row is predicted as the class with its highest score. Both AUCs are macro averages."
_REWEIGHTED = (
    "At another prevalence the two classes are reweighted. Intervals still rest on the real counts. Average precision, "
    "the Brier score, log loss, subgroups and differences between models stay at the rows’ own prevalence."
)
_UNDECIDED = "“Cannot tell” does not mean that they are equally good."
_SPREAD = "Each point is a mean over the same folds, and “SD” is the standard deviation between them."

_VALIDATIONS: dict[type, list[str]] = {
    Holdout: [
        "The figures are those of a model fitted on the training rows alone. It had not seen the validation rows.",
        "Over-fitting is named where training is better by at least 0.01 and the interval of that gap lies above 0.",
    ],
    CrossValidation: [
        (
            "Each fold is judged by a model that did not see it. A fold mean averages one figure a fold; a pooled "
            "figure counts all the out-of-fold predictions together."
        ),
        "Intervals and tests over folds use Nadeau and Bengio’s correction, since folds share training rows.",
    ],
    ValidationCurve: [
        _SPREAD,
        "The standard error is the folds’ standard deviation over the square root of their number.",
    ],
    LearningCurve: [_SPREAD, "Each size trains on part of a fold’s training rows, and is judged on the whole fold."],
    BaggingCurve: [
        "Each ensemble is fitted once, and its first members are the smaller ensembles.",
        "The out-of-bag score judges each training row by the members that did not see it.",
    ],
    ParameterROC: [
        (
            "Each value of the parameter gives one ROC point, from rows that its model was not fitted on. The hull "
            "joins the points that no mixture of the others beats."
        )
    ],
}


def validation_notes(scene: Scene) -> tuple[str, ...]:
    """What a validation result says of itself."""
    result: Any = scene.subject.result
    return tuple(result.notes)


def _of_validation(result: Any) -> list[str]:
    if not isinstance(result, ValidationComparison):
        return _VALIDATIONS[type(result)]
    return [*_of_validation(result[result.names[0]]), f"The models share the same splits of the rows. {_UNDECIDED}"]


def _interval_method(auc: Estimate) -> str:
    return auc.note if math.isnan(auc.low) else f"The interval’s method: {auc.method}."


def _of_scores(evaluations: list[Evaluation]) -> list[str]:
    first, auc = evaluations[0], evaluations[0].auc_interval()
    lower = [each.name for each in evaluations if not each.greater_is_positive]
    side = "below" if len(lower) == len(evaluations) else "above"
    others = f" (for {', '.join(lower)}, at or below)" if lower and side == "above" else ""
    rule = f"A row is predicted “{first.pos_label}” when its score is at or {side} the threshold{others}."
    return [f"{rule} {_TIES}", f"{_AUC} {_interval_method(auc)}", _AVERAGE_PRECISION]


def _of_matrix(scene: Scene) -> list[str]:
    model, matrix = scene.subject.models[0], scene.matrix(0)
    rows = None if isinstance(scene.subject.result, ConfusionMatrix) else scene.subject.result._rows
    said = [_GROUPED if rows is not None and rows.groups is not None else matrix._no_intervals or _COUNTED]
    if rows is not None and rows.weighted:
        said.append("Rows are weighted: a weight of 3 counts as three rows.")
    if model.scores is not None:
        said.append(f"{_LIKELIEST} {_interval_method(model.scores.auc_interval('ovr'))}")
    return said + [_AVERAGES] * (len(matrix.labels) > 2)


def _of_comparison(scene: Scene) -> str:
    tests = scene.subject.comparison.pairwise(thresholds=scene.thresholds(scene.subject.models))
    how = [f"{method} for the verdict" for method in tests["method"][:1] if method]
    how += ["with Holm’s adjustment for the number of pairs"] * (len(tests) > 1)
    detail = f" ({', '.join(how)})" if how else ""
    return f"The models are compared on the same rows, by paired tests{detail}. {_UNDECIDED}"


def methods(scene: Scene, *, priced: bool) -> list[str]:
    """What was computed, and how."""
    models = scene.subject.models
    if not models:
        refit = (note for note in validation_notes(scene) if note.startswith(REFIT))
        return [*_of_validation(scene.subject.result), *refit, _ALWAYS]
    evaluations = [model.evaluation for model in models if model.scored]
    said = [_ALWAYS, *(_of_scores(evaluations) if evaluations else []), *_of_matrix(scene)]
    if len(models) > 1:
        said.append(_of_comparison(scene))
    if priced and scene.has_many_classes(0):
        said.append("The cost is the sum over the matrix of each count times the cost of its cell.")
    elif priced:
        said.append(f"The outcomes cost: {describe_costs(scene)}")
    return said + [_REWEIGHTED] * (scene.settings["prevalence"] is not None)
