"""What two models do on the same rows at their thresholds: differences, and who is right where they disagree."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from evalwidgets.charts.curves import shorten
from evalwidgets.charts.description import Phrase, Value, Words
from evalwidgets.charts.theme import model_color
from evalwidgets.core.comparison import Comparison
from evalwidgets.core.estimate import SignificanceTest
from evalwidgets.core.formatting import format_metric, format_p, format_range, format_signed
from evalwidgets.core.metrics import Metric
from evalwidgets.panels.blocks import Block, Column, Entry, Note, Query, Segment, Shares, Stack, Table, Whisker
from evalwidgets.panels.classes import Classes
from evalwidgets.panels.rows import listing, parts_of
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.subject import Model

_LONGEST_NAME = 14


class _Contrast(NamedTuple):
    """One row of the table. Contrasts `on_unit_scale` share a track, so that their lengths can be compared."""

    label: str
    values: tuple[Words, Words, Words]
    test: SignificanceTest
    greater_is_better: bool | None
    on_unit_scale: bool = True

    @property
    def reach(self) -> float:
        difference = self.test.difference
        return max((abs(x) for x in (difference.value, difference.low, difference.high) if math.isfinite(x)), default=0)


def _fixed(label: str, values: Iterable[float], test: SignificanceTest) -> _Contrast:
    """A contrast that no threshold moves."""
    of_a, of_b = map(format_metric, values)
    return _Contrast(label, (of_a, of_b, format_signed(test.difference.value)), test, greater_is_better=True)


def _finding(contrast: _Contrast, a: Model, b: Model) -> tuple[str, str]:
    """Which model the interval favours, and the colour to say it in."""
    difference = contrast.test.difference
    if math.isnan(difference.low):
        return "no interval", "muted"
    if difference.low <= 0 <= difference.high:
        return "cannot tell", "muted"
    leader = a if (difference.value > 0) == (contrast.greater_is_better is not False) else b
    word = "higher" if contrast.greater_is_better is None else "better"
    return f"{shorten(leader.name, _LONGEST_NAME)} {word}", model_color(leader.index)


def _table(contrasts: list[_Contrast], a: Model, b: Model) -> Table:
    shared_reach = max((each.reach for each in contrasts if each.on_unit_scale), default=0)
    rows = []
    for each in contrasts:
        reach = 1.05 * (shared_reach if each.on_unit_scale else each.reach) or 1
        difference, (finding, color) = each.test.difference, _finding(each, a, b)
        rows.append(
            (
                Entry(each.label),
                Entry(each.values[0], model_color(a.index), bold=True),
                Entry(each.values[1], model_color(b.index), bold=True),
                Entry(each.values[2]),
                Entry(format_range(difference.low, difference.high).replace("–", " to "), "muted"),
                Whisker(difference.value, difference.low, difference.high, (-reach, reach), 0.0, color),
                Entry(finding, color),
            )
        )
    columns = (
        Column("", "left"),
        *(Column(shorten(model.name, _LONGEST_NAME), color=model_color(model.index)) for model in (a, b)),
        Column("Difference"),
        Column("95% interval", optional=True),
        Column("", "track", optional=True),
        Column("", "left"),
    )
    return Table(f"{a.name} against {b.name}, metric by metric", columns, tuple(rows))


def asked_metrics(query: Query, scene: Scene) -> list[Metric]:
    """A query's own metrics, and the chosen one if it follows that."""
    chosen = [scene.settings["metric"]] if "metric" in query.uses else []
    return [scene.metrics[key] for key in dict.fromkeys([*query.keys, *chosen]) if key]


def _contrasts(query: Query, scene: Scene, a: Model, b: Model) -> Iterator[_Contrast]:
    comparison, thresholds = scene.subject.comparison, scene.thresholds((a, b))

    def live(formula: str | Metric) -> tuple[Words, Words, Words]:
        own = [(Value(formula, model.index, at="counted"),) for model in (a, b)]
        return own[0], own[1], (Value(formula, a.index, "signed", "counted", minus=b.index),)

    if scene.subject.has_many_classes:
        accuracies = (scene.counted(model.index).metric("accuracy") for model in (a, b))
        yield _fixed("Accuracy", accuracies, comparison.difference("accuracy", a.name, b.name))
        if a.scores and b.scores:
            yield _fixed("Macro AUC", (a.scores.auc_ovr, b.scores.auc_ovr), comparison.auc_test(a.name, b.name))
        return
    if a.scored and b.scored:
        yield _fixed("AUC", (a.evaluation.auc, b.evaluation.auc), comparison.auc_test(a.name, b.name))
    for metric in asked_metrics(query, scene):
        test = comparison.difference(metric, a.name, b.name, thresholds=thresholds)
        bounded = all(map(math.isfinite, metric.bounds))
        yield _Contrast(metric.short_label, live(metric), test, metric.greater_is_better, bounded)
    if "costs" in query.uses:
        test = comparison.difference(scene.costs, a.name, b.name, thresholds=thresholds)
        yield _Contrast("Mean cost", live("cost"), test, greater_is_better=False, on_unit_scale=False)


def paired_results(query: Query, scene: Scene) -> Block:
    """The metrics side by side with an interval on each difference, then the disagreements and McNemar's test."""
    comparison = scene.subject.comparison
    a, b = (scene.subject.models[index] for index in query.models)
    thresholds = scene.thresholds((a, b))
    right = comparison.agreement(a.name, b.name, thresholds=thresholds)
    colors = {"both": "grid", "only_a": model_color(a.index), "only_b": model_color(b.index), "neither": "muted"}
    segments = tuple(
        Segment(label, getattr(right, part), colors[part], listing(part, query.models))
        for part, label in parts_of((a, b)).items()
    )
    test = comparison.mcnemar(a.name, b.name, thresholds=thresholds)
    outcome = "" if math.isnan(test.p_value) else f"{test.method[0].upper()}{test.method[1:]} {format_p(test.p_value)}."
    disagreement = Stack((Shares(segments), Note(f"{outcome} {test.note}".strip())), "Who is right where they disagree")
    unweighted = Note((Phrase("unweighted", a.index),), "This table is")
    contrasts = list(_contrasts(query, scene, a, b))
    doubts: dict[str, list[str]] = {}
    for each in contrasts:
        if each.test.note not in (test.note, *comparison.notes):
            doubts.setdefault(each.test.note, []).append(each.label)
    notes = (Note(doubt, f"{', '.join(labels)}:") for doubt, labels in doubts.items())
    return Stack((_table(contrasts, a, b), *notes, unweighted, disagreement))


def paired_classes(query: Query, scene: Scene) -> Block:
    """The sensitivity to each class in focus, which is the accuracy on that class's rows."""
    a, b = (scene.subject.models[index] for index in query.models)
    rows, classes, contrasts = scene.subject.comparison._rows, Classes.of(scene.counted(a.index), None), []
    labelled = replace(rows, class_scores={}, folding=None)
    for place in classes.shown(scene.settings, scene.subject.by_confusion):
        if rows.class_sizes[place]:
            own = Comparison(labelled.subset(np.flatnonzero(rows.truth == place)))
            found = (scene.counted(m.index)._real[place, place] / rows.class_sizes[place] for m in (a, b))
            contrasts.append(_fixed(classes.names[place], found, own.difference("accuracy", a.name, b.name)))
    table = replace(_table(contrasts, a, b), title="Sensitivity, class by class")
    caveat = f"Each interval is for its class alone: among many, chance will favour a model in some. {rows.caution}"
    return Stack((table, Note(caveat.strip())), table.title)


def ranking_table(_query: Query, scene: Scene) -> Block:
    """All the models, best first, each tested against the best with Holm's adjustment for every pair."""
    comparison = scene.subject.comparison
    thresholds = scene.thresholds(scene.subject.models)
    names, pairs = list(comparison.summary(thresholds=thresholds).index), comparison.pairwise(thresholds=thresholds)
    models = [scene.subject.find(name) for name in names]
    by_auc = comparison.has_scores
    merits = [m.evaluation.auc_interval() if by_auc else scene.counted(m.index).interval("accuracy") for m in models]
    lowest = min((x for merit in merits for x in (merit.low, merit.value) if math.isfinite(x)), default=0)
    rows = []
    for model, merit in zip(models, merits, strict=True):
        color, ends = model_color(model.index), (names[0], model.name)
        adjusted = pairs["p_holm"][pairs["a"].isin(ends) & pairs["b"].isin(ends)].max()
        finding = "highest here" if model is models[0] else "worse" if adjusted < 0.05 else "cannot tell"
        rows.append(
            (
                Entry(shorten(model.name, 30), color, bold=True),
                Entry(format_metric(merit.value), bold=True),
                Entry(format_range(merit.low, merit.high), "muted"),
                Whisker(
                    merit.value, merit.low, merit.high, (min(math.floor(10 * lowest) / 10, 0.9), 1), math.nan, color
                ),
                Entry("" if math.isnan(adjusted) else format_p(adjusted)),
                Entry(finding, "muted"),
            )
        )
    columns = (
        Column("Model", "left"),
        Column("AUC" if by_auc else "Accuracy"),
        Column("95% interval", optional=True),
        Column("", "track", optional=True),
        Column("Against the first (Holm)"),
        Column("", "left"),
    )
    return Table("Ranking", columns, tuple(rows))
