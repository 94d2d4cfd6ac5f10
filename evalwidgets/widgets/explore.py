"""`explore`: one line from predictions to the dashboard that fits them."""

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from evalwidgets.core.costs import Costs
from evalwidgets.core.errors import InputError
from evalwidgets.core.fitting import fitting_result
from evalwidgets.panels.stored import STORED
from evalwidgets.panels.subject import Result
from evalwidgets.panels.views import MetricNames
from evalwidgets.widgets.dashboard import DashboardWidget
from evalwidgets.widgets.validation import stored_widget


def explore(
    y_true: Any,
    y_score: Any = None,
    *,
    y_pred: Any = None,
    by: Any = None,
    threshold: float | Mapping[str, float] | None = None,
    costs: Costs | ArrayLike | None = None,
    prevalence: float | None = None,
    metrics: MetricNames = None,
    tab: str | None = None,
    pair: Sequence[str | None] | None = None,
    **options: Any,
) -> Any:
    """The dashboard that fits the input: one model or several, scores or labels.

    Parameters
    ----------
    y_true : array-like, str or result
        The actual labels or their column; or on its own, a result such as `evaluate` gives.
    y_score, y_pred : optional
        Scores, or predicted labels: one model's, or several as `{name: values}` or a list of column names. With more
        than two classes, a model's scores are a column for each class.
    by : array-like or str, optional
        Subgroups to report on.
    threshold : float or mapping of name to float, optional
        Where to start.
    costs : Costs or array-like, optional
        The cost of each outcome; K×K for more than two classes. By default each error costs 1.
    prevalence : float, optional
        A share of positives to rescale the counts to.
    metrics : sequence of str or Metric, optional
        The metrics to show at first.
    tab : str, optional
        "roc", "precision_recall", "gains", "cost", "threshold", "prevalence", "calibration", "uncertainty",
        "subgroups" or "rows". With more than two classes: "classes", "one_vs_rest", "roc", "cost" or "rows".
    pair : (str, str or None), optional
        Which of several models are A and B. With None for B, A is shown alone.
    **options
        `data`, `pos_label` and the other input options of `evaluate`.

    Examples
    --------
    >>> import evalwidgets as ew
    >>> dashboard = ew.explore([0, 0, 1, 1], {"A": [0.1, 0.4, 0.35, 0.8], "B": [0.2, 0.3, 0.6, 0.9]})
    >>> dashboard.thresholds
    {'A': 0.5, 'B': 0.5}
    """
    shown: dict[str, Any] = {"threshold": threshold, "by": by, "costs": costs, "prevalence": prevalence}
    shown |= {"metrics": metrics, "tab": tab, "pair": pair}
    if type(y_true) in STORED:
        if options or any(value is not None for value in (y_score, y_pred, *shown.values())):
            raise InputError(
                "A validation result takes no options. For those, explore its .out_of_fold or .validation."
            )
        return stored_widget(y_true)
    if y_score is not None or y_pred is not None:
        result = fitting_result(y_true, y_score, y_pred, options)
    elif options or not isinstance(y_true, Result):
        raise InputError("Pass y_true with y_score or y_pred, or pass a result with no input options.")
    else:
        result = y_true
    return DashboardWidget(result, **shown)
