"""Curves that a threshold travels along. Each is a pair of formulas."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evalwidgets.charts.description import Axis, Chart, Line, Mark, Phrase, Point, Text
from evalwidgets.charts.theme import model_color
from evalwidgets.core.evaluation import Evaluation
from evalwidgets.core.formatting import format_metric, format_range

UNIT = (0.0, 1.0)
_ENDS = np.array(UNIT)
_LONGEST_NAME = 22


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


def _traces(models: Sequence[Series], x: str, y: str, *, step: bool = False, fill: bool = False) -> list[Mark]:
    """Each model's curve, with a handle at its threshold and a ring at its edited matrix."""
    alone = len(models) == 1
    marks: list[Mark] = []
    for each in models:
        model, color = each.index, each.color
        marks += [
            Line(model=model, at="all", x=x, y=y, color=color, step=step, fill=fill and alone),
            Point(model=model, x=x, y=y, color=color, handle=True, guides=alone, label=(Phrase("rule", model),)),
            Point(model=model, at="edited", x=x, y=y, hollow=True, label="what if"),
        ]
    return marks


def roc_chart(models: Sequence[Series], *extras: Mark) -> Chart:
    """True against false positive rate, with each model's AUC and its interval."""
    areas = []
    for each in models:
        auc = each.evaluation.auc_interval()
        span = format_range(auc.low, auc.high)
        name = f"{each.name} " if len(models) > 1 else ""
        areas.append(Text(label=f"{name}AUC {format_metric(auc.value)}", detail=span and f"({span})", color=each.color))
    chance = Line(x=_ENDS, y=_ENDS, style="dashed", color="faint", label="chance")
    return Chart(
        "ROC curve",
        Axis("False positive rate (1 − specificity)", UNIT),
        Axis("True positive rate (sensitivity)", UNIT),
        (chance, *extras, *_traces(models, "fpr", "recall", fill=True), *areas),
    )
