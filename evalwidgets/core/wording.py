"""What a matrix says, in words. frontend/src/metrics/explain.ts writes the same sentences."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from evalwidgets.core.formatting import fixed, format_count, format_metric, format_percent
from evalwidgets.core.formula import CELLS, evaluate
from evalwidgets.core.metrics import Metric
from evalwidgets.core.templates import fill, quoted

if TYPE_CHECKING:
    from evalwidgets.core.confusion import ConfusionMatrix

_PRINTED_CLASSES = 10
# Reweighted counts that tie on paper differ by rounding error.
_TIE = 1e-12


def _always(cm: ConfusionMatrix) -> str:
    return f"Always answering {quoted(cm.labels[cm.counts.sum(axis=1).argmax()])}"


def baseline(metric: Metric, cm: ConfusionMatrix) -> float:
    """The metric without skill: always answering with the larger class, or flagging as many rows at random."""
    counts = cm._four.shown
    tp, fp, fn, tn = (counts[cell] for cell in CELLS)
    positives, negatives = tp + fn, fp + tn
    if metric._baseline is None or not positives + negatives:
        return math.nan
    flagged = float(positives > negatives) if metric._baseline == "majority" else (tp + fp) / (tp + fp + fn + tn)
    blind = positives * flagged, negatives * flagged, positives * (1 - flagged), negatives * (1 - flagged)
    return float(evaluate(metric._tree, dict(zip(CELLS, blind, strict=True))))


def sentence(metric: Metric, cm: ConfusionMatrix) -> str:
    """What the metric's value means here and what no skill would give, or why it is undefined."""
    matrix = cm._four
    if math.isnan(matrix.value(metric)):
        return metric._why_undefined(matrix.counts, cm.labels)
    sentences = [fill(metric._template, matrix.shown, cm.labels)]
    if not math.isnan(blind := baseline(metric, cm)):
        rule = _always(cm) if metric._baseline == "majority" else "Flagging at random"
        sentences.append(f"{rule} would give {format_metric(blind)}.")
    if matrix.prevalence is not None:
        sentences.append(f"Rows are reweighted to a prevalence of {format_percent(matrix.prevalence)}.")
    return " ".join(filter(None, sentences))


def baseline_warning(cm: ConfusionMatrix) -> str:
    """A warning if always answering with the largest class is right at least as often; otherwise nothing."""
    accuracy, majority = cm.metric("accuracy"), cm.metric("majority_baseline")
    if not majority >= accuracy - _TIE:
        return ""
    always = _always(cm)
    if majority <= accuracy + _TIE:
        return f"{always} does just as well: it too is right {format_percent(majority)} of the time."
    theirs, ours, digits = format_percent(majority), format_percent(accuracy), 1
    while theirs == ours:
        digits += 1
        theirs, ours = f"{fixed(100 * majority, digits)}%", f"{fixed(100 * accuracy, digits)}%"
    return f"{always} does better: it is right {theirs} of the time, against {ours} here."


def matrix_text(cm: ConfusionMatrix) -> str:
    """A matrix and its key numbers as plain text, the same on every machine."""
    total = format_count(cm._real.sum())
    heading = f"ConfusionMatrix of {total} {'row' if total == '1' else 'rows'}"
    if cm.n_dropped:
        heading += f" ({cm.n_dropped:,} dropped for missing values)"
    if len(cm.labels) == 2:
        heading += f", positive class {quoted(cm.labels[1])}"
        numbers = {key: cm.metric(key) for key in ("accuracy", "recall", "specificity", "precision")}
    else:
        heading += f", {len(cm.labels):,} classes"
        numbers = {"accuracy": cm.metric("accuracy"), "macro F1": cm.metric("f1", average="macro")}
        numbers["kappa"] = cm.metric("kappa")
    if cm._prevalence is not None:
        heading += f", reweighted to a prevalence of {format_percent(cm._prevalence)}"
    lines = [heading]
    if len(cm.labels) <= _PRINTED_CLASSES:
        table = [["actual \\ predicted", *map(str, cm.labels)]]
        table += [[str(label), *map(format_count, row)] for label, row in zip(cm.labels, cm.counts, strict=True)]
        first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
        lines += ["  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in table]
    return "\n".join([*lines, ", ".join(f"{name} {format_metric(value)}" for name, value in numbers.items())])
