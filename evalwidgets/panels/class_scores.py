"""What needs the rows behind more than two classes: curves, areas, and decisions by expected cost."""

import math

from evalwidgets.charts.classes import ClassCurve, class_roc_chart
from evalwidgets.charts.theme import model_color
from evalwidgets.core.formatting import format_count, format_metric, format_percent, format_range
from evalwidgets.panels.blocks import Block, Column, Entry, Figures, Note, Plot, Query, Stack, Table, Whisker
from evalwidgets.panels.classes import MOST_HUES, Classes
from evalwidgets.panels.scene import Scene

_TOP = (1, 2, 3, 5)
_WEAKEST = 4


def _own(query: Query, scene: Scene) -> Classes:
    return Classes.of(scene.counted(query.models[0]), None)


def class_curves(query: Query, scene: Scene) -> Block:
    """The ROC curves of the classes in focus. Among many, only the weakest are coloured and named."""
    scores, classes = scene.subject.models[query.models[0]].multiclass, _own(query, scene)
    shown = classes.shown(scene.settings, scene.subject.by_confusion)
    against = {place: scores.one_vs_rest(scores.labels[place]) for place in shown}
    if len(classes.ids) <= MOST_HUES:
        colors = {place: classes.hue(place) for place in shown}
    else:
        ranked = sorted((place for place in shown if not math.isnan(against[place].auc)), key=lambda p: against[p].auc)
        colors = {place: model_color(rank) for rank, place in enumerate(ranked[:_WEAKEST])}
    curves = [ClassCurve(classes.names[p], against[p], colors.get(p, "faint"), p in colors) for p in shown]
    plot = Plot(class_roc_chart(curves))
    if len(classes.ids) <= MOST_HUES or len(shown) <= _WEAKEST:
        return plot
    return Stack((plot, Note(f"The {len(colors)} lowest AUCs of the {len(shown)} classes shown are named.")))


def chosen_curve(query: Query, scene: Scene) -> Block:
    """The ROC curve of the class that is set against the rest."""
    scores, classes = scene.subject.models[query.models[0]].multiclass, _own(query, scene)
    place = classes.chosen(scene.settings, scene.subject.by_confusion)
    evaluation, matrix = scores.one_vs_rest(scores.labels[place]), scores.matrix.one_vs_rest(scores.labels[place])
    if evaluation._absence:
        return Note(evaluation._absence)
    curve = ClassCurve(
        classes.names[place], evaluation, classes.hue(place) if len(classes.ids) <= MOST_HUES else "model-0"
    )
    return Plot(class_roc_chart([curve], (matrix.metric("fpr"), matrix.metric("recall"))))


def score_figures(query: Query, scene: Scene) -> Block:
    """Both macro AUCs, top-k accuracy and log loss."""
    (index,) = query.models
    scores = scene.subject.models[index].multiclass
    found = {"Macro AUC, against the rest": scores.auc_interval(), "Macro AUC, over pairs": scores.auc_interval("ovo")}
    found |= {f"Top-{k} accuracy": scores.top_k_interval(k) for k in _TOP if k < len(scores.labels)}
    chance = [0.5, 0.5, *(k / len(scores.labels) for k in _TOP)]
    rows: list[tuple[Entry | Whisker, ...]] = [
        (
            Entry(name),
            Entry(format_metric(each.value), bold=True),
            Entry(format_range(each.low, each.high), "muted"),
            Whisker(each.value, each.low, each.high, (0, 1), reference, model_color(index)),
        )
        for (name, each), reference in zip(found.items(), chance, strict=False)
    ]
    if scores.is_probability:
        rows.append((Entry("Log loss"), Entry(format_metric(scores.log_loss), bold=True), Entry(""), Entry("")))
    columns = (Column("Scores", "left"), Column("Value"), Column("95% interval"), Column("Against chance", "track"))
    reasons = dict.fromkeys(each.note for each in found.values() if each.note and each.note not in scores.notes)
    meaning = (
        "The AUC over pairs (Hand and Till) does not depend on the classes’ sizes. Top-k counts a row as right if its "
        "class is among the k likeliest."
    )
    return Stack((Table("Scores", columns, tuple(rows)), *map(Note, (*reasons, meaning))))


def least_cost(query: Query, scene: Scene) -> Block:
    """What deciding by least expected cost would save."""
    scores = scene.subject.models[query.models[0]].multiclass
    decision = scores.least_cost(_own(query, scene).costs(scene.settings["class_costs"]))
    if not decision.n_changed:
        return Note(f"{decision!r} Make some errors dearer than others to see a saving.")
    share = f" ({format_percent(decision.saving / decision.likeliest_cost)})" if decision.likeliest_cost > 0 else ""
    figures = (
        ("Total by least expected cost", format_count(decision.cost)),
        ("Mean cost a row", format_metric(decision.cost / decision.matrix._many.margins.n)),
        (f"Saving{share}", format_count(decision.saving)),
        ("Accuracy", format_metric(decision.matrix.metric("accuracy"))),
    )
    return Stack((Note(repr(decision), tone="verdict"), Figures(figures)))
