"""Widgets of one model's scores, each with a threshold to drag."""

from typing import Any, Self

from evalwidgets.core.comparison import Comparison
from evalwidgets.core.evaluation import Evaluation, evaluate
from evalwidgets.panels.blocks import Block
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.single import roc_view
from evalwidgets.panels.views import MetricNames
from evalwidgets.widgets.base import ViewWidget
from evalwidgets.widgets.options import split_options
from evalwidgets.widgets.single import ModelWidget


class ScoreWidget(ModelWidget):
    """A view of one model's scores."""

    def __init__(
        self,
        result: Evaluation | Comparison | None = None,
        *,
        link: ViewWidget | None = None,
        model: str | None = None,
        threshold: float | None = None,
        metrics: MetricNames = None,
    ) -> None:
        super().__init__(result, link=link, model=model, thresholds=threshold, metrics=metrics)

    @classmethod
    def from_predictions(cls, y_true: Any, y_score: Any, **options: Any) -> Self:
        """Start from labels and scores. It takes the options of `evaluate` and the widget's own.

        >>> import evalwidgets as ew
        >>> ew.ROCWidget.from_predictions(["ok", "fraud"], [2, 9], pos_label="fraud", threshold=5).matrix.tp
        1
        """
        for_input, own = split_options(cls, options)
        return cls(evaluate(y_true, y_score, **for_input), **own)


class ROCWidget(ScoreWidget):
    """The ROC curve beside the two score distributions, with a threshold to drag on either.

    Parameters
    ----------
    result : Evaluation or Comparison, optional
        What to show, unless `link` is given.
    link : widget, optional
        Another widget whose data, threshold and edits this one shares.
    model : str, optional
        Which model of a comparison to show; the first by default.
    threshold : float, optional
        Where to start. By default 0.5 if all scores lie from 0 to 1, and Youden's best otherwise.
    metrics : sequence of str or Metric, optional
        The metrics to show: names, formulas or your own.

    Attributes
    ----------
    threshold : float
        Read it, set it or `observe` it.
    matrix : ConfusionMatrix
        The matrix at the threshold, or the one edited in a linked widget.
    edited : bool
        Whether that matrix is an edited one.

    Examples
    --------
    >>> import evalwidgets as ew
    >>> roc = ew.ROCWidget(ew.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]))
    >>> roc.threshold = 0.35
    >>> roc.matrix.metric("recall")
    1.0
    """

    def _lay_out(self, scene: Scene) -> Block:
        return roc_view(scene, self._models[0], self._keys)
