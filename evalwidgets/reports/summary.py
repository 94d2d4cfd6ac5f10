"""A report for a terminal, and for a program."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from evalwidgets.charts.description import Phrase, Value, Words
from evalwidgets.core.evaluation import Evaluation
from evalwidgets.core.formula import CELLS
from evalwidgets.panels.blocks import Block, Card, Note, Stack
from evalwidgets.panels.kinds import kinds_of
from evalwidgets.panels.scene import Scene, describe_rule
from evalwidgets.panels.sections import Focus
from evalwidgets.panels.subject import Model
from evalwidgets.panels.text import to_text
from evalwidgets.reports.report import Report, prepare
from evalwidgets.reports.sheets import measured, sheets
from evalwidgets.reports.words import is_tuned

FORMAT_VERSION = 1


def _strict(value: Any) -> Any:
    """JSON has no NaN or infinity, so both are null."""
    if isinstance(value, Mapping):
        return {str(key): _strict(each) for key, each in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return _strict(value.tolist())
    if isinstance(value, list | tuple):
        return [_strict(each) for each in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, str | int | None) else str(value)


def _model(scene: Scene, model: Model) -> dict[str, Any]:
    matrix, result = scene.matrix(model.index), model.result
    metrics = {each.key: asdict(each.estimate) for each in measured(scene, model)}
    scored = isinstance(result, Evaluation)
    threshold = scene.threshold(model.index) if scored else None
    return {
        "auc": metrics.get("auc") or metrics.get("auc_ovr"),
        "threshold": threshold,
        "rule": describe_rule(scene.threshold(model.index), model.evaluation._sweep) if scored else None,
        "threshold_chosen_on_these_rows": is_tuned(scene, model),
        "edited": scene.edited(model.index) is not None,
        "counts": {cell: getattr(matrix, cell) for cell in CELLS} if len(matrix.labels) == 2 else None,
        "labels": matrix.labels,
        "matrix": matrix.counts,
        "metrics": metrics,
    }


def to_json(report: Report) -> bytes:
    """Every number at full precision."""
    scene = report.scene
    result: Any = scene.subject.result
    counted = [scene.counted(0)] if scene.subject.models else []
    tables = {sheet.title: sheet.frame.to_dict("records") for sheet in sheets(report)}
    document = {
        "format_version": FORMAT_VERSION,
        "title": report.title,
        "rows": getattr(result, "n_rows", counted[0].counts.sum() if counted else None),
        "dropped_rows": getattr(result, "n_dropped", 0),
        "positive_label": next((matrix.labels[1] for matrix in counted if len(matrix.labels) == 2), None),
        "prevalence": scene.settings["prevalence"],
        "findings": [f"{note.headline} {note.text}".strip() for note in report.findings],
        "cautions": report.cautions,
        "methods": report.methods,
        "models": {model.name: _model(scene, model) for model in scene.subject.models},
        "differences": tables.get("Differences", []),
        "subgroups": tables.get("Subgroups", []),
        "validation": {title.lower().replace(" ", "_"): lines for title, lines in tables.items()}
        if report.stored
        else None,
    }
    return (json.dumps(_strict(document), indent=2, allow_nan=False) + "\n").encode()


def summary_json(result: Any, **options: Any) -> str:
    """The JSON report as text."""
    return to_json(prepare(result, **options)).decode()


def _cost(model: Model) -> Note:
    index = model.index
    words: Words = (Value("cost * n", index, "count"), " in all, or ", Value("cost", index), " a row.")
    if isinstance(model.result, Evaluation):
        least = (Value("cost", index, at="cheapest"), " a row at ", Phrase("rule", index, "cheapest"))
        words = (*words, " The least on these rows, which is optimistic, is ", *least, ".")
    return Note(words, f"Cost of {model.name}:")


def summary_text(result: Any, **options: Any) -> str:
    """The findings, each matrix and the usual metrics, and the cautions."""
    report = prepare(result, **options)
    scene, kinds = report.scene, kinds_of(report.focus)
    everyone = Focus(scene, scene.subject.models, report.focus.keys)
    several = len(everyone.models) > 1
    wanted = ["ranking"] * (len(everyone.models) > 2) + ["matrix", "differences" if several else "metrics"]
    wanted += ["subgroups"] * (scene.by is not None)
    body: list[Block] = [kinds[kind].picture(everyone) for kind in wanted if kind in kinds]
    if options.get("costs") is not None:
        body += [_cost(model) for model in everyone.models]
    cautions = Stack(tuple(Note(text, "Caution:") for text in report.cautions))
    return to_text(
        Card(report.title, report.subtitle, (), (*report.findings, report.still(Stack(tuple(body))), cautions))
    )
