"""Tables of estimates that need the rows: a curve's summaries, and each subgroup's metrics."""

import math
from collections.abc import Mapping, Sequence

import pandas as pd

from evalwidgets.charts.curves import roc_band_chart, shorten
from evalwidgets.charts.description import Phrase
from evalwidgets.charts.theme import model_color
from evalwidgets.core.bootstrap import Precision
from evalwidgets.core.errors import InputError
from evalwidgets.core.estimate import Estimate
from evalwidgets.core.formatting import format_count, format_metric, format_range
from evalwidgets.core.subgroups import SMALL
from evalwidgets.panels.blocks import Block, Column, Entry, Note, Plot, Query, Row, Stack, Table, Whisker
from evalwidgets.panels.paired import asked_metrics
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.subject import Model


def _summaries(model: Model) -> dict[str, Estimate]:
    evaluation = model.evaluation
    return {
        "AUC": evaluation.auc_interval(),
        "Partial AUC, FPR ≤ 0.1": evaluation.partial_auc_interval(0.1),
        "Average precision": evaluation.average_precision_interval(),
        "Sensitivity at specificity 0.9": evaluation.sensitivity_at(0.9),
        "Sensitivity at specificity 0.95": evaluation.sensitivity_at(0.95),
    }


def _estimate_table(title: str, model: Model, estimates: Mapping[str, Estimate]) -> Table:
    rows = tuple(
        (Entry(name), Entry(format_metric(each.value), bold=True), Entry(format_range(each.low, each.high), "muted"))
        for name, each in estimates.items()
    )
    columns = (Column(shorten(model.name), "left", model_color(model.index)), Column("Value"), Column("95% interval"))
    return Table(f"{title} of {model.name}", columns, rows)


def _remarks(found: Mapping[Model, Mapping[str, Estimate]]) -> list[Block]:
    """Which method gave which intervals, and the estimates' notes, each under its owner unless all share it."""
    by_method: dict[str, dict[str, None]] = {}
    by_note: dict[str, list[str]] = {}
    for model, estimates in found.items():
        for name, each in estimates.items():
            if not math.isnan(each.low):
                by_method.setdefault(each.method, {})[name.split(",")[0].split(" at ")[0]] = None
            by_note.setdefault(each.note, []).append(f"{name} of {model.name}" if len(found) > 1 else name)
    methods = "; ".join(f"{', '.join(names)}: {method}" for method, names in by_method.items())
    cautions = (
        Note(note, f"{'; '.join(owners)}:" if len(by_note) > 1 else "", "caution") for note, owners in by_note.items()
    )
    return [Note(methods and f"{methods}.", "Methods."), *cautions]


def _at_thresholds(query: Query, scene: Scene, models: Sequence[Model]) -> Block:
    metrics = asked_metrics(query, scene)
    found = {}
    for model in models:
        estimates = model.evaluation._point(scene.threshold(model.index)).intervals(metrics, Precision())
        found[model] = {metric.short_label: each for metric, each in zip(metrics, estimates, strict=True)}
    tables = tuple(_estimate_table("Intervals", model, estimates) for model, estimates in found.items())
    unweighted = Note((Phrase("unweighted", models[0].index),), "These intervals are")
    return Stack((Row(tables, (290,) * len(tables)), *_remarks(found), unweighted), "At the threshold")


def uncertainty(query: Query, scene: Scene) -> Block:
    """Intervals and their methods: at the thresholds if the query uses those, and otherwise of the whole ROC curve."""
    models = [scene.subject.models[index] for index in query.models]
    if "thresholds" in query.uses:
        return _at_thresholds(query, scene, models)
    found = {model: _summaries(model) for model in models}
    summaries = (
        *(_estimate_table("Summaries", model, estimates) for model, estimates in found.items()),
        *_remarks(found),
        Note("The band holds at each false positive rate on its own, and less often for the whole curve at once."),
        Note((Phrase("unweighted", models[0].index),), "Average precision is"),
    )
    return Row((Plot(roc_band_chart([model.series for model in models])), Stack(summaries)), (290, 400))


def subgroup_frame(scene: Scene, model: Model, keys: Sequence[str]) -> pd.DataFrame:
    """One model's subgroups at its threshold."""
    if scene.by is None:
        raise InputError("Subgroups need by=: a column name, or a group for each row.")
    return model.evaluation.by(
        scene.by, threshold=scene.threshold(model.index), metrics=[scene.metrics[k] for k in keys]
    )


def _subgroup_table(scene: Scene, model: Model, keys: Sequence[str], frame: pd.DataFrame) -> Table:
    lead = scene.metrics[keys[0]]
    overall, bounded = scene.counted(model.index).metric(lead), all(map(math.isfinite, lead.bounds))
    rows = []
    for name, line in frame.iterrows():
        tone = "muted" if line["small"] else "ink"
        triples = [[float(line[key + end]) for end in ("", "_low", "_high")] for key in (*keys, "auc")]
        spans = [format_range(low, high) for _, low, high in triples]
        cells = [
            Entry(format_metric(value) + (span and f" ({span})"), tone)
            for (value, _, _), span in zip(triples, spans, strict=True)
        ]
        value, low, high = triples[0]
        track = Whisker(value, low, high, lead.bounds, overall, "muted" if line["small"] else model_color(model.index))
        label = Entry(shorten(name, 30) + "\N{NO-BREAK SPACE}†" * bool(line["small"]), tone, bold=True)
        sizes = (Entry(format_count(line[column]), tone) for column in ("rows", "positives"))
        rows.append((label, *sizes, cells[0], track if bounded else Entry(""), *cells[1:]))
    headings = [Column(scene.metrics[key].short_label) for key in keys]
    columns = (
        Column(shorten(frame.index.name), "left"),
        Column("Rows"),
        Column("Positives"),
        headings[0],
        Column("against all rows", "track", optional=True),
        *headings[1:],
        Column("AUC"),
    )
    return Table(f"Subgroups of {model.name}", columns, tuple(rows))


def subgroups(query: Query, scene: Scene) -> Block:
    """Each subgroup's metrics and their intervals at the current threshold, with the small ones marked."""
    models = [scene.subject.models[index] for index in query.models]
    frames = {model: subgroup_frame(scene, model, query.keys) for model in models}
    tables = (
        Stack((_subgroup_table(scene, model, query.keys, frame),), model.name if len(models) > 1 else "")
        for model, frame in frames.items()
    )
    small = f" † Fewer than {SMALL} rows of one class: read with care." * bool(frames[models[0]]["small"].any())
    unweighted = Note((Phrase("unweighted", models[0].index),), "Each subgroup is")
    return Stack((*tables, Note(f"95% intervals are in brackets.{small}"), unweighted))
