"""The view of a cross-validation: the folds, their ROC curves and scores, and any one fold's matrix."""

from collections.abc import Sequence
from typing import cast

import numpy as np
import pandas as pd

from evalwidgets.charts.curves import roc_frame, shorten
from evalwidgets.charts.description import Band, Chart, Line, Mark, Point, Text
from evalwidgets.charts.theme import model_color
from evalwidgets.charts.validation import fold_diagram, score_axis, stop_axis, stops
from evalwidgets.core.errors import InputError
from evalwidgets.core.formatting import format_metric, format_range
from evalwidgets.panels.blocks import Block, Card, ChoiceMenu, Chosen, Column, Entry, Note, Plot, Row, Stack, Table
from evalwidgets.panels.stored.story import Story, column, findings, remarks, still_matrix
from evalwidgets.validation.cross_validation import CrossValidation
from evalwidgets.validation.measures import Measure
from evalwidgets.validation.rivals import ValidationComparison

_MOST_FOLDS = 100
_MOST_CORNERS = 200
_MOST_CLASS_CURVES = 8


def _mean_curve(model: CrossValidation, label: object, color: str) -> list[Mark]:
    mean = model.mean_roc(label)
    fpr = column(mean, "fpr")
    return [
        Band(x=fpr, low=column(mean, "low"), high=column(mean, "high"), color=color),
        Line(x=fpr, y=column(mean, "tpr"), color=color),
    ]


def _fold_curves(model: CrossValidation, color: str, chosen_color: str, *, faint: bool) -> list[Mark]:
    """The chosen fold's curve, and with `faint` every fold's."""
    marks: list[Mark] = []
    names = list(model.folds.index)
    for name, curve in model.roc_curves().groupby("fold", sort=False):
        corners = curve.iloc[np.linspace(0, len(curve) - 1, min(len(curve), _MOST_CORNERS)).astype(int)]
        x, y = column(corners, "fpr"), column(corners, "tpr")
        marks += [Line(x=x, y=y, style="thin", color=color)] * faint
        marks.append(
            Line(only=1 + names.index(name), x=x, y=y, color=chosen_color, style="bold" if faint else "dashed")
        )
    return marks


def _roc(models: Sequence[CrossValidation]) -> tuple[Chart, pd.DataFrame]:
    """Each model's mean curve and its spread; for one model with more classes, each class's against the rest."""
    first, marks, frames = models[0], list[Mark](), {}
    if len(first.labels) > 2:
        for index, label in enumerate(first.labels[:_MOST_CLASS_CURVES]):
            color, frames[label] = model_color(index), first.mean_roc(label)
            marks += [
                *_mean_curve(first, label, color),
                Text(label=shorten(label), detail="against the rest", color=color),
            ]
        return roc_frame(f"Mean ROC curves of {first.name}", marks), pd.concat(frames, names=["class"])
    alone = len(models) == 1
    for index, model in enumerate(models):
        color, auc, frames[model.name] = model_color(index), model.interval("auc"), model.mean_roc()
        span = format_range(auc.low, auc.high)
        label = f"{'Fold-mean' if alone else shorten(model.name)} AUC {format_metric(auc.value)}"
        marks += _fold_curves(model, "faint", "positive" if alone else color, faint=alone)
        marks += [*_mean_curve(model, None, color), Text(label=label, detail=span and f"({span})", color=color)]
    marks.sort(key=lambda mark: mark.only is not None)  # The chosen fold lies on top.
    return roc_frame("ROC curve of each fold", marks), frames[first.name] if alone else pd.concat(
        frames, names=["model"]
    )


def _scores(models: Sequence[CrossValidation], measure: Measure, names: Sequence[str]) -> Chart:
    """Each fold's score, after their mean with its corrected interval."""
    marks, reach = list[Mark](), []
    places = np.arange(1.0, len(names))
    for index, model in enumerate(models):
        values, mean, color = model._values(measure), model._interval(measure, 0.95), model_color(index)
        shift = 0.4 * ((index + 0.5) / len(models) - 0.5)
        label = shorten(model.name) if len(models) > 1 else ""
        marks += [
            Line(x=np.array([shift, len(names) - 0.5]), y=mean.value, style="dashed", color=color, label=label),
            Point(x=places + shift, y=values, color=color, small=len(names) > 30),
            Point(x=shift, y=mean.value, low=mean.low, high=mean.high, color=color, hollow=True),
        ]
        reach += [values, [mean.low, mean.high]]
    axes = stop_axis("Fold", names), score_axis(measure.label, *reach)
    return Chart("Score of each fold", *axes, (*marks, *stops(range(len(names)), names)), aspect=0.7, drag="x")


def _summary(models: Sequence[CrossValidation]) -> Table:
    rows = []
    for measure in models[0]._headline:
        for index, model in enumerate(models):
            mean = model._interval(measure, 0.95)
            name = [Entry(shorten(model.name), model_color(index))] * (len(models) > 1)
            folds = [Entry(format_metric(mean.value), bold=True), Entry(format_range(mean.low, mean.high), "muted")]
            pooled = Entry(format_metric(model._pooled_value(measure)))
            rows.append(
                (Entry("" if index else measure.label), *name, *(folds * (not model._plan.leave_one_out)), pooled)
            )
    headings = [Column("Fold mean"), Column("95% interval, corrected")] * (not models[0]._plan.leave_one_out)
    columns = (Column("", "left"), *[Column("", "left")] * (len(models) > 1), *headings, Column("Pooled"))
    return Table("Cross-validated metrics", columns, tuple(rows))


def story(result: CrossValidation | ValidationComparison) -> Story:
    """One model's cross-validation, or several models' on the same folds."""
    several = isinstance(result, ValidationComparison)
    models = cast(
        list[CrossValidation],
        [result[name] for name in result] if isinstance(result, ValidationComparison) else [result],
    )
    first, plan = models[0], models[0]._plan
    by_fold = not plan.leave_one_out and len(plan) <= _MOST_FOLDS
    folds = list(first.folds.index) if by_fold else []
    names = ["all", *(shorten(fold, 12) for fold in folds)]
    headings = ["Out-of-fold matrix, pooled", *(f"Matrix of fold {name}" for name in names[1:])]
    matrices = [[model.matrix, *map(model.fold_matrix, folds)] for model in models]
    grids = tuple(
        Chosen(
            tuple(
                Stack(
                    (still_matrix(matrix),),
                    f"{model.name}: {heading.lower()}" if several else heading,
                    model_color(index) if several else "ink",
                )
                for matrix, heading in zip(own, headings, strict=True)
            )
        )
        for index, (model, own) in enumerate(zip(models, matrices, strict=True))
    )
    parts: dict[str, tuple[Block, pd.DataFrame]] = {
        "folds": (Plot(fold_diagram(plan, 1 if by_fold else None)), plan.sizes.copy()),
        "metrics": (_summary(models), result.summary()),
    }
    charts: list[Block] = []
    if by_fold:
        parts["scores"] = Plot(_scores(models, result._measure(None), names)), result.folds
        try:
            chart, frame = _roc(models)
            parts["roc"] = Plot(chart), frame
        except InputError:  # Labels alone have no curve, nor have folds of one class each.
            charts.append(parts["scores"][0])
        else:
            charts.append(Row((parts["roc"][0], parts["scores"][0]), (290, 400)))
    mean = first._interval(first._measure(None), 0.95)
    if isinstance(result, ValidationComparison):
        verdict = findings([result.verdict()])
    elif plan.leave_one_out:
        verdict = Note("")
    else:
        verdict = Note(
            f"{mean!r}. {' '.join(first._gap_lines)}".strip(), f"Fold-mean {first._measure(None).word}:", "verdict"
        )
    diagram, table = parts["folds"][0], parts["metrics"][0]
    details = [Row((diagram, table if several else Stack((*grids, table))), (360, 360))]
    details += [Row(grids, (260,) * len(grids))] * several
    controls = (ChoiceMenu("Fold", tuple(names)),) if by_fold else ()
    card = Card(
        " against ".join(model.name for model in models),
        plan.title,
        controls,
        (verdict, *charts, *details, remarks(result.notes)),
    )
    kind = next(kind for kind in ("roc", "scores", "metrics") if kind in parts)
    return Story(card, kind, parts, [None, *folds], matrices[0])
