"""A report's numbers as plain frames, at full precision."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from evalwidgets.core.bootstrap import Precision
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.estimate import Estimate
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.sections import USUAL_BY_GROUP, USUAL_CONTRASTS
from evalwidgets.panels.stored import StoredSubject
from evalwidgets.panels.stored.story import models_of
from evalwidgets.panels.subject import Model
from evalwidgets.reports.decisions import is_tuned, rule_of
from evalwidgets.reports.report import Report
from evalwidgets.reports.rewording import for_reader
from evalwidgets.reports.words import held_out
from evalwidgets.validation.rivals import ValidationComparison

_MOST_CLASSES_ACROSS = 30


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


def whole(number: float) -> float:
    """Counts are written as integers, unless weights or a prevalence make them fractions."""
    return int(number) if float(number).is_integer() and abs(number) < 2**53 else float(number)


def _bare(value: float) -> Estimate:
    return Estimate(value, math.nan, math.nan, "")


def _of_scores(model: Model) -> Iterator[Measured]:
    if model.scored:
        evaluation = model.evaluation
        yield Measured("auc", "AUC", evaluation.auc_interval())
        yield Measured("average_precision", "Average precision", evaluation.average_precision_interval())
        if evaluation.is_probability:
            yield Measured("brier", "Brier score", _bare(evaluation.brier))
            yield Measured("log_loss", "Log loss", _bare(evaluation.log_loss))
    elif scores := model.scores:
        yield Measured("auc_ovr", "Macro AUC, against the rest", scores.auc_interval("ovr"))
        yield Measured("auc_ovo", "Macro AUC, over pairs", scores.auc_interval("ovo"))
        yield Measured("top_2_accuracy", "Top-2 accuracy", scores.top_k_interval(2))
        if scores.is_probability:
            yield Measured("log_loss", "Log loss", _bare(scores.log_loss))


def _of_matrix(scene: Scene, model: Model, keys: Sequence[str]) -> list[Measured]:
    matrix = scene.matrix(model.index)
    metrics = [scene.metrics[key] for key in keys or (scene.metrics if len(matrix.labels) == 2 else ())]
    as_counted = not scene.edited(model.index) and scene.settings["prevalence"] is None
    if model.scored and as_counted and model.evaluation._rows.groups is not None:
        estimates = model.evaluation._point(scene.threshold(model.index)).intervals(metrics, Precision())
        return [Measured(metric.key, metric.label, each) for metric, each in zip(metrics, estimates, strict=True)]

    def label(key: str) -> str:
        name, _, average = key.rpartition("_")
        return scene.metrics[key].label if key in scene.metrics else f"{scene.metrics[name].short_label}, {average}"

    frame = matrix.metrics(*metrics)
    return [
        Measured(key, label(key), Estimate(line["value"], line["low"], line["high"], line["method"], note=line["note"]))
        for key, line in zip(frame.index, frame.to_dict("records"), strict=True)
    ]


def measured(scene: Scene, model: Model, keys: Sequence[str] = ()) -> list[Measured]:
    """A model's metrics: those of its scores, then of its matrix those in `keys`, or all."""
    return [*_of_scores(model), *_of_matrix(scene, model, keys)]


def estimate_fields(estimate: Estimate) -> dict[str, Any]:
    """An estimate as a line of a table."""
    return {name: getattr(estimate, name) for name in ("value", "low", "high", "method", "note")}


def _metrics(report: Report) -> Sheet:
    lines = [
        {"model": model.name, "metric": each.label, **estimate_fields(each.estimate)}
        for model in report.scene.subject.models
        for each in measured(report.scene, model, report.focus.keys)
        if each.key != "fbeta" or report.focus.keys  # With its default beta, it repeats F1.
    ]
    return Sheet("Metrics", pd.DataFrame(lines), "model")


def _decisions(report: Report) -> Iterator[Sheet]:
    scene = report.scene
    thresholds = {
        model.name: {
            "rule": rule_of(scene, model),
            "threshold": scene.threshold(model.index),
            "chosen_on_these_rows": is_tuned(scene, model),
        }
        for model in scene.subject.models
        if model.scored
    }
    tables = {
        "Thresholds": thresholds,
        "Tuning": {name: each._asdict() for name, each in report.tunings.items()},
        "Cost": {name: each._asdict() for name, each in report.prices.items()},
    }
    for title, lines in tables.items():
        if lines:
            frame = pd.DataFrame([{"model": name, **line} for name, line in lines.items()])
            yield Sheet(title, frame.dropna(axis="columns", how="all"))


def _cells(labels: Sequence[Any], values: ArrayLike, column: str) -> pd.DataFrame:
    """A line for each cell; with too many classes to print across, for each that is not empty."""
    names, values = np.array([str(label) for label in labels], object), np.asarray(values)
    actual, predicted = np.nonzero((values != 0) | (len(names) <= _MOST_CLASSES_ACROSS))
    return pd.DataFrame({"actual": names[actual], "predicted": names[predicted], column: values[actual, predicted]})


def _confusions(matrices: Mapping[str, ConfusionMatrix]) -> Sheet:
    frames = {name: _cells(matrix.labels, matrix.counts, "count") for name, matrix in matrices.items()}
    is_small = all(len(matrix.labels) <= _MOST_CLASSES_ACROSS for matrix in matrices.values())
    frame = pd.concat(frames, names=["model"]).reset_index("model")
    return Sheet("Confusion matrix", frame, "predicted" if is_small else None)


def by_class(scene: Scene, model: Model) -> pd.DataFrame:
    """Each of more than two classes against the rest."""
    source = model.scores if model.scores and not scene.edited(model.index) else scene.matrix(model.index)
    return source.per_class().rename_axis("class")


def _matrices(report: Report) -> Iterator[Sheet]:
    scene, models, labels = report.scene, report.scene.subject.models, report.scene.matrix(0).labels
    yield _confusions({model.name: scene.matrix(model.index) for model in models})
    if frames := {m.name: by_class(scene, m).rename(index=str) for m in models if scene.has_many_classes(m.index)}:
        yield Sheet("Classes", pd.concat(frames, names=["model"]).reset_index())
    if report.priced and 2 < len(labels) <= _MOST_CLASSES_ACROSS:
        costs = scene.classes(0).costs(scene.settings["class_costs"])
        yield Sheet("Cost matrix", _cells(labels, costs, "cost"), "predicted")


def differences(report: Report) -> Iterator[Sheet]:
    """Every pair of models, unless a matrix is edited."""
    scene, models = report.scene, report.scene.subject.models
    if len(models) < 2 or scene.settings["edit"]:
        return
    comparison, thresholds = scene.subject.comparison, scene.thresholds(models)
    asked: dict[str, Any] = {"AUC": "auc"} if all(model.scored or model.scores for model in models) else {}
    keys = ("accuracy",) if scene.subject.has_many_classes else report.focus.keys or USUAL_CONTRASTS
    asked |= {scene.metrics[key].short_label: scene.metrics[key] for key in keys}
    if report.priced and not scene.subject.has_many_classes:
        asked["Mean cost"] = scene.costs
    tests = pd.concat(
        {label: comparison.pairwise(metric, thresholds=thresholds) for label, metric in asked.items()}, names=["metric"]
    )
    yield Sheet("Differences", tests.reset_index("metric").drop(columns=["p_holm"] * (len(models) == 2)))


def subgroups(report: Report) -> Iterator[Sheet]:
    """Each scored model in each subgroup, unless a matrix is edited."""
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
    yield Sheet("Subgroups", frame.assign(group=frame["group"].map(str)))


def _of_validation(subject: StoredSubject) -> Iterator[Sheet]:
    result: Any = subject.result
    story = subject.story
    titles = {"metrics": "Metrics", "scores": "Folds", "curve": "Scores"}
    for kind, title in (titles if titles.keys() & story.parts.keys() else {"roc": "ROC points"}).items():
        if kind in story.parts:
            frame = story.parts[kind][1]
            if kind == "metrics" and isinstance(result, ValidationComparison):  # Its own summary has one interval.
                frame = pd.concat({each.name: each.summary() for each in models_of(result)}, names=["model"])
            frame = frame.reset_index(drop=not any(frame.index.names))
            if kind == "curve":
                frame.insert(0, "metric", result.metric)
            yield Sheet(title, frame)
    if isinstance(result, ValidationComparison):
        tests = result.pairwise().drop(columns=["p_holm"] * (len(result.names) == 2))
        tests.insert(0, "metric", result._measure(None).label)
        yield Sheet("Differences", tests.assign(note=tests["note"].map(for_reader)))
    if matrices := held_out(result):
        yield _confusions(matrices)


def sheets(report: Report) -> list[Sheet]:
    """All of a report's tables."""
    if isinstance(subject := report.scene.subject, StoredSubject):
        return list(_of_validation(subject))
    return [_metrics(report), *_matrices(report), *_decisions(report), *differences(report), *subgroups(report)]
