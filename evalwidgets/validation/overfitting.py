"""When a gap between training and validation is called over-fitting, and the sentence that says so."""

import math
from dataclasses import replace

import numpy as np

from evalwidgets.core.columns import Floats
from evalwidgets.core.estimate import Estimate
from evalwidgets.core.folding import corrected_test
from evalwidgets.core.formatting import format_metric
from evalwidgets.validation.measures import Measure

# On very many rows, a gap too small to matter is still beyond chance.
_SMALLEST_GAP = 0.01


def gap_of_rows(training: Estimate, validation: Estimate, measure: Measure) -> Estimate:
    """How much better training is, with an interval that squares and adds the two sets' own margins."""
    ahead, behind = (training, validation) if measure.sign > 0 else (validation, training)
    gap, level = ahead.value - behind.value, validation.confidence_level
    for part in (validation, training):
        if math.isnan(part.low):
            return replace(part, value=gap)
    low = gap - math.hypot(ahead.value - ahead.low, behind.high - behind.value)
    high = gap + math.hypot(ahead.high - ahead.value, behind.value - behind.low)
    return Estimate(gap, low, high, "combined margins", level)


def gap_of_folds(training: Floats, validation: Floats, measure: Measure, ratio: float, level: float) -> Estimate:
    """How much better training is in the mean over folds, with the corrected interval."""
    with np.errstate(invalid="ignore"):  # A ratio can be infinite on both sides.
        return corrected_test(measure.sign * (training - validation), ratio, level).difference


def overfits(gap: Estimate) -> bool:
    """Whether training is ahead by more than chance explains, and by enough to matter."""
    return gap.low > 0 and gap.value >= _SMALLEST_GAP


def gap_sentence(gap: Estimate, measure: Measure, when: str = "") -> str:
    """A short verdict on the gap, and then its size."""
    if math.isnan(gap.value):
        return f"Cannot tell whether the model over-fits{when}. {measure.label} is undefined. {gap.note}".strip()
    if gap.value <= 0:
        return f"No sign of over-fitting{when}. {measure.label} is no better in training than in validation."
    lead = f"{measure.label} is better in training by"
    if math.isnan(gap.low):
        return f"Cannot tell whether the model over-fits{when}. {lead} {format_metric(gap.value)}. {gap.note}"
    if overfits(gap):
        return f"The model over-fits{when}. {lead} {gap!r}."
    why = "too little to matter" if gap.low > 0 else "which chance could explain"
    return f"No clear over-fitting{when}. {lead} {gap!r}, {why}."
