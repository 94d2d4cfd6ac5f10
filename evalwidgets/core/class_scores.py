"""One model's scores for more than two classes: a column a class, matched to the labels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from evalwidgets.core.columns import Column, Indices, listing
from evalwidgets.core.errors import InputError
from evalwidgets.core.labels import found_labels, listed_labels, plain_label, sorted_labels

# Probabilities that were rounded for a file add up to nearly 1.
_ROUNDING = 0.02


@dataclass(frozen=True, eq=False)
class ClassScores:
    """A line for each row and a column for each class, in the order of the labels. Higher means more likely."""

    values: NDArray[Any]

    @cached_property
    def predicted(self) -> Indices:
        """Each row's highest class; of equals, the first."""
        highest: Indices = self.values.argmax(axis=1)
        return highest

    @cached_property
    def not_probabilities(self) -> str:
        """Why the scores are not probabilities, or an empty string."""
        lowest, highest = self.values.min(), self.values.max()
        if lowest < 0 or highest > 1:
            return f"These scores run from {lowest:.3g} to {highest:.3g}, not within 0 to 1."
        totals = self.values.sum(axis=1, dtype=np.float64)
        worst = totals[abs(totals - 1).argmax()]
        return f"One row’s scores add up to {worst:.3g}, not 1." if abs(worst - 1) > _ROUNDING + 1e-9 else ""

    def of(self, classes: Any) -> Any:
        """Each row's score for a class of its own."""
        return self.values[np.arange(len(self.values)), classes]

    def take(self, members: Indices) -> Self:
        """The scores of some of the rows."""
        return replace(self, values=self.values[members])


def is_wide(column: Column) -> bool:
    """Whether the column holds scores for more than two classes."""
    return bool(column.values.ndim == 2 and column.values.shape[1] > 2)


def _label_for(header: Any, found: Sequence[Any]) -> Any:
    """A heading as a label. A file's headings are text even where its labels are numbers."""
    is_number = isinstance(header, str) and header.removeprefix("-").isdecimal()
    if isinstance(found[0], str):
        return str(header)
    return int(header) if is_number else plain_label(header)


def scored_classes(labelled: Sequence[Column], scored: Column, labels: Any) -> list[Any]:
    """The classes: those listed, or else those that the rows hold or that head a column of scores."""
    found = sorted_labels({label for column in labelled for label in found_labels(column)[1]})
    if labels is not None:
        classes = listed_labels(labels, found)
    elif scored.headers is None:
        classes = found
    else:
        known = {str(label) for label in found}
        others = [_label_for(header, found) for header in scored.headers if str(_label_for(header, found)) not in known]
        classes = sorted_labels({*found, *others}) if len(others) + len(found) == len(scored.headers) else found
    _places(scored, classes)
    return classes


def _places(column: Column, labels: Sequence[Any]) -> list[int]:
    """Which column holds each class."""
    width = column.values.shape[1] if column.values.ndim == 2 else 1
    if column.headers is not None:
        place = {str(_label_for(header, labels)): index for index, header in enumerate(column.headers)}
        if lacking := [label for label in labels if str(label) not in place]:
            raise InputError(
                f"{column} has the columns {listing(column.headers)}, and none is named after the class "
                f"{listing(lacking, 3)}. Name each column after its class, or pass .to_numpy() with labels= in the "
                "order of the columns."
            )
    if width != len(labels):
        raise InputError(
            f"{column} has {width:,} column{'s' * (width > 1)}, but there are {len(labels):,} classes: "
            f"{listing(labels)}. Pass one column for each class, as predict_proba gives. If some class has no row "
            "here, list them all, as in labels=model.classes_."
        )
    return list(range(width)) if column.headers is None else [place[str(label)] for label in labels]


def read_class_scores(column: Column, labels: Sequence[Any], greater_is_positive: object = True) -> ClassScores:
    """Check scores that have no missing value, and copy them."""
    if greater_is_positive is not True:
        raise InputError("With more than two classes, higher scores must mean likelier. Pass minus the scores.")
    places, given = _places(column, labels), column.numbers()
    values = given[:, places].astype(np.float32 if given.dtype == np.float32 else np.float64, order="F", copy=False)
    if values.max() == np.inf:
        raise InputError(
            f"{column} is inf in {column.name_rows((values == np.inf).any(axis=1))}. Replace it with a finite score "
            "beyond all the others."
        )
    values.flags.writeable = False
    return ClassScores(values)
