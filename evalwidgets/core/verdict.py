"""A comparison's outcome in plain words."""

import math
from typing import NamedTuple

import numpy as np

from evalwidgets.core.delong import ONE_CLASS
from evalwidgets.core.estimate import SignificanceTest
from evalwidgets.core.formatting import format_count, format_metric, format_p
from evalwidgets.core.steps import Steps


class Verdict(NamedTuple):
    """A short answer, and the numbers behind it."""

    headline: str
    detail: str


class Dominance(NamedTuple):
    """The model whose ROC curve is above the other's and nowhere below, if any, and a sentence."""

    leader: str | None
    sentence: str


def dominance(a: str, b: str, steps_a: Steps, steps_b: Steps) -> Dominance:
    """Compare two ROC curves exactly."""
    if not steps_a.has_both_classes:
        return Dominance(None, ONE_CLASS)
    # Against the number of rows flagged, TP has no vertical parts, so the corners of both curves settle it.
    (fp_a, tp_a), (fp_b, tp_b) = steps_a.corners, steps_b.corners
    flagged_a, flagged_b = fp_a + tp_a, fp_b + tp_b
    gaps = np.r_[tp_a - np.interp(flagged_a, flagged_b, tp_b), np.interp(flagged_b, flagged_a, tp_a) - tp_b]
    lead_a, lead_b = (lead if lead > 1e-12 * flagged_a[-1] else 0.0 for lead in (gaps.max(), -gaps.min()))
    if lead_a and lead_b:
        return Dominance(
            None,
            "The ROC curves cross, so which is ahead depends on the threshold. Flagging equally many rows, the lead in "
            f"true positives reaches {format_count(lead_a)} for {a} and {format_count(lead_b)} for {b}.",
        )
    if not (lead_a or lead_b):
        return Dominance(None, "The ROC curves coincide.")
    leader, other = (a, b) if lead_a else (b, a)
    return Dominance(leader, f"On these rows, the ROC curve of {leader} is nowhere below that of {other}.")


def verdict(
    a: str, b: str, test: SignificanceTest, p_value: float, n_pairs: int, *, ranks: bool, apart: bool
) -> Verdict:
    """The outcome of a test of AUC (`ranks`) or of accuracy.

    `p_value` is adjusted for `n_pairs` comparisons. `apart` says that the models' own intervals do not overlap, which
    decides where the paired test cannot be made.
    """
    gap = test.difference
    value, low, high = gap.value, gap.low, gap.high
    leader, other = a, b
    if value < 0:
        leader, other, value, low, high = b, a, -value, -high, -low
    measure, better = ("AUC", "ranks better") if ranks else ("accuracy", "is right more often")
    won, undecided = f"{leader} {better} than {other}.", f"Cannot tell whether {a} or {b} {better}."
    if math.isnan(value):
        return Verdict(undecided, test.note)
    lead = f"The {measure} of {leader} is higher by {format_metric(value)}" if value else f"They tie on {measure}"
    if math.isnan(p_value):
        reason = "Their own intervals do not overlap." if apart else test.note
        return Verdict(won if apart else undecided, f"{lead} on these rows. {reason}")
    interval = f"{100 * gap.confidence_level:g}% interval {format_metric(low)} to {format_metric(high)}"
    adjusted = f", Holm-adjusted for {n_pairs} pairs" if n_pairs > 1 else ""
    evidence = f"({interval}; {test.method} {format_p(p_value)}{adjusted})"
    if p_value < 1 - gap.confidence_level:
        return Verdict(won, f"Its {measure} is higher by {format_metric(value)} {evidence}. {test.note}".rstrip())
    if low == high:
        caveat = "They do equally well on every row here, but may not on others."
    elif low > 0:
        caveat = "The interval is for this pair alone; among so many pairs, chance could explain the gap."
    else:
        caveat = "Either could still be better."
    return Verdict(undecided, f"{lead} on these rows {evidence}. {caveat}")
