"""Curves that a threshold travels along. Each is a pair of formulas."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from evalwidgets.charts.description import (
    Axis,
    Band,
    Channel,
    Chart,
    Corner,
    Line,
    Mark,
    Phrase,
    Point,
    Rule,
    Text,
    Value,
    Words,
)
from evalwidgets.charts.theme import model_color
from evalwidgets.charts.ticks import tick_label
from evalwidgets.core.evaluation import Evaluation
from evalwidgets.core.formatting import format_metric, format_range

UNIT = (0.0, 1.0)
ENDS = np.array(UNIT)
_LONGEST_NAME = 22
_QUICK_TO_RESAMPLE = 2000  # Rows.


def shorten(text: object, longest: int = _LONGEST_NAME) -> str:
    """A name cut to fit on a chart. The middle goes, since names in a series tend to differ at the end."""
    name = " ".join(str(text).split())
    return name if len(name) <= longest else f"{name[: longest - 8]}…{name[-7:]}"


@dataclass(frozen=True)
class Series:
    """A scored model, and its place among the models of a view."""

    index: int
    evaluation: Evaluation

    @property
    def color(self) -> str:
        """Its key in the palette."""
        return model_color(self.index)

    @property
    def name(self) -> str:
        """Its name, at a length that fits a chart."""
        return shorten(self.evaluation.name)


def traces(
    models: Sequence[Series], x: str, y: str, *, step: bool = False, fill: bool = False, named: bool = False
) -> list[Mark]:
    """Each model's curve, with a handle at its threshold and a ring at its edited matrix."""
    alone = len(models) == 1
    marks: list[Mark] = []
    for each in models:
        model, color, name = each.index, each.color, each.name if named and not alone else ""
        marks += [
            Line(model=model, at="all", x=x, y=y, color=color, step=step, fill=fill and alone, label=name),
            Point(model=model, x=x, y=y, color=color, handle=True, guides=alone, label=(Phrase("rule", model),)),
            Point(model=model, at="edited", x=x, y=y, hollow=True, label="what if"),
        ]
    return marks


def corner_figure(models: Sequence[Series], each: Series, label: str, detail: Words, corner: Corner) -> Text:
    """A figure that sums up a model's curve, under its name if there are several."""
    name = f"{each.name} " if len(models) > 1 else ""
    return Text(label=name + label, detail=detail, color=each.color, corner=corner)


def guide(x: Channel, y: Channel, label: Words, **source: Any) -> Line:
    """A faint line to hold the curves against."""
    return Line(x=x, y=y, label=label, style="dashed", color="faint", **source)


def roc_frame(title: str, marks: Sequence[Mark]) -> Chart:
    """Any marks in ROC space."""
    axes = Axis("False positive rate (1 − specificity)", UNIT), Axis("True positive rate (sensitivity)", UNIT)
    return Chart(title, *axes, (guide(ENDS, ENDS, "chance"), *marks))


def _auc_span(evaluation: Evaluation, *, patient: bool) -> str:
    if not patient and evaluation._rows.groups is not None and evaluation.n_rows > _QUICK_TO_RESAMPLE:
        return ""
    auc = evaluation.auc_interval()
    return (span := format_range(auc.low, auc.high)) and f"({span})"


def roc_chart(models: Sequence[Series], *extras: Mark, title: str = "ROC curve", patient: bool = False) -> Chart:
    """True against false positive rate, with each AUC and its interval; one slow to resample only if `patient`."""
    areas = []
    for each in models:
        area, span = f"AUC {format_metric(each.evaluation.auc)}", _auc_span(each.evaluation, patient=patient)
        areas.append(corner_figure(models, each, area, span, "bottom-right"))
    return roc_frame(title, (*extras, *traces(models, "fpr", "recall", fill=not extras), *areas))


def roc_band_chart(models: Sequence[Series]) -> Chart:
    """The ROC curves inside their pointwise bands."""
    bands = []
    for each in models:
        band = each.evaluation.roc_band()
        fpr, low, high = (band[column].to_numpy() for column in ("fpr", "low", "high"))
        bands.append(Band(x=fpr, low=low, high=high, color=each.color))
    return roc_chart(models, *bands, title="ROC curve with its 95% band", patient=True)


def precision_recall_chart(models: Sequence[Series]) -> Chart:
    """Precision against recall, as steps, since a straight line between two points cannot be reached."""
    first = models[0].index
    areas = [
        corner_figure(
            models,
            each,
            f"{'AP' if len(models) > 1 else 'Average precision'} {format_metric(each.evaluation.average_precision)}",
            (Phrase("unweighted", first),),
            "top-right",
        )
        for each in models
    ]
    floor = Rule(
        model=first,
        y="prevalence",
        color="faint",
        label=("prevalence ", Value("prevalence", first, "percent", "current")),
    )
    curves = traces(models, "recall", "precision", step=True, fill=True)
    return Chart(
        "Precision–recall curve",
        Axis("Recall (sensitivity)", UNIT),
        Axis("Precision (PPV)", UNIT),
        (floor, *curves, *areas),
    )


_FLAGGED = Axis("Share of rows flagged", UNIT, percent=True)
_RARE = 0.1


def flagged_axis(models: Sequence[Series]) -> Axis:
    """The share flagged; on a log scale where positives are so rare that all the action is near zero."""
    sweep = models[0].evaluation._sweep
    prevalence = sweep.positives / (sweep.positives + sweep.negatives)
    if not 0 < prevalence < _RARE:
        return _FLAGGED
    shares = [10.0**power for power in range(math.floor(math.log10(prevalence / 3)), 1)]
    ticks = tuple((share, tick_label(share, percent=True)) for share in shares)
    return Axis("Share of rows flagged (log scale)", (shares[0], 1.0), "log", ticks)


def _why_empty(models: Sequence[Series]) -> list[Mark]:
    return [] if models[0].evaluation._sweep.positives else [Text(label="Undefined:", detail="no row is positive")]


def gains_chart(models: Sequence[Series]) -> Chart:
    """The share of positives found against the share of rows flagged. A tie is crossed in a straight line."""
    corners = {"turn": np.array([0.0, 1, 1]), "end": np.array([0.0, 0, 1])}
    perfect = guide("max(turn * prevalence, end)", "turn", "perfect", model=models[0].index, data=corners)
    marks = (
        guide(ENDS, ENDS, "random"),
        perfect,
        *traces(models, "predicted_positive_rate", "recall", fill=True, named=True),
        *_why_empty(models),
    )
    return Chart("Cumulative gains", _FLAGGED, Axis("Share of positives found", UNIT, percent=True), marks, drag="x")


def lift_chart(models: Sequence[Series]) -> Chart:
    """How many times richer in positives the flagged rows are than all rows."""
    curves = traces(models, "predicted_positive_rate", "lift", named=True)
    marks = (Rule(y=1.0, color="faint", label="random"), *curves, *_why_empty(models))
    return Chart("Lift", flagged_axis(models), Axis("Lift (times better than random)"), marks, aspect=0.7, drag="x")
