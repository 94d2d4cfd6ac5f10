"""`plot`: any view in matplotlib."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from evalwidgets.core.costs import Costs
from evalwidgets.core.errors import InputError
from evalwidgets.core.options import choice
from evalwidgets.figures.blocks import block_size, draw_block
from evalwidgets.figures.shapes import paint
from evalwidgets.panels.blocks import Note
from evalwidgets.panels.freeze import NOTHING, freeze
from evalwidgets.panels.kinds import kinds_of
from evalwidgets.panels.settings import Normalize
from evalwidgets.panels.views import MetricNames, view_of


def plot(
    result: Any,
    kind: str | None = None,
    *,
    ax: Axes | None = None,
    model: str | None = None,
    threshold: float | Mapping[str, float] | None = None,
    metrics: MetricNames = None,
    costs: Costs | ArrayLike | None = None,
    prevalence: float | None = None,
    by: Any = None,
    normalize: Normalize = None,
    medical: bool | None = None,
    subset: Iterable[Hashable] | None = None,
    order: str | None = None,
    against_rest: Hashable = None,
) -> Axes:
    """Draw a result, or a widget as it stands, in matplotlib.

    Parameters
    ----------
    result : result or widget
        What `evaluate` or `compare` gave, a `ConfusionMatrix`, or any widget.
    kind : str, optional
        For labels or scores: "matrix", "metrics", "prevalence", "icons" or the whole "dashboard". For scores: "roc",
        "distributions", "precision_recall", "gains", "lift", "threshold", "cost", "iso_cost", "calibration",
        "decision_curve", "uncertainty", "subgroups" or "rows". For a comparison also "differences", "ranking" or the
        whole "comparison". By default a widget's main chart, the ROC curve for scores, and the matrix for labels.
        A validation result has kinds of its own, such as "folds", "scores", "curve" and "regions"; the error for a
        wrong one lists them.
        With more than two classes: "matrix", "metrics", "classes", "most_confused", "one_vs_rest", "roc", "cost",
        "rows", and those for a comparison.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default a new figure of a fitting size.
    model : str, optional
        One model of a comparison, instead of all.
    threshold : float or mapping of name to float, optional
        Where to put the marker. By default a widget's own threshold, or the starting one.
    costs, prevalence, by : optional
        As for `explore`.
    metrics, normalize, medical, subset, order, against_rest : optional
        As for `ConfusionMatrixWidget`.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import evalwidgets as ew
    >>> ax = ew.plot(ew.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]), "roc", threshold=0.35)
    >>> ax.get_xlabel()
    'False positive rate (1 − specificity)'
    """
    shown: dict[str, Any] = {"metrics": metrics, "normalize": normalize, "medical": medical}
    shown |= {"subset": subset, "order": order, "against_rest": against_rest}
    viewed, usual = view_of(
        result, model=model, threshold=threshold, costs=costs, prevalence=prevalence, by=by, **shown
    )
    kinds = kinds_of(viewed)
    still = freeze(kinds[choice("kind", kind or usual, kinds)].picture(viewed), viewed.scene)
    if still == NOTHING:
        raise InputError("This needs the rows, and none lie behind an edited matrix. Call the widget's reset() first.")
    if isinstance(still, Note):
        raise InputError(str(still.text))
    if ax is None:
        from matplotlib import pyplot as plt  # Only here, so that drawing on given Axes never starts a backend.

        _, ax = plt.subplots(figsize=block_size(still), layout="constrained", facecolor=paint("paper"))
    draw_block(still, ax)
    return ax
