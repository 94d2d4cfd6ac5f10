"""Two classes of normal scores, with sliders for what a real data set will not let you change."""

import math
import warnings
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import traitlets

from evalwidgets.charts import curves, decisions
from evalwidgets.charts.description import Axis
from evalwidgets.charts.distributions import distribution_chart
from evalwidgets.charts.score_axis import ScoreBins
from evalwidgets.core.errors import EvaluationWarning, InputError
from evalwidgets.core.evaluation import Evaluation, evaluate
from evalwidgets.core.options import choice, number, whole
from evalwidgets.panels.blocks import Block, Button, CostBoxes, NeedsRows, Plot, Reset, Row, Slider, Toolbar
from evalwidgets.panels.cards import framed, matrix_row
from evalwidgets.panels.sections import Focus
from evalwidgets.panels.subject import Subject
from evalwidgets.panels.views import MetricNames, View
from evalwidgets.widgets.single import ModelWidget
from evalwidgets.widgets.state import synced

_SLIDERS = (
    Slider("separation", "Separation", tuple(step / 10 for step in range(51))),
    Slider("spread", "Spread of the positives", tuple(step / 10 for step in range(3, 31))),
    Slider(
        "positive_share", "Prevalence", (0.005, 0.01, 0.02, 0.03, *(step / 20 for step in range(1, 20))), percent=True
    ),
    Slider("size", "Sample size", (10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 5000, 10_000)),
)
_CHARTS = {
    "roc": curves.roc_chart,
    "precision_recall": curves.precision_recall_chart,
    "gains": curves.gains_chart,
    "cost": decisions.cost_chart,
}
# The axis stands still, so that it is the classes that are seen to move.
_EDGES = np.linspace(-6, 6, 49)
_BINS = ScoreBins(Axis("Score", (-6, 6), grid=False), _EDGES[:-1], _EDGES[1:], _EDGES[1:-1])


class _Population(NamedTuple):
    separation: float
    spread: float
    positive_share: float
    size: int

    def sample(self, seed: int, draw: int) -> Evaluation:
        """A draw keeps its noise as the sliders move, so a change on screen is the slider's doing and not luck's."""
        positives = min(max(math.floor(self.positive_share * self.size + 0.5), 1), self.size - 1)
        # RandomState's stream is the same in every NumPy, so a lesson's numbers are too.
        noise = [np.random.RandomState([seed, draw, side]) for side in (0, 1)]
        low = noise[0].standard_normal(self.size - positives) - self.separation / 2
        high = noise[1].standard_normal(positives) * self.spread + self.separation / 2
        truth = np.repeat(["negative", "positive"], [len(low), len(high)])
        with warnings.catch_warnings(action="ignore", category=EvaluationWarning):  # The view shows them as notes.
            return evaluate(truth, np.r_[low, high], name="Simulated scores")


def _checked(key: str, value: object, argument: str) -> Any:
    stops = next(slider.stops for slider in _SLIDERS if slider.key == key)
    checked = whole(argument, value, 0) if key == "size" else number(argument, value)
    if not stops[0] <= checked <= stops[-1]:
        raise InputError(f"{argument} must lie from {stops[0]:g} to {stops[-1]:g}, but is {value!r}.")
    return checked


class SimulatorWidget(ModelWidget):
    """Sliders that move two classes' scores, and with them the curve, the matrix and the metrics.

    Negatives are normal with a standard deviation of 1. The threshold starts at 0, midway between the two means.

    Parameters
    ----------
    separation : float
        The distance between the two means, from 0 to 5.
    spread : float
        The positives' standard deviation, from 0.3 to 3.
    prevalence : float
        The share of the sample that is positive, from 0.005 to 0.95.
    size : int
        From 10 to 10,000 rows.
    view : {"roc", "precision_recall", "gains", "cost"}
        The curve to show.
    metrics : sequence of str or Metric, optional
        The metrics to list at first.
    random_state : int
        Settles the first sample, and every new one after it.

    Attributes
    ----------
    separation, spread, positive_share, size, threshold
        Read them, set them or `observe` them. `positive_share` is the prevalence slider.
    result : Evaluation
        The sample on show.

    Examples
    --------
    >>> import evalwidgets as ew
    >>> simulator = ew.SimulatorWidget(separation=0, size=2000)
    >>> simulator.separation = 2
    >>> round(simulator.result.auc, 1), round(simulator.true_auc, 3)
    (0.9, 0.921)
    """

    separation = synced(traitlets.Any())
    spread = synced(traitlets.Any())
    positive_share = synced(traitlets.Any())
    size = synced(traitlets.Any())
    _draw = synced(traitlets.Int())

    def __init__(
        self,
        separation: float = 1.5,
        spread: float = 1.0,
        prevalence: float = 0.3,
        size: int = 500,
        *,
        view: str = "roc",
        metrics: MetricNames = None,
        random_state: int = 0,
        layout: Any = None,
    ) -> None:
        given = {"separation": separation, "spread": spread, "prevalence": prevalence, "size": size}
        population = _Population(
            *(_checked(key, value, name) for key, (name, value) in zip(_Population._fields, given.items(), strict=True))
        )
        self._chart, self._seed = choice("view", view, _CHARTS), whole("random_state", random_state, 0) % 2**32
        self._first_sample = {**population._asdict(), "_draw": 0}
        own = {key: key for key in self._first_sample}
        extra = {"_own_settings": self.class_traits()["_own_settings"].default() | own, **population._asdict()}
        super().__init__(
            population.sample(self._seed, 0), link=None, thresholds=0.0, metrics=metrics, layout=layout, **extra
        )
        self.observe(self._resample, list(own))

    @traitlets.validate(*_Population._fields)
    def _check_slider(self, proposal: Any) -> Any:
        return _checked(proposal.trait.name, proposal.value, proposal.trait.name)

    def _resample(self, _change: object) -> None:
        population = _Population(*(getattr(self, key) for key in _Population._fields))
        self._open_state().replace(Subject(population.sample(self._seed, self._draw)))

    def _lay_out(self, focus: Focus) -> Block:
        again = Button("New sample", {"_draw": self._draw + 1})
        scores = NeedsRows((0,), Plot(distribution_chart(focus.first.series, _BINS)))
        charts = Row((Plot(_CHARTS[self._chart](focus.series)), scores), (290, 400))
        costs = [CostBoxes()] * (self._chart == "cost")
        card = framed(focus, *costs, charts, matrix_row(focus))
        # The usual Reset would leave the sliders, and restore exact counts that belong to this sample.
        start = {key: value for key, value in focus.scene.start.items() if key != "exact"}
        reset = Button("Reset", start | self._first_sample)
        controls = tuple(reset if isinstance(control, Reset) else control for control in card.controls)
        sliders = Toolbar((*_SLIDERS, again))  # Above any note, to hold still.
        return replace(card, controls=controls, children=(sliders, *card.children))

    def _view(self) -> View:
        return View(self._focus(), self._chart)

    def reset(self) -> None:
        """Return to the first sample, with the sliders and the threshold where they began, as the button does.

        >>> simulator = SimulatorWidget(size=50)
        >>> simulator.size = 100
        >>> simulator.reset()
        >>> simulator.size
        50
        """
        with self.hold_trait_notifications():
            for key, value in self._first_sample.items():
                setattr(self, key, value)
        super().reset()

    def resample(self) -> None:
        """Draw a new sample from the same two classes, as the button does.

        >>> simulator = SimulatorWidget(size=50)
        >>> before = simulator.result.auc
        >>> simulator.resample()
        >>> simulator.result.auc != before
        True
        """
        self._draw += 1

    @property
    def true_auc(self) -> float:
        """The AUC of the two classes themselves, which each sample only estimates."""
        return 0.5 * math.erfc(-self.separation / math.sqrt(2 + 2 * self.spread**2))
