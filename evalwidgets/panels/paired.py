"""What two models do on the same rows at their thresholds: differences, and who is right where they disagree."""

import math
from typing import NamedTuple

from evalwidgets.charts.curves import shorten
from evalwidgets.charts.description import Value, Words
from evalwidgets.charts.theme import model_color
from evalwidgets.core.estimate import SignificanceTest
from evalwidgets.core.formatting import format_metric, format_p, format_range, format_signed
from evalwidgets.panels.blocks import Block, Column, Entry, Note, Query, Segment, Shares, Stack, Table, Whisker
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.subject import Model

_LONGEST_NAME = 16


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
                Entry(format_range(difference.low, difference.high), "muted"),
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


def paired_results(query: Query, scene: Scene) -> Block:
    """The metrics side by side with an interval on each difference, then the disagreements and McNemar's test."""
    comparison = scene.subject.comparison
    a, b = (scene.subject.models[index] for index in query.models)
    names = comparison.names[a.index], comparison.names[b.index]
    thresholds = {name: scene.threshold(m.index) for name, m in zip(names, (a, b), strict=True) if m.scored} or None
    contrasts = []
    if a.scored and b.scored:
        test = comparison.auc_test(*names)
        areas = format_metric(a.evaluation.auc), format_metric(b.evaluation.auc), format_signed(test.difference.value)
        contrasts.append(_Contrast("AUC", areas, test, greater_is_better=True))
    for metric in (scene.metrics[key] for key in query.keys):
        values = (
            (Value(metric, a.index),),
            (Value(metric, b.index),),
            (Value(metric, a.index, "signed", minus=b.index),),
        )
        test = comparison.difference(metric, *names, thresholds=thresholds)
        bounded = all(map(math.isfinite, metric.bounds))
        contrasts.append(_Contrast(metric.short_label, values, test, metric.greater_is_better, bounded))

    right = comparison.agreement(*names, thresholds=thresholds)
    segments = (
        Segment("Both right", right.both, "grid"),
        Segment(f"Only {shorten(a.name, _LONGEST_NAME)}", right.only_a, model_color(a.index)),
        Segment(f"Only {shorten(b.name, _LONGEST_NAME)}", right.only_b, model_color(b.index)),
        Segment("Neither", right.neither, "muted"),
    )
    test = comparison.mcnemar(*names, thresholds=thresholds)
    outcome = "" if math.isnan(test.p_value) else f"{test.method}: {format_p(test.p_value)}."
    disagreement = Stack((Shares(segments), Note(f"{outcome} {test.note}".strip())), "Who is right where they disagree")
    return Stack((_table(contrasts, a, b), disagreement))
