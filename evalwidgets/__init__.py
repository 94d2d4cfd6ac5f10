"""Understand and judge a classifier: live widgets and figures over an exact metrics core.

>>> import evalwidgets as ew
>>> ew.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).auc
0.75
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# Each name loads on first use, so a script that wants one number never pays for matplotlib or the widget stack.
_HOMES = {
    "BaggingCurve": "validation.bagging",
    "BaggingWidget": "widgets.validation",
    "CalibrationWidget": "widgets.curves",
    "Comparison": "core.comparison",
    "ComparisonWidget": "widgets.comparison",
    "ConfusionMatrix": "core.confusion",
    "ConfusionMatrixWidget": "widgets.matrix",
    "CostDecision": "core.least_cost",
    "CostWidget": "widgets.curves",
    "Costs": "core.costs",
    "CrossValidation": "validation.cross_validation",
    "CrossValidationWidget": "widgets.validation",
    "DashboardWidget": "widgets.dashboard",
    "DecisionCurveWidget": "widgets.curves",
    "Estimate": "core.estimate",
    "Evaluation": "core.evaluation",
    "EvaluationWarning": "core.errors",
    "GainsWidget": "widgets.curves",
    "Holdout": "validation.results",
    "HoldoutWidget": "widgets.validation",
    "InputError": "core.errors",
    "LearningCurve": "validation.learning",
    "LearningCurveWidget": "widgets.validation",
    "MatrixExercise": "teaching.goals",
    "Metric": "core.metrics",
    "MetricExercise": "teaching.compute",
    "MulticlassEvaluation": "core.multiclass",
    "OverfittingWidget": "widgets.validation",
    "ParameterROC": "validation.parameter_roc",
    "ParameterROCWidget": "widgets.validation",
    "PrecisionRecallWidget": "widgets.curves",
    "PrevalenceWidget": "widgets.curves",
    "ROCWidget": "widgets.curves",
    "RowsWidget": "widgets.curves",
    "SignificanceTest": "core.estimate",
    "SimulatorWidget": "teaching.simulator",
    "SubgroupWidget": "widgets.curves",
    "ThresholdExercise": "teaching.goals",
    "ThresholdWidget": "widgets.curves",
    "TunedThreshold": "core.tuning",
    "ValidationComparison": "validation.rivals",
    "ValidationCurve": "validation.curves",
    "bagging_curve": "validation.bagging",
    "compare": "core.comparison",
    "cross_validate": "validation.validate",
    "evaluate": "core.evaluation",
    "evaluate_folds": "validation.given_folds",
    "evaluate_multiclass": "core.multiclass",
    "example_predictions": "teaching.examples",
    "explore": "widgets.explore",
    "holdout": "validation.validate",
    "learning_curve": "validation.learning",
    "parameter_roc": "validation.parameter_roc",
    "plot": "figures.plot",
    "pruning_curve": "validation.curves",
    "read_predictions": "files.reader",
    "save_report": "reports.save",
    "validation_curve": "validation.curves",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'evalwidgets' has no attribute {name!r}")
    return getattr(import_module(f"evalwidgets.{_HOMES[name]}"), name)
