"""One model's scores: how they are checked, and which rows a threshold flags."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalwidgets.core.binning import Bins
from evalwidgets.core.columns import Column, Flags, Floats, listing
from evalwidgets.core.errors import InputError, warn
from evalwidgets.core.labels import sorted_labels


def rounded_threshold(threshold: object, dtype: np.dtype[Any]) -> float:
    """A threshold at the scores' own precision, so that a float32 score of 0.7 passes 0.7."""
    if not isinstance(threshold, Real) or math.isnan(threshold):
        raise InputError(f"threshold must be a number on the scale of the scores, but is {threshold!r}.")
    with np.errstate(over="ignore", under="ignore"):
        rounded = float(dtype.type(threshold))
    return rounded if math.isfinite(rounded) else float(threshold)


@dataclass(frozen=True, eq=False)
class Scores:
    """Scores as float64 on the user's scale. `dtype` is the float type that thresholds are rounded to."""

    values: Floats
    dtype: np.dtype[Any]
    greater_is_positive: bool
    lowest: float
    highest: float
    column_name: str | None
    bins: Bins | None = None  # Set where each value is only the cut point of a score's bin.

    @property
    def sign(self) -> float:
        """A score times this is its key. Keys sort the most positive row first, whichever way the scores run."""
        return -1.0 if self.greater_is_positive else 1.0

    @property
    def in_unit_range(self) -> bool:
        """Whether every score lies from 0 to 1."""
        return self.lowest >= 0 and self.highest <= 1

    def flagged(self, threshold: object) -> Flags:
        """Which rows are predicted positive."""
        cut = rounded_threshold(threshold, self.dtype)
        return self.values >= cut if self.greater_is_positive else self.values <= cut


def _positive_column(column: Column, values: NDArray[Any], labels: tuple[Any, ...]) -> NDArray[Any]:
    """The positive class's column of `predict_proba`."""
    if values.shape[1] != 2:
        raise InputError(
            f"{column} has {values.shape[1]} columns, but two classes need one score a row, or the two columns of "
            "predict_proba. Pass the positive class's column; for several models, use compare."
        )
    negative, positive = labels
    if column.headers is not None:
        matches = [header == positive or str(header) == str(positive) for header in column.headers]
        if sum(matches) != 1:
            raise InputError(
                f"{column} has the columns {listing(column.headers)}, and exactly one must be named after the positive "
                f"class, {positive!r}. Pass that class's column alone; for several models, use compare."
            )
        place = matches.index(True)
    elif negative == f"not {positive}":
        raise InputError(f"{column} has two columns, but y_true has one class. Pass the column of {positive!r} alone.")
    else:
        place = sorted_labels(labels).index(positive)
    with np.errstate(all="ignore"):
        totals = values[:, 0] + values[:, 1]
        # Log-probabilities are as good as probabilities, and rounding in a saved file is no cause for doubt.
        if not np.all(abs(totals - 1) < 0.02) and not np.all(abs(np.exp(values).sum(axis=1) - 1) < 0.02):
            warn(
                f"The two columns of {column} do not add up to 1, as predict_proba's would. Only column {place} is "
                "used. For logits, pass their difference; for two models, use compare."
            )
    return values[:, place]


def read_scores(
    column: Column, labels: tuple[Any, ...], greater_is_positive: object, bins: Bins | None = None
) -> Scores:
    """Check a column of scores that has no missing value, and copy it."""
    if not isinstance(greater_is_positive, bool | np.bool_):
        raise InputError(f"greater_is_positive must be True or False, but is {greater_is_positive!r}.")
    given = column.numbers()
    if given.ndim == 2:
        given = _positive_column(column, given, labels)
    with np.errstate(all="ignore"):
        values = given.astype(np.float64)
        lowest, highest = float(values.min()), float(values.max())
        may_round = given.itemsize > 8 or (given.dtype.kind in "iu" and max(-lowest, highest) >= 2**53)
        if may_round and not np.array_equal(values.astype(given.dtype), given):
            raise InputError(
                f"{column} holds {given.dtype} values with more digits than a float64 threshold can tell apart. "
                "Subtract the smallest score from all, or pass their ranks: the ROC curve stays the same."
            )
    nobody = math.inf if greater_is_positive else -math.inf
    if nobody in (lowest, highest):
        raise InputError(
            f"{column} is {nobody} in {column.name_rows(values == nobody)}, but the threshold {nobody} must flag "
            "nobody. Replace it with a finite score beyond all the others."
        )
    values.flags.writeable = False
    dtype = np.dtype(f"f{given.itemsize}" if given.dtype.kind == "f" and given.itemsize < 8 else np.float64)
    return Scores(values, dtype, bool(greater_is_positive), lowest, highest, column.name, bins)
