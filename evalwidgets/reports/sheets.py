"""A report's numbers as plain frames, at full precision."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from evalwidgets.core.estimate import Estimate
from evalwidgets.core.evaluation import Evaluation
from evalwidgets.core.metrics import Metric
from evalwidgets.panels.kinds import kinds_of
from evalwidgets.panels.scene import Scene, describe_rule
from evalwidgets.panels.sections import USUAL_BY_GROUP, USUAL_CONTRASTS
from evalwidgets.panels.subject import Model
from evalwidgets.reports.report import Report
from evalwidgets.reports.words import is_tuned


class Sheet(NamedTuple):
    """A table with one fact a line. For print, the values of the column `across` become columns of their own."""

    title: str
    frame: pd.DataFrame
    across: str | None = None


class Measured(NamedTuple):
    """One metric of one model."""

    key: str
    label: str
    estimate: Estimate


def _of_scores(result: Any) -> list[Measured]:
    if isinstance(result, Evaluation):
        precision = result.average_precision_interval()
        return [
            Measured("auc", "AUC", result.auc_interval()),
            Measured("average_precision", "Average precision", precision),
        ]
    if hasattr(result, "auc_ovr"):
        kinds = {"ovr": "each class against the rest", "ovo": "each pair of classes"}
        return [Measured(f"auc_{kind}", f"AUC, {words}", result.auc_interval(kind)) for kind, words in kinds.items()]
    return []


def measured(scene: Scene, model: Model) -> list[Measured]:
    """Every metric of a model: those of its scores, then those of its matrix."""
    matrix = scene.matrix(model.index)
    frame = matrix.metrics(*scene.metrics.values()) if len(matrix.labels) == 2 else matrix.metrics()

    def label(key: str) -> str:
        name, _, average = key.rpartition("_")
        return scene.metrics[key].label if key in scene.metrics else f"{scene.metrics[name].short_label}, {average}"

    return _of_scores(model.result) + [
        Measured(key, label(key), Estimate(line["value"], line["low"], line["high"], line["method"], note=line["note"]))
        for key, line in zip(frame.index, frame.to_dict("records"), strict=True)
    ]


def _bounds(estimate: Estimate) -> dict[str, Any]:
    return {name: getattr(estimate, name) for name in ("value", "low", "high", "method", "note")}


def _metrics(scene: Scene) -> Sheet:
    lines = [
        {"model": model.name, "metric": each.label, **_bounds(each.estimate)}
        for model in scene.subject.models
        for each in measured(scene, model)
    ]
    return Sheet("Metrics", pd.DataFrame(lines), "model")


def _thresholds(scene: Scene) -> Iterator[Sheet]:
    lines = [
        {
            "model": model.name,
            "rule": describe_rule(scene.threshold(model.index), model.result._sweep),
            "threshold": scene.threshold(model.index),
            "chosen on these rows": is_tuned(scene, model),
        }
        for model in scene.subject.models
        if isinstance(model.result, Evaluation)
    ]
    if lines:
        yield Sheet("Thresholds", pd.DataFrame(lines))


def _matrices(scene: Scene) -> Iterator[Sheet]:
    frames, classes = [], []
    for model in scene.subject.models:
        matrix = scene.matrix(model.index)
        labels = [str(label) for label in matrix.labels]
        cells = {
            "actual": np.repeat(labels, len(labels)),
            "predicted": labels * len(labels),
            "count": np.ravel(matrix.counts),
        }
        frames.append(pd.DataFrame({"model": model.name, **cells}))
        if len(labels) > 2:
            classes.append(matrix.per_class().rename_axis("class").reset_index().assign(model=model.name))
    yield Sheet("Confusion matrix", pd.concat(frames, ignore_index=True), "predicted")
    if classes:
        by_class = pd.concat(classes, ignore_index=True)
        yield Sheet("Classes", by_class[["model", *by_class.columns[:-1]]])


def _comparisons(report: Report) -> Iterator[Sheet]:
    scene, models = report.scene, report.scene.subject.models
    if len(models) < 2 or scene.settings["edit"]:
        return
    comparison, thresholds = scene.subject.comparison, scene.thresholds(models)
    keys = report.focus.keys or (USUAL_CONTRASTS if len(comparison.labels) == 2 else ("accuracy",))
    asked: dict[str, str | Metric] = {"AUC": "auc"} if comparison.has_scores else {}
    asked |= {scene.metrics[key].short_label: scene.metrics[key] for key in keys}
    tests = pd.concat(
        {label: comparison.pairwise(metric, thresholds=thresholds) for label, metric in asked.items()}, names=["metric"]
    )
    yield Sheet("Differences", tests.reset_index("metric").drop(columns=["p_holm"] * (len(models) == 2)))


def _subgroups(report: Report) -> Iterator[Sheet]:
    scene = report.scene
    if scene.by is None or scene.settings["edit"]:
        return
    metrics = [scene.metrics[key] for key in report.focus.keys or USUAL_BY_GROUP]
    frames = {
        m.name: m.evaluation.by(scene.by, threshold=scene.threshold(m.index), metrics=metrics)
        for m in scene.subject.models
        if m.scored
    }
    frame = pd.concat(frames, names=["model", "group"]).reset_index()
    yield Sheet("Subgroups", frame.assign(group=frame["group"].astype(str)))


def sheets(report: Report) -> list[Sheet]:
    """All of a report's tables."""
    scene = report.scene
    if not report.stored:
        return [_metrics(scene), *_thresholds(scene), *_matrices(scene), *_comparisons(report), *_subgroups(report)]
    kinds = kinds_of(report.focus)
    titles = (
        {"metrics": "Metrics", "scores": "Folds", "curve": "Scores"}
        if kinds.keys() != {"roc", "dashboard"}
        else {"roc": "ROC points"}
    )
    frames = {title: kinds[kind].numbers(report.focus) for kind, title in titles.items() if kind in kinds}
    return [Sheet(title, frame.reset_index(drop=not any(frame.index.names))) for title, frame in frames.items()]
