"""Each chart or table on its own, with its numbers as a frame, by the name that `plot` knows it by."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from evalwidgets.charts import curves, decisions, probabilities
from evalwidgets.charts.distributions import distribution_chart
from evalwidgets.panels.blocks import Block, Icons, Matrix, Metrics, NeedsRows, Plot, Query, Row, Stack
from evalwidgets.panels.cards import comparison_card, dashboard_card
from evalwidgets.panels.estimates import subgroup_frame
from evalwidgets.panels.rows import current_selection, selected_rows
from evalwidgets.panels.sections import (
    SECTIONS,
    USUAL_BY_GROUP,
    USUAL_CONTRASTS,
    USUAL_METRICS,
    Focus,
    metrics_against_threshold,
)
from evalwidgets.panels.stored import StoredSubject
from evalwidgets.panels.subject import Model

Picture = Callable[[Focus], Block]
Numbers = Callable[[Focus], pd.DataFrame]


class Kind(NamedTuple):
    """How to draw something, and how to list it."""

    picture: Picture
    numbers: Numbers


def _side_by_side(block: Callable[[Focus, Model], Block], width: int) -> Picture:
    def picture(focus: Focus) -> Block:
        if focus.alone:
            return block(focus, focus.first)
        return Row(tuple(Stack((block(focus, m),), m.name) for m in focus.models), (width,) * len(focus.models))

    return picture


def _each(frame: Callable[[Focus, Model], pd.DataFrame]) -> Numbers:
    """One model's frame, or several under their names."""

    def numbers(focus: Focus) -> pd.DataFrame:
        frames = {model.name: frame(focus, model) for model in focus.models}
        return frames[focus.first.name] if focus.alone else pd.concat(frames, names=["model"])

    return numbers


def _curve(*usual: str, own: bool = False, priced: bool = False) -> Numbers:
    def frame(focus: Focus, model: Model) -> pd.DataFrame:
        scene = focus.scene
        metrics = [scene.metrics[key] for key in (own and focus.keys) or usual]
        return model.evaluation.curve(
            *metrics, prevalence=scene.settings["prevalence"], costs=scene.costs if priced else None
        )

    return _each(frame)


def _predictive_values(focus: Focus, model: Model) -> pd.DataFrame:
    matrix = focus.scene.edited(model.index) or focus.scene.counted(model.index)
    shares = pd.Index(np.r_[0.0001, 0.001, np.arange(1, 100) / 100], name="prevalence")
    return pd.DataFrame(
        {key: [matrix.at_prevalence(p).metric(key) for p in shares] for key in ("precision", "npv")}, shares
    )


def _differences(focus: Focus) -> pd.DataFrame:
    scene, (a, b) = focus.scene, focus.two.models
    lines = {}
    for key in focus.keys or USUAL_CONTRASTS:
        test = scene.subject.comparison.difference(
            scene.metrics[key], a.name, b.name, thresholds=scene.thresholds((a, b))
        )
        lines[key] = (test.difference.value, test.difference.low, test.difference.high, test.p_value, test.method)
    return pd.DataFrame.from_dict(lines, "index", columns=["difference", "low", "high", "p_value", "method"])


def _summary(focus: Focus) -> pd.DataFrame:
    subject = focus.scene.subject
    return subject.comparison.summary(thresholds=focus.scene.thresholds(subject.models))


def kinds_of(focus: Focus) -> Mapping[str, Kind]:
    """The kinds that there are for what is in focus."""
    subject = focus.scene.subject
    if not isinstance(subject, StoredSubject):
        return KINDS
    parts = {**subject.story.parts, "dashboard": (subject.story.card, subject.story.parts[subject.story.kind][1])}
    return {name: Kind(partial(_constant, block), partial(_constant, frame)) for name, (block, frame) in parts.items()}


def _constant(value: Any, _focus: Focus) -> Any:
    return value.copy() if isinstance(value, pd.DataFrame) else value


_ROC = _curve("fpr", "recall")
_METRICS = _each(lambda focus, m: focus.scene.matrix(m.index).metrics(*focus.scene.metrics.values()))
_GAINS = _curve("predicted_positive_rate", "recall", "lift")
_COST = _curve("predicted_positive_rate", priced=True)

KINDS: dict[str, Kind] = {
    "roc": Kind(lambda focus: Plot(curves.roc_chart(focus.series)), _ROC),
    "distributions": Kind(
        _side_by_side(lambda focus, m: NeedsRows((m.index,), Plot(distribution_chart(m.series))), 380), _curve()
    ),
    "matrix": Kind(
        _side_by_side(lambda focus, m: Matrix(m.index), 340),
        _each(lambda focus, m: focus.scene.matrix(m.index).to_frame(normalize=focus.scene.settings["normalize"])),
    ),
    "metrics": Kind(_side_by_side(lambda focus, m: Metrics(m.index, focus.keys or USUAL_METRICS), 400), _METRICS),
    "precision_recall": Kind(
        lambda focus: Plot(curves.precision_recall_chart(focus.series)), _curve("recall", "precision")
    ),
    "gains": Kind(lambda focus: Plot(curves.gains_chart(focus.series)), _GAINS),
    "lift": Kind(lambda focus: Plot(curves.lift_chart(focus.series)), _GAINS),
    "threshold": Kind(
        _side_by_side(metrics_against_threshold, 380), _curve("recall", "specificity", "precision", "f1", own=True)
    ),
    "cost": Kind(lambda focus: Plot(decisions.cost_chart(focus.series)), _COST),
    "iso_cost": Kind(_side_by_side(lambda focus, m: Plot(decisions.iso_cost_chart(m.series)), 340), _COST),
    "prevalence": Kind(
        _side_by_side(lambda focus, m: Plot(decisions.prevalence_chart(m.index)), 380), _each(_predictive_values)
    ),
    "icons": Kind(
        _side_by_side(lambda focus, m: Icons(m.index), 380),
        _each(lambda focus, m: 1000 * focus.scene.matrix(m.index).to_frame(normalize="all")),
    ),
    "calibration": Kind(
        lambda focus: Plot(probabilities.calibration_chart(focus.series)),
        _each(lambda _, m: probabilities.reliability(m.evaluation)),
    ),
    "decision_curve": Kind(
        lambda focus: Plot(probabilities.decision_chart(focus.series)),
        _each(lambda _, m: m.evaluation.decision_curve()),
    ),
    "uncertainty": Kind(
        lambda focus: Plot(curves.roc_band_chart(focus.series)), _each(lambda _, m: m.evaluation.roc_band())
    ),
    "subgroups": Kind(
        SECTIONS["subgroups"][1], _each(lambda focus, m: subgroup_frame(focus.scene, m, focus.keys or USUAL_BY_GROUP))
    ),
    "rows": Kind(
        SECTIONS["rows"][1], lambda focus: selected_rows(focus.scene, current_selection(focus.scene, focus.models))
    ),
    "differences": Kind(lambda focus: focus.two.query("paired", "thresholds", usual=USUAL_CONTRASTS), _differences),
    "ranking": Kind(lambda focus: Query("ranking", ()), _summary),
    "comparison": Kind(lambda focus: comparison_card(focus.two), _summary),
    "dashboard": Kind(lambda focus: dashboard_card(focus if focus.alone else focus.two), _METRICS),
}
