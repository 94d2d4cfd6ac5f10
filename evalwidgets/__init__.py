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
    "CalibrationWidget": "widgets.curves",
    "Comparison": "core.comparison",
    "ComparisonWidget": "widgets.comparison",
    "ConfusionMatrix": "core.confusion",
    "ConfusionMatrixWidget": "widgets.matrix",
    "CostWidget": "widgets.curves",
    "Costs": "core.costs",
    "DashboardWidget": "widgets.dashboard",
    "DecisionCurveWidget": "widgets.curves",
    "Estimate": "core.estimate",
    "Evaluation": "core.evaluation",
    "EvaluationWarning": "core.errors",
    "GainsWidget": "widgets.curves",
    "InputError": "core.errors",
    "Metric": "core.metrics",
    "PrecisionRecallWidget": "widgets.curves",
    "PrevalenceWidget": "widgets.curves",
    "ROCWidget": "widgets.curves",
    "RowsWidget": "widgets.curves",
    "SignificanceTest": "core.estimate",
    "SubgroupWidget": "widgets.curves",
    "ThresholdWidget": "widgets.curves",
    "TunedThreshold": "core.tuning",
    "compare": "core.comparison",
    "evaluate": "core.evaluation",
    "explore": "widgets.explore",
    "plot": "figures.plot",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'evalwidgets' has no attribute {name!r}")
    return getattr(import_module(f"evalwidgets.{_HOMES[name]}"), name)
