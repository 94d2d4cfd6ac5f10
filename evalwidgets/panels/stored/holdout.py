"""The view of a holdout: the training and validation results side by side, and the gap between them."""

import pandas as pd

from evalwidgets.charts.curves import roc_frame, shorten
from evalwidgets.charts.description import Line, Mark, Text
from evalwidgets.charts.theme import model_color
from evalwidgets.core.evaluation import Evaluation
from evalwidgets.core.formatting import format_metric, format_range, format_signed
from evalwidgets.panels.blocks import Block, Card, Column, Entry, Note, Plot, Row, Stack, Table
from evalwidgets.panels.stored.story import Story, findings, models_of, remarks, still_matrix, title_of
from evalwidgets.validation.overfitting import overfits
from evalwidgets.validation.results import Holdout
from evalwidgets.validation.rivals import ValidationComparison

_SIDES = {"training": model_color(1), "validation": model_color(0)}


def _table(model: Holdout) -> Table:
    rows = []
    for measure in model._headline:
        held_out = model._interval(measure, 0.95)
        gap = None if measure.greater_is_better is None else model._gap(measure, 0.95)
        rows.append(
            (
                Entry(measure.label),
                Entry(format_metric(model._values(measure, training=True)[0]), _SIDES["training"], bold=True),
                Entry(format_metric(held_out.value), _SIDES["validation"], bold=True),
                Entry(format_range(held_out.low, held_out.high), "muted"),
                Entry("" if gap is None else format_signed(gap.value)),
                Entry("over-fits" if gap is not None and overfits(gap) else "", "danger"),
            )
        )
    sides = (Column(side.capitalize(), color=color) for side, color in _SIDES.items())
    columns = (Column("", "left"), *sides, Column("95% interval", optional=True), Column("Gap"), Column("", "left"))
    return Table(f"Training against validation for {model.name}", columns, tuple(rows))


def _roc(model: Holdout) -> tuple[Plot, pd.DataFrame] | None:
    marks, frames = list[Mark](), {}
    for side, color in _SIDES.items():
        evaluation = getattr(model, side)
        if not isinstance(evaluation, Evaluation):
            return None
        frames[side] = evaluation.curve("fpr", "recall").iloc[evaluation._sweep.thinned(500)]
        line = Line(x=frames[side]["fpr"].to_numpy(), y=frames[side]["recall"].to_numpy(), color=color)
        marks += [line, Text(label=f"{side} AUC {format_metric(evaluation.auc)}", color=color)]
    return Plot(roc_frame(f"ROC curves of {shorten(model.name)}", marks)), pd.concat(frames, names=["rows"])


def _section(model: Holdout, curves: Plot | None) -> Block:
    pairs = zip(_SIDES.items(), (model.training_matrix, model.matrix), strict=True)
    matrices = Row(
        tuple(Stack((still_matrix(m),), f"On the {side} rows", color) for (side, color), m in pairs), (230, 230)
    )
    numbers = Stack((_table(model), matrices))
    return numbers if curves is None else Row((curves, numbers), (280, 500))


def story(result: Holdout | ValidationComparison) -> Story:
    """One model's holdout, or several models' on the same split."""
    models: list[Holdout] = models_of(result)
    first, curves = models[0], [_roc(model) for model in models]
    sections = [_section(model, curve and curve[0]) for model, curve in zip(models, curves, strict=True)]
    if isinstance(result, ValidationComparison):
        named = (Stack((Note(" ".join(m._gap_lines)), body), m.name) for m, body in zip(models, sections, strict=True))
        children = [findings(result._findings), *named]
    else:
        children = [findings(first._gap_lines), sections[0]]
    card = Card(title_of(models), first._plan.title, (), (*children, remarks(result.notes)))
    parts: dict[str, tuple[Block, pd.DataFrame]] = {
        "metrics": (Stack(tuple(Stack((_table(m),), m.name * (len(models) > 1)) for m in models)), result.summary())
    }
    if curves[0] and len(models) == 1:
        parts["roc"] = curves[0]
    return Story(card, "roc" if "roc" in parts else "metrics", parts, [None], [first.matrix])
