"""The view of a cross-validation: the folds, their ROC curves and scores, and any one fold's matrix."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from evalwidgets.charts.curves import roc_frame, shorten
from evalwidgets.charts.description import Band, Chart, Line, Mark, Point, Text
from evalwidgets.charts.theme import model_color
from evalwidgets.charts.validation import fold_diagram, score_axis, stop_axis, stops
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.errors import InputError
from evalwidgets.core.formatting import format_metric, format_range
from evalwidgets.panels.blocks import Block, Card, ChoiceMenu, Chosen, Column, Entry, Note, Plot, Row, Stack, Table
from evalwidgets.panels.stored.story import Story, column, findings, models_of, remarks, still_matrix, title_of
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
            marks += [*_mean_curve(first, label, color), Text(label=shorten(label), color=color)]
        marks.append(Text(label="", detail="each against the rest", color="muted"))
        return roc_frame(f"Mean ROC curves of {first.name}", marks), pd.concat(frames, names=["class"])
    alone = len(models) == 1
    for index, model in enumerate(models):
        color, auc, frames[model.name] = model_color(index), model.interval("auc"), model.mean_roc()
        span = format_range(auc.low, auc.high)
        label = f"{'Fold-mean' if alone else shorten(model.name)} AUC {format_metric(auc.value)}"
        marks += _fold_curves(model, "faint", "positive" if alone else color, faint=alone)
        marks += [*_mean_curve(model, None, color), Text(label=label, detail=span and f"({span})", color=color)]
    marks.sort(key=lambda mark: mark.only is not None)  # The chosen fold lies on top.
    frame = frames[first.name] if alone else pd.concat(frames, names=["model"])
    return roc_frame("ROC curve of each fold", marks), frame


def _scores(models: Sequence[CrossValidation], measure: Measure, names: Sequence[str]) -> Chart:
    """Each fold's score, and their mean with its corrected interval."""
    marks, reach, count = list[Mark](), [], len(models)
    places, across = np.arange(1.0, len(names)), np.array([-0.5, len(names) - 0.5])
    for index, model in enumerate(models):
        values, mean, color = model._values(measure), model._interval(measure, 0.95), model_color(index)
        label = "mean" if count == 1 else ""
        among = 0.4 * ((index + 0.5) / count - 0.5)
        aside = 0.8 / max(count, 2) * (index - count // 2 + 0.5)  # Never 0, where the marker would hide the error bar.
        reach += [values, [mean.low, mean.high]]
        marks += [
            Line(x=across, y=mean.value, style="dashed", color=color),
            Point(x=places + among, y=values, color=color, small=len(names) > 30),
            Point(x=aside, y=mean.value, low=mean.low, high=mean.high, color=color, hollow=True, label=label),
        ]
        if count > 1:
            marks.append(Text(label=shorten(model.name), color=color))
        else:
            marks += [
                Point(only=place, x=float(place), y=value, color="positive", label=format_metric(value))
                for place, value in enumerate(values, 1)
                if np.isfinite(value)
            ]
    key_lines = count if count > 1 else 0
    axes = stop_axis("Fold", names), score_axis(measure.label, *reach, room_below=0.1 * key_lines)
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


def _verdict(result: CrossValidation | ValidationComparison) -> Note:
    if isinstance(result, ValidationComparison):
        return findings(result._findings)
    if result._plan.leave_one_out:
        return Note("")
    text = " ".join([f"{result.interval()!r}.", *result._gap_lines])
    return Note(text, f"Fold-mean {result._measure(None).word}:", "verdict")


def _grids(matrices: Sequence[ConfusionMatrix], names: Sequence[str], model: str, color: str) -> Chosen:
    """The pooled matrix or the chosen fold's, headed by the `model` if there are several."""
    headings = ["out-of-fold matrix, pooled", *(f"matrix of fold {name}" for name in names[1:])]
    headings = [f"{model}: {text}" if model else text[0].upper() + text[1:] for text in headings]
    pairs = zip(matrices, headings, strict=True)
    return Chosen(tuple(Stack((still_matrix(matrix),), heading, color) for matrix, heading in pairs))


def story(result: CrossValidation | ValidationComparison) -> Story:
    """One model's cross-validation, or several models' on the same folds."""
    models: list[CrossValidation] = models_of(result)
    first, plan = models[0], models[0]._plan
    by_fold = not plan.leave_one_out and len(plan) <= _MOST_FOLDS
    folds = list(first.folds.index) if by_fold else []
    names = ["all", *(shorten(fold, 12) for fold in folds)]
    matrices = [[model.matrix, *map(model.fold_matrix, folds)] for model in models]
    diagram, table = Plot(fold_diagram(plan, by_fold=by_fold)), _summary(models)
    parts: dict[str, tuple[Block, pd.DataFrame]] = {
        "folds": (diagram, plan.sizes.copy()),
        "metrics": (table, result.summary()),
    }
    body: list[Block] = []
    if by_fold:
        scores = Plot(_scores(models, result._measure(None), names))
        parts["scores"] = scores, result.folds
        try:
            chart, frame = _roc(models)
        except InputError:  # Labels alone have no curve, nor have folds of one class each.
            body.append(scores)
        else:
            parts["roc"] = Plot(chart), frame
            body.append(Row((Plot(chart), scores), (290, 400)))
    if len(models) > 1:
        grids = tuple(_grids(matrices[k], names, model.name, model_color(k)) for k, model in enumerate(models))
        body += [Row((diagram, table), (360, 360)), Row(grids, (260,) * len(grids))]
    else:
        grid = _grids(matrices[0], names, "", "ink")
        # The table goes under the shorter of the two.
        columns = (diagram, Stack((grid, table))) if len(first.labels) == 2 else (Stack((diagram, table)), grid)
        body.append(Row(columns, (360, 360)))
    controls = (ChoiceMenu("Fold", tuple(names)),) if by_fold else ()
    card = Card(title_of(models), plan.title, controls, (_verdict(result), *body, remarks(result.notes)))
    kind = next(kind for kind in ("roc", "scores", "metrics") if kind in parts)
    return Story(card, kind, parts, [None, *folds], matrices[0])
