"""The bodies that a dashboard has tabs for. Each is also a widget of its own, for one model or for two."""

from collections.abc import Callable
from dataclasses import dataclass

from evalwidgets.charts import curves, decisions, probabilities
from evalwidgets.charts.curves import Series
from evalwidgets.charts.description import Chart, Phrase, Value
from evalwidgets.charts.distributions import distribution_chart
from evalwidgets.charts.theme import model_color
from evalwidgets.core.metrics import METRICS
from evalwidgets.panels.blocks import (
    BestBy,
    Block,
    CostBoxes,
    Figures,
    Icons,
    Matrix,
    MetricPicker,
    NeedsRows,
    Note,
    Plot,
    PrevalenceControl,
    Query,
    Row,
    Stack,
    When,
)
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.subject import Model
from evalwidgets.panels.tuning import CONSTRAINED_OBJECTIVES, OBJECTIVES

USUAL_METRICS = ("accuracy", "recall", "specificity", "precision", "npv")
USUAL_CONTRASTS = ("accuracy", "recall", "specificity", "precision")
USUAL_BY_GROUP = ("recall", "specificity", "precision")

_TWO_CHARTS = (290, 400)
_CHART_AND_TABLE = (280, 480)


@dataclass(frozen=True)
class Focus:
    """The models that a body is about, and the metrics that the user asked for, if any."""

    scene: Scene
    models: tuple[Model, ...]
    keys: tuple[str, ...]

    @property
    def first(self) -> Model:
        """The model, or model A."""
        return self.models[0]

    @property
    def alone(self) -> bool:
        """Whether there is one model."""
        return len(self.models) == 1

    @property
    def two(self) -> "Focus":
        """Models A and B; the first two, if A is being seen alone."""
        subject, pair = self.scene.subject, self.scene.pair
        models = pair if len(pair) == 2 else tuple(map(subject.find, subject.comparison.names[:2]))
        return Focus(self.scene, models, self.keys)

    @property
    def indices(self) -> tuple[int, ...]:
        """The models' places in the subject."""
        return tuple(model.index for model in self.models)

    @property
    def series(self) -> list[Series]:
        """The models as charts take them."""
        return [model.series for model in self.models]

    @property
    def objectives(self) -> tuple[str, ...]:
        """What a threshold can be chosen by: the usual aims, and the user's own metrics."""
        own = (
            key
            for key, metric in self.scene.metrics.items()
            if key not in METRICS and metric.greater_is_better is not None
        )
        return (*OBJECTIVES, *own)

    def query(self, name: str, *uses: str, usual: tuple[str, ...] = ()) -> Block:
        """A block for Python to build from the rows, which an edited matrix hides if it follows the thresholds."""
        query = Query(name, self.indices, uses, usual and (self.keys or usual))
        return NeedsRows(self.indices, query) if "thresholds" in uses else query


def _named(block: Block, model: Model) -> Stack:
    return Stack((block,), model.name, model_color(model.index))


def differences(focus: Focus, *uses: str) -> Stack:
    """The differences at the two thresholds, and who is right where the models disagree."""
    return Stack((focus.query("paired", "thresholds", "metric", *uses, usual=USUAL_CONTRASTS), MetricPicker()))


def paired(focus: Focus, chart: Chart | None = None, *remarks: Note) -> Stack:
    """The differences, beside any chart, over both matrices."""
    matrices = (_named(Matrix(model.index, compact=True, lists_rows=True), model) for model in focus.models)
    results = Stack((differences(focus), *remarks))
    above = results if chart is None else Row((Plot(chart), results), _CHART_AND_TABLE)
    return Stack((above, Row(tuple(matrices), (250, 250))))


def _beside(focus: Focus, chart: Chart) -> Block:
    """A chart beside the score distributions of one model, or beside the differences between two."""
    if focus.alone:
        return Row((Plot(chart), NeedsRows(focus.indices, Plot(distribution_chart(focus.first.series)))), _TWO_CHARTS)
    return paired(focus, chart)


def _roc(focus: Focus) -> Block:
    chart = curves.roc_chart(focus.series)
    if focus.alone:
        return _beside(focus, chart)
    crossing = Note(focus.scene.subject.comparison._dominance(*(model.name for model in focus.models)))
    return paired(focus, chart, crossing)


def _precision_recall(focus: Focus) -> Block:
    return Stack((_beside(focus, curves.precision_recall_chart(focus.series)), PrevalenceControl(focus.first.index)))


def _gains(focus: Focus) -> Block:
    charts = Row((Plot(curves.gains_chart(focus.series)), Plot(curves.lift_chart(focus.series))), _TWO_CHARTS)
    readings = (
        Note(
            (
                "Flagging ", Value("predicted_positive_rate", model.index, "percent"),
                " of the rows finds ", Value("recall", model.index, "percent"),
                " of the positives: a lift of ", Value("lift", model.index), ".",
            ),
            "" if focus.alone else f"{model.name}:",
        )
        for model in focus.models
    )  # fmt: skip
    return Stack((charts, *readings))


def metrics_against_threshold(focus: Focus, model: Model) -> Plot:
    """The chart of the usual trade-off, or of the metrics that the user asked for."""
    keys = focus.keys or ("recall", "specificity", "precision", "f1")
    return Plot(decisions.threshold_chart(model.series, [focus.scene.metrics[key] for key in keys]))


def _threshold(focus: Focus) -> Block:
    scored = tuple(model.index for model in focus.scene.subject.models if model.scored)
    tuned = focus.indices if focus.alone else scored
    chooser = BestBy(tuned, (*focus.objectives, *CONSTRAINED_OBJECTIVES), full=True)
    results = Stack((chooser, Query("tuning", tuned, ("goal", "costs", "prevalence"))))
    if focus.alone:
        return Row((metrics_against_threshold(focus, focus.first), results), (380, 400))
    charts = tuple(_named(metrics_against_threshold(focus, model), model) for model in focus.models)
    return Stack((results, Row(charts, (340, 340))))


def _cost_figures(focus: Focus, model: Model) -> Block:
    index = model.index
    figures = (
        ("Mean cost now", (Value("cost", index),)),
        ("Least cost", (Value("cost", index, at="cheapest"),)),
        ("Cheapest rule", (Phrase("rule", index, "cheapest"),)),
        ("Within 5% of it", (Phrase("span", index, "near_cheapest"),)),
        ("Flag nobody", (Value("cost", index, at="nobody"),)),
        ("Flag everybody", (Value("cost", index, at="everybody"),)),
    )
    return Figures(figures) if focus.alone else _named(Figures(figures), model)


def _cost(focus: Focus) -> Block:
    chart = Plot(decisions.cost_chart(focus.series))
    if focus.alone:
        charts = Row((Plot(decisions.iso_cost_chart(focus.first.series)), chart), _TWO_CHARTS)
    else:
        charts = Row((chart, differences(focus, "costs")), _CHART_AND_TABLE)
    figures = (_cost_figures(focus, model) for model in focus.models)
    caveats: list[Block] = [Note("The least cost is found on these same rows, so it is optimistic.")]
    if any(len(model.sent) < len(model.evaluation._sweep) for model in focus.models):
        # The hull is always drawn, and holds the optimum of fixed costs.
        rough = "It is also approximate: only some thresholds are drawn. In a notebook, “Best by…” tries them all."
        caveats.append(When("priced_by_row", focus.first.index, Note(rough)))
    return Stack((CostBoxes(), charts, *figures, *caveats, PrevalenceControl(focus.first.index)))


def _prevalence(focus: Focus) -> Block:
    rows = (
        Stack(
            (Row((Plot(decisions.prevalence_chart(model.index)), Icons(model.index)), (360, 360)),),
            "" if focus.alone else model.name,
        )
        for model in focus.models
    )
    return Stack((PrevalenceControl(focus.first.index), *rows))


def calibration(query: Query, scene: Scene) -> Block:
    """The reliability curve beside the decision curve, for those models whose scores are probabilities."""
    models = [scene.subject.models[index] for index in query.models]
    refusals = tuple(
        Note(f"Calibration needs probabilities. {why}", f"{model.name}:" if len(models) > 1 else "", "caution")
        for model in models
        if (why := model.evaluation._not_probability)
    )
    series = [model.series for model in models if model.evaluation.is_probability]
    if not series:
        return Stack(refusals)
    charts = Row(
        (Plot(probabilities.calibration_chart(series)), Plot(probabilities.decision_chart(series))), _TWO_CHARTS
    )
    return Stack((*refusals, _named(charts, scene.subject.models[series[0].index]))) if refusals else charts


def decision_curve(query: Query, scene: Scene) -> Block:
    """The decision curve on its own."""
    return Plot(probabilities.decision_chart([scene.subject.models[index].series for index in query.models]))


def _uncertainty(focus: Focus) -> Block:
    """The whole curve's intervals, and those at the threshold where no list of metrics shows them."""
    curve = focus.query("uncertainty")
    if focus.alone and focus.first.evaluation._rows.groups is None:
        return curve
    return Stack((curve, focus.query("uncertainty", "thresholds", "metric", usual=USUAL_METRICS), MetricPicker()))


def _subgroups(focus: Focus) -> Block:
    return focus.query("subgroups", "thresholds", usual=USUAL_BY_GROUP)


Section = tuple[str, Callable[[Focus], Block]]

SECTIONS: dict[str, Section] = {
    "roc": ("ROC", _roc),
    "precision_recall": ("Precision–recall", _precision_recall),
    "gains": ("Gains", _gains),
    "cost": ("Cost", _cost),
    "threshold": ("Threshold", _threshold),
    "prevalence": ("Prevalence", _prevalence),
    "calibration": ("Calibration", lambda focus: focus.query("calibration")),
    "uncertainty": ("Uncertainty", _uncertainty),
    "subgroups": ("Subgroups", _subgroups),
    "rows": ("Rows", lambda focus: focus.query("rows", "thresholds", "selection")),
}
