"""A report for a terminal, and for a program."""

import json
import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from evalwidgets.core.formula import CELLS
from evalwidgets.panels.blocks import Block, Card, Note, Stack
from evalwidgets.panels.kinds import kinds_of
from evalwidgets.panels.sections import Focus
from evalwidgets.panels.stored import StoredSubject
from evalwidgets.panels.subject import Model
from evalwidgets.panels.text import to_text
from evalwidgets.reports.decisions import is_tuned, rule_of
from evalwidgets.reports.report import Report, prepare
from evalwidgets.reports.rewording import for_reader
from evalwidgets.reports.sheets import Sheet, by_class, differences, estimate_fields, measured, sheets, subgroups, whole
from evalwidgets.reports.words import sentence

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


def _lines(tables: Iterable[Sheet]) -> list[dict[Any, Any]]:
    return [line for sheet in tables for line in sheet.frame.to_dict("records")]


def _model(report: Report, model: Model) -> dict[str, Any]:
    scene, matrix = report.scene, report.scene.matrix(model.index)
    metrics = {each.key: estimate_fields(each.estimate) for each in measured(scene, model)}
    price, tuning = report.prices.get(model.name), report.tunings.get(model.name)
    return {
        "auc": metrics.get("auc") or metrics.get("auc_ovr"),
        "threshold": scene.threshold(model.index) if model.scored else None,
        "rule": rule_of(scene, model),
        "threshold_chosen_on_these_rows": is_tuned(scene, model),
        "edited": scene.edited(model.index) is not None,
        "counts": {cell: whole(getattr(matrix, cell)) for cell in CELLS} if len(matrix.labels) == 2 else None,
        "labels": matrix.labels,
        "matrix": [list(map(whole, row)) for row in matrix.counts.tolist()],
        "metrics": metrics,
        "classes": None if len(matrix.labels) == 2 else by_class(scene, model).reset_index().to_dict("records"),
        "cost": price and price._asdict(),
        "tuning": tuning and tuning._asdict(),
    }


def _costs(report: Report) -> Any:
    scene = report.scene
    if scene.has_many_classes(0):
        return scene.classes(0).costs(scene.settings["class_costs"])
    costs = {cell: getattr(scene.costs, cell) for cell in CELLS}
    return {cell: cost if isinstance(cost, float) else "per row" for cell, cost in costs.items()}


def to_json(report: Report) -> bytes:
    """Every number at full precision."""
    scene = report.scene
    result: Any = scene.subject.result
    first = scene.subject.story.matrices[0] if isinstance(scene.subject, StoredSubject) else scene.matrix(0)
    tables = (
        {sheet.title.lower().replace(" ", "_"): _lines([sheet]) for sheet in sheets(report)} if report.stored else None
    )
    document = {
        "format_version": FORMAT_VERSION,
        "title": report.title,
        "rows": getattr(result, "n_rows", None if report.stored else whole(first._real.sum())),
        "dropped_rows": getattr(result, "n_dropped", 0),
        "positive_label": first.labels[1] if len(first.labels) == 2 else None,
        "prevalence": scene.settings["prevalence"],
        "costs": _costs(report) if report.priced else None,
        "findings": list(map(sentence, report.findings)),
        "cautions": report.cautions,
        "methods": report.methods,
        "models": {model.name: _model(report, model) for model in scene.subject.models},
        "differences": _lines(differences(report)),
        "subgroups": _lines(subgroups(report)),
        "validation": tables,
    }
    return (json.dumps(_strict(document), indent=2, allow_nan=False) + "\n").encode()


def summary_json(result: Any, **options: Any) -> str:
    """The JSON report as text."""
    return to_json(prepare(result, **options)).decode()


def summary_text(result: Any, *, reword: Callable[[str], str] = str, **options: Any) -> str:
    """The findings, each matrix and the usual metrics, and the cautions with their cures, as `reword` puts them."""
    report = prepare(result, **options)
    scene, kinds = report.scene, kinds_of(report.focus)
    everyone = Focus(scene, scene.subject.models, report.focus.keys)
    several = len(everyone.models) > 1
    wanted = ["ranking"] * (len(everyone.models) > 2) + ["matrix", "differences" if several else "metrics"]
    wanted += ["classes"] * (not several) + ["subgroups"] * (scene.by is not None)
    body: list[Block] = [kinds[kind].picture(everyone) for kind in wanted if kind in kinds]
    with_cures = {for_reader(note): note for note in getattr(scene.subject.result, "notes", ())}
    cautions = Stack(tuple(Note(reword(with_cures.get(text, text)), "Caution:") for text in report.cautions))
    return to_text(
        Card(report.title, report.subtitle, (), (*report.findings, report.still(Stack(tuple(body))), cautions))
    )
