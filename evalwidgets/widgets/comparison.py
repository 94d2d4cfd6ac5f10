"""The panel that compares classifiers A and B."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn, Self

from evalwidgets.core.comparison import Comparison, compare
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.panels.blocks import Block, Query
from evalwidgets.panels.sections import Focus
from evalwidgets.panels.subject import Model, Subject
from evalwidgets.panels.views import MetricNames
from evalwidgets.widgets.base import ViewWidget
from evalwidgets.widgets.decisions import DecisionWidget
from evalwidgets.widgets.derived import Derived
from evalwidgets.widgets.options import split_options


class _Thresholds(dict[str, float]):
    """A plain dict, but for refusing a change that would move no marker."""

    def _refuse(self, *_arguments: Any, **_options: Any) -> NoReturn:
        raise TypeError("This is a copy. To move a marker, set widget.thresholds = {name: threshold}.")

    __setitem__ = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class SeveralModelsWidget(DecisionWidget):
    """A view of all of a result's models, two at a time."""

    def _pick(self, subject: Subject, model: object) -> tuple[Model, ...]:  # noqa: ARG002
        return subject.models

    def _focus(self) -> Focus:
        scene = self._scene()
        return Focus(scene, scene.pair, self._keys)

    def _thresholds(self) -> dict[str, float]:
        """Each model's threshold."""
        scene = self._scene()
        return _Thresholds({model.name: scene.threshold(model.index) for model in scene.subject.models if model.scored})

    def _set_thresholds(self, thresholds: Any) -> None:
        state = self._open_state()
        state.move(state.subject.read_thresholds(thresholds, self._models))

    def _matrices(self) -> dict[str, ConfusionMatrix]:
        """Each model's current matrix."""
        scene = self._scene()
        return {model.name: scene.matrix(model.index) for model in scene.subject.models}

    thresholds = Derived(_thresholds, _set_thresholds)
    matrices = Derived(_matrices)


class ComparisonWidget(SeveralModelsWidget):
    """Two classifiers on the same rows: a verdict, both curves, both matrices and the tests between them.

    Parameters
    ----------
    result : Comparison, optional
        What to show, unless `link` is given. Hard labels are compared without curves.
    link : widget, optional
        Another widget whose data and thresholds this one shares.
    thresholds : mapping of name to float, or float, optional
        Where to start, for some models or for all.
    metrics : sequence of str or Metric, optional
        The metrics to set side by side: names, formulas or your own.
    pair : (str, str), optional
        Which models are A and B; the first two by default. With three or more, all are also ranked.

    Attributes
    ----------
    thresholds : dict
        One a model. Set it to a mapping that names the models to move.
    matrices : dict
        Each model's current `ConfusionMatrix`.
    matrix : ConfusionMatrix
        The matrix edited in a linked widget if there is one, and otherwise model A's.
    edited : bool
        Whether there is such an edited matrix.

    Examples
    --------
    >>> import evalwidgets as ew
    >>> scores = {"A": [0.1, 0.4, 0.35, 0.8], "B": [0.2, 0.3, 0.6, 0.9]}
    >>> panel = ew.ComparisonWidget(ew.compare([0, 0, 1, 1], scores))
    >>> panel.thresholds = {"A": 0.35}
    >>> panel.thresholds, panel.matrices["A"].fp
    ({'A': 0.35, 'B': 0.5}, 1)
    """

    def __init__(
        self,
        result: Comparison | None = None,
        *,
        link: ViewWidget | None = None,
        thresholds: Mapping[str, float] | float | None = None,
        metrics: MetricNames = None,
        pair: Sequence[str] | None = None,
        layout: Any = None,
    ) -> None:
        super().__init__(result, link=link, layout=layout, thresholds=thresholds, metrics=metrics, pair=pair)

    @classmethod
    def from_predictions(cls, y_true: Any, y_score: Any = None, **options: Any) -> Self:
        """Start from labels and scores, or from `y_pred=`. It takes the options of `compare` and the widget's own.

        >>> panel = ComparisonWidget.from_predictions([0, 1, 1], y_pred={"A": [0, 1, 1], "B": [1, 1, 0]})
        >>> panel.matrices["B"].fn
        1
        """
        for_input, own = split_options(cls, options)
        return cls(compare(y_true, y_score, **for_input), **own)

    def _lay_out(self, focus: Focus) -> Block:
        return Query("comparison", (), ("pair",), focus.two.keys)

    def _no_threshold(self, _value: object = None) -> NoReturn:
        raise AttributeError("Each model has its own threshold. Use thresholds, a dict by name.")

    threshold = property(_no_threshold, _no_threshold)

    def _matrix(self) -> ConfusionMatrix:
        """The edited matrix if there is one, and otherwise model A's."""
        edit = self._open_state().edit
        return self._scene().matrix(edit["model"] if edit else self._focus().first.index)

    def _edited(self) -> bool:
        """Whether a linked widget has edited a matrix."""
        return self._open_state().edit is not None

    matrix = Derived(_matrix)
    edited = Derived(_edited)
