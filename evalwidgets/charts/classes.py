"""Charts of scores for more than two classes. They have no threshold to follow, so they hold plain arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evalwidgets.charts.curves import ENDS, UNIT, guide, shorten
from evalwidgets.charts.description import Axis, Chart, Line, Mark, Point, Text
from evalwidgets.core.evaluation import Evaluation
from evalwidgets.core.formatting import format_metric, format_range

_CORNERS_KEPT = 400


class ClassCurve(NamedTuple):
    """One class against the rest, with the name and colour to draw it in."""

    name: str
    evaluation: Evaluation
    color: str
    named: bool = True


def _curve(each: ClassCurve, *, fill: bool = False) -> Line:
    fp, tp = each.evaluation._ranking.steps.corners
    x, y = fp / fp[-1], tp / tp[-1]
    kept = np.unique(np.r_[0, (x + y).searchsorted(np.linspace(0, 2, _CORNERS_KEPT)).clip(max=len(x) - 1)])
    x, y = (x, y) if len(x) <= _CORNERS_KEPT else (x[kept], y[kept])
    return Line(x=x.round(5), y=y.round(5), color=each.color, style="bold" if each.named else "thin", fill=fill)


def _figure(each: ClassCurve) -> Text:
    auc = each.evaluation.auc_interval()
    span = format_range(auc.low, auc.high)
    return Text(
        label=f"{shorten(each.name, 16)}: AUC {format_metric(auc.value)}", detail=span and f"({span})", color=each.color
    )


def class_roc_chart(curves: Sequence[ClassCurve], point: tuple[float, float] | None = None) -> Chart:
    """Each class's ROC curve against the rest. `point` is where taking the likeliest class lies."""
    drawn = sorted((each for each in curves if not each.evaluation._absence), key=lambda each: each.named)
    marks: list[Mark] = [guide(ENDS, ENDS, "chance"), *(_curve(each, fill=len(curves) == 1) for each in drawn)]
    if point and drawn:
        marks.append(Point(x=point[0], y=point[1], color=drawn[0].color, guides=True, label="likeliest class"))
    marks += [_figure(each) for each in drawn if each.named]
    x, y = Axis("False positive rate (1 − specificity)", UNIT), Axis("True positive rate (sensitivity)", UNIT)
    return Chart("ROC curves against the rest", x, y, tuple(marks))
