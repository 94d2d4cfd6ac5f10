"""Views of a score traced along a setting: over-fitting, the learning curve, bagging and a parameter's ROC."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from evalwidgets.charts.curves import roc_frame, shorten
from evalwidgets.charts.description import Chart, Line, Mark, Point, Rule, Text
from evalwidgets.charts.validation import Trace, count_axis, regions_chart, stop_axis, stops, trace_chart
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.formatting import format_count, format_metric, significant
from evalwidgets.panels.blocks import Block, Button, Card, ChoiceMenu, Chosen, Figures, Plot, Row, Stack
from evalwidgets.panels.stored.story import Story, column, findings, remarks, still_matrix
from evalwidgets.validation.bagging import BaggingCurve
from evalwidgets.validation.curves import ValidationCurve
from evalwidgets.validation.learning import LearningCurve
from evalwidgets.validation.parameter_roc import ParameterROC
from evalwidgets.validation.traces import shown

_TRAINING, _VALIDATION, _OUT_OF_BAG = "model-1", "model-0", "model-2"


def _brief(value: Any) -> str:
    return significant(value, 2) if isinstance(value, float) else shorten(shown(value), 16)


def _figures(frame: pd.DataFrame, captions: dict[str, str]) -> Chosen:
    """Some of a frame's columns, for the chosen row."""
    lines = frame[list(captions)].to_numpy(float)
    return Chosen(
        tuple(Figures(tuple(zip(captions.values(), map(format_metric, line), strict=True))) for line in lines)
    )


def _matrices(matrices: Sequence[ConfusionMatrix], heading: str) -> Stack:
    return Stack((Chosen(tuple(map(still_matrix, matrices))),), heading)


def _body(
    chart: Chart, figures: Block, matrices: Block, regions: Chart | None, notes: Sequence[str]
) -> tuple[Block, ...]:
    if regions is None:
        return Row((Plot(chart), Stack((figures, matrices))), (420, 300)), remarks(notes)
    return Row((Plot(regions), Plot(chart)), (300, 400)), Row((matrices, Stack((figures, remarks(notes)))), (300, 400))


def _parts(chart: Chart, regions: Chart | None, scores: pd.DataFrame) -> dict[str, tuple[Block, pd.DataFrame]]:
    return {kind: (Plot(each), scores) for kind, each in (("curve", chart), ("regions", regions)) if each}


def _fold_traces(scores: pd.DataFrame) -> list[Trace]:
    return [
        Trace("training", _TRAINING, column(scores, "training")),
        Trace("validation", _VALIDATION, column(scores, "validation"), column(scores, "standard_error")),
    ]


_FOLD_FIGURES = {"training": "Training", "validation": "Validation", "standard_error": "Standard error"}
_BAND = "The band is one standard error (SE) either side of the validation score."


def overfitting(result: ValidationCurve) -> Story:
    """Training and validation against a parameter, from the simplest model to the most complex where that is known."""
    order = list(result._order or range(len(result.param_range)))
    values, scores = [result.param_range[place] for place in order], result.scores.iloc[order]
    best, simplest = order.index(result._best), order.index(result._choice)
    places, heights = np.arange(len(values), dtype=float), column(scores, "validation")
    marks: list[Mark] = [
        Point(x=float(k), y=heights[k], color=_VALIDATION, hollow=True, label=text)
        for k, text in [(best, "best"), *[(simplest, "1 SE")] * (simplest != best)]
    ]
    if result._by_leaves:
        label, ticks = "Leaves after pruning", [format_count(result._leaves[place]) for place in order]
    else:
        label, ticks = result.param_name, list(map(_brief, values))
    x = stop_axis(label + " (simpler to more complex)" * bool(result._order), ticks)
    title = f"Training and validation against {result.param_name}"
    chart = trace_chart(
        title, x, places, result._trace.measure.label, _fold_traces(scores), *marks, *stops(range(len(values)), ticks)
    )
    regions = regions_chart([result.regions(value) for value in values]) if result.has_regions else None
    matrices = [result._trace.matrices[place] for place in order]
    controls = (
        ChoiceMenu(result.param_name, tuple(map(result._value, order))),
        Button("Best", {"choice": best}),
        *[Button("One standard error", {"choice": simplest})] * (simplest != best),
    )
    figures, grids = _figures(scores, _FOLD_FIGURES), _matrices(matrices, "Out-of-fold matrix")
    body = _body(chart, figures, grids, regions, [_BAND, *result.notes])
    card = Card(result.name, result._title, controls, (findings(result.findings), *body))
    return Story(card, "curve", _parts(chart, regions, result.scores), values, matrices, simplest)


def learning(result: LearningCurve) -> Story:
    """Training and validation against the number of training rows."""
    sizes, scores, matrices = result.train_sizes, result.scores, result._trace.matrices
    places, names = np.array(sizes, float), list(map(format_count, sizes))
    measure, x = result._trace.measure.label, count_axis("Training rows", sizes)
    chart = trace_chart("Learning curve", x, places, measure, _fold_traces(scores), *stops(sizes, names))
    figures, grids = _figures(scores, _FOLD_FIGURES), _matrices(matrices, "Out-of-fold matrix")
    verdicts = (findings([finding]) for finding in result.findings)
    children = (*verdicts, *_body(chart, figures, grids, None, [_BAND, *result.notes]))
    card = Card(result.name, result._title, (ChoiceMenu("Training rows", tuple(names)),), children)
    return Story(card, "curve", _parts(chart, None, scores), sizes, matrices, len(sizes) - 1)


def bagging(result: BaggingCurve) -> Story:
    """An ensemble's score as it grows, against one model alone."""
    sizes, scores = result.sizes, result.scores
    places, names = np.array(sizes, float), list(map(format_count, sizes))
    traces = [
        Trace("validation", _VALIDATION, column(scores, "validation"), column(scores, "validation_sd")),
        Trace("out of bag", _OUT_OF_BAG, column(scores, "out_of_bag")),
    ]
    alone = Rule(y=result.single, color="muted", label="one model alone")
    x = count_axis("Models in the ensemble", sizes)
    chart = trace_chart("Bagging curve", x, places, result._measure.label, traces, alone, *stops(sizes, names))
    regions = regions_chart([result.regions(size) for size in sizes]) if result.has_regions else None
    matrices = [result.matrix(size) for size in sizes]
    figures = _figures(scores, {"validation": "Validation", "validation_sd": "Spread (sd)", "out_of_bag": "Out of bag"})
    grids = _matrices(matrices, "The first ensemble on the validation rows")
    band = f"The band is one standard deviation either side of the mean of {len(result._growths)} ensembles."
    children = (findings(result.findings), *_body(chart, figures, grids, regions, [band, *result.notes]))
    card = Card(result.name, result._plan.title, (ChoiceMenu("Models", tuple(names)),), children)
    return Story(card, "curve", _parts(chart, regions, scores), sizes, matrices, len(sizes) - 1)


def parameter_roc(result: ParameterROC) -> Story:
    """A ROC point for each value of a parameter, and their hull."""
    points, hull, values = result.points, result.hull, result.param_range
    fpr, tpr, names = column(points, "fpr"), column(points, "tpr"), [shorten(shown(value), 30) for value in values]
    marks = [
        Line(x=column(hull, "fpr"), y=column(hull, "tpr"), color=_VALIDATION, fill=True),
        Point(x=fpr, y=tpr, color=_VALIDATION),
        *(
            Point(only=k, x=fpr[k], y=tpr[k], color=_VALIDATION, handle=True, guides=True, label=names[k])
            for k in range(len(values))
        ),
        Text(label=f"Area under the hull {format_metric(result.hull_auc)}", color=_VALIDATION),
    ]
    chart = roc_frame(f"ROC points by {result.param_name}", marks)
    figures = _figures(points, {"tpr": "Sensitivity", "fpr": "False positive rate"})
    body = Row((Plot(chart), Stack((figures, _matrices(result._matrices, "Out-of-fold matrix")))), (300, 340))
    controls = (ChoiceMenu(result.param_name, tuple(names)), Button("Best", {"choice": result._best}))
    card = Card(result.name, result._plan.title, controls, (findings([result._finding]), body, remarks(result.notes)))
    return Story(card, "roc", {"roc": (Plot(chart), points)}, values, result._matrices, result._best)
