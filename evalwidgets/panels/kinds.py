"""Each chart or table on its own, with its numbers as a frame, by the name that `plot` knows it by."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from evalwidgets.charts import curves, decisions, probabilities
from evalwidgets.charts.distributions import distribution_chart
from evalwidgets.panels.blocks import Icons, Matrix, Metrics, NeedsRows, Plot, Query
from evalwidgets.panels.cards import comparison_card, dashboard_card
from evalwidgets.panels.class_kinds import CLASS_KINDS
from evalwidgets.panels.estimates import subgroup_frame
from evalwidgets.panels.kind import Kind, Numbers, each, side_by_side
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


def _curve(*usual: str, own: bool = False, priced: bool = False) -> Numbers:
    def frame(focus: Focus, model: Model) -> pd.DataFrame:
        scene = focus.scene
        metrics = [scene.metrics[key] for key in (own and focus.keys) or usual]
        return model.evaluation.curve(
            *metrics, prevalence=scene.settings["prevalence"], costs=scene.costs if priced else None
        )

    return each(frame)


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
        if not focus.scene.has_many_classes(focus.first.index):
            return KINDS
        return CLASS_KINDS | {name: KINDS[name] for name in ("ranking", "comparison")}
    parts = {**subject.story.parts, "dashboard": (subject.story.card, subject.story.parts[subject.story.kind][1])}
    return {name: Kind(partial(_constant, block), partial(_constant, frame)) for name, (block, frame) in parts.items()}


def _constant(value: Any, _focus: Focus) -> Any:
    return value.copy() if isinstance(value, pd.DataFrame) else value


_ROC = _curve("fpr", "recall")
_METRICS = each(lambda focus, m: focus.scene.matrix(m.index).metrics(*focus.scene.metrics.values()))
_GAINS = _curve("predicted_positive_rate", "recall", "lift")
_COST = _curve("predicted_positive_rate", priced=True)

KINDS: dict[str, Kind] = {
    "roc": Kind(lambda focus: Plot(curves.roc_chart(focus.series)), _ROC),
    "distributions": Kind(
        side_by_side(lambda focus, m: NeedsRows((m.index,), Plot(distribution_chart(m.series))), 380), _curve()
    ),
    "matrix": Kind(
        side_by_side(lambda focus, m: Matrix(m.index), 340),
        each(lambda focus, m: focus.scene.matrix(m.index).to_frame(normalize=focus.scene.settings["normalize"])),
    ),
    "metrics": Kind(side_by_side(lambda focus, m: Metrics(m.index, focus.keys or USUAL_METRICS), 400), _METRICS),
    "precision_recall": Kind(
        lambda focus: Plot(curves.precision_recall_chart(focus.series)), _curve("recall", "precision")
    ),
    "gains": Kind(lambda focus: Plot(curves.gains_chart(focus.series)), _GAINS),
    "lift": Kind(lambda focus: Plot(curves.lift_chart(focus.series)), _GAINS),
    "threshold": Kind(
        side_by_side(metrics_against_threshold, 380), _curve("recall", "specificity", "precision", "f1", own=True)
    ),
    "cost": Kind(lambda focus: Plot(decisions.cost_chart(focus.series)), _COST),
    "iso_cost": Kind(side_by_side(lambda focus, m: Plot(decisions.iso_cost_chart(m.series)), 340), _COST),
    "prevalence": Kind(
        side_by_side(lambda focus, m: Plot(decisions.prevalence_chart(m.index)), 380), each(_predictive_values)
    ),
    "icons": Kind(
        side_by_side(lambda focus, m: Icons(m.index), 380),
        each(lambda focus, m: 1000 * focus.scene.matrix(m.index).to_frame(normalize="all")),
    ),
    "calibration": Kind(
        lambda focus: Plot(probabilities.calibration_chart(focus.series)),
        each(lambda _, m: probabilities.reliability(m.evaluation)),
    ),
    "decision_curve": Kind(
        lambda focus: Plot(probabilities.decision_chart(focus.series)),
        each(lambda _, m: m.evaluation.decision_curve()),
    ),
    "uncertainty": Kind(
        lambda focus: Plot(curves.roc_band_chart(focus.series)), each(lambda _, m: m.evaluation.roc_band())
    ),
    "subgroups": Kind(
        SECTIONS["subgroups"][1], each(lambda focus, m: subgroup_frame(focus.scene, m, focus.keys or USUAL_BY_GROUP))
    ),
    "rows": Kind(
        SECTIONS["rows"][1], lambda focus: selected_rows(focus.scene, current_selection(focus.scene, focus.models))
    ),
    "differences": Kind(lambda focus: focus.two.query("paired", "thresholds", usual=USUAL_CONTRASTS), _differences),
    "ranking": Kind(lambda focus: Query("ranking", ()), _summary),
    "comparison": Kind(lambda focus: comparison_card(focus.two), _summary),
    "dashboard": Kind(lambda focus: dashboard_card(focus if focus.alone else focus.two), _METRICS),
}
