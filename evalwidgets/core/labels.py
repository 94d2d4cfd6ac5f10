"""Which classes there are, which of two is positive, and each row's class as a small integer."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from evalwidgets.core.columns import Codes, Column, listing
from evalwidgets.core.errors import InputError, warn

MAX_CLASSES = 2_000
_FOR_MANY = ". With a column of scores for each class, use evaluate_multiclass"

# (negative, positive). False and True equal 0 and 1, so the first pair covers them.
_KNOWN_PAIRS = ((0, 1), (-1, 1), ("no", "yes"), ("false", "true"), ("negative", "positive"), ("0", "1"), ("-1", "1"))


def plain_label(label: Any) -> Any:
    """A label as a plain Python value, with 1.0 as 1."""
    if isinstance(label, np.generic) and not isinstance(label, np.datetime64):
        label = label.item()
    return int(label) if isinstance(label, float | Decimal) and float(label).is_integer() else label


def sorted_labels(labels: Iterable[Any]) -> list[Any]:
    """Labels in scikit-learn's order; by their text where they cannot be compared."""
    labels = list(labels)
    try:
        return sorted(labels)
    except TypeError:
        return sorted(labels, key=str)


def _fold(label: Any) -> Any:
    return label.strip().casefold() if isinstance(label, str) else label


def found_labels(column: Column) -> tuple[Codes, list[Any]]:
    """Each row's label as an index into the labels found, and those labels."""
    values = column.values
    if isinstance(values, np.ndarray) and values.dtype.kind in "biuf":
        ones = values == 1
        if 0 < np.count_nonzero(ones) == np.count_nonzero(values != 0) < len(values):  # far quicker than hashing
            return ones.view(np.int8), [False, True] if values.dtype == bool else [0, 1]
    codes, distinct = column.factorize()
    found = [plain_label(label) for label in distinct[: MAX_CLASSES + 1]]
    if fractions := [label for label in found if isinstance(label, float | Decimal)]:
        raise InputError(
            f"{column} must hold class labels, but holds fractions such as {listing(fractions, 3)}. "
            "The true labels come first; scores belong in y_score, as in evaluate(y_true, y_score)."
        )
    _check_class_count(len(distinct), str(column))
    return codes, found


def _check_class_count(count: int, holder: str) -> None:
    if count > MAX_CLASSES:
        raise InputError(
            f"There are {count:,} different labels in {holder}, and the limit is {MAX_CLASSES:,} classes. "
            "Was an ID or a score column passed in place of the labels?"
        )


def _partner(label: Any) -> Any:
    """The other half of a well-known pair, written in the same style, or None."""
    pair = next((pair for pair in _KNOWN_PAIRS if _fold(label) in pair), None)
    if pair is None:
        return None
    other = pair[pair[0] == _fold(label)]
    if isinstance(other, str):
        return other.upper() if label.isupper() else other.title() if label.istitle() else other
    return bool(other) if isinstance(label, bool) else other


def binary_labels(found: Sequence[Any], pos_label: Any) -> tuple[Any, Any]:
    """One or two labels as (negative, positive)."""
    found, pos_label = list(found), plain_label(pos_label)
    if pd.api.types.is_list_like(pos_label) or pos_label is pd.NA:
        raise InputError(f"pos_label must be one label, but is {pos_label!r}. The labels are {listing(found)}.")
    if len(found) == 1:
        only, other = found[0], _partner(found[0])
        if pos_label is None or pos_label in (only, other):
            found += [other] if other is not None else [] if pos_label is None else [f"not {only}"]
        elif isinstance(pos_label, str) == isinstance(only, str) and _fold(pos_label) != _fold(only):
            warn(f"pos_label={pos_label!r} never occurs: every label is {only!r}. Check its spelling.")
            found.append(pos_label)
    if pos_label is None:
        for pair in (found, found[::-1]):
            if tuple(map(_fold, pair)) in _KNOWN_PAIRS:
                return pair[0], pair[1]
        raise InputError(
            f"Cannot tell which class is positive among the labels found: {listing(found)}. "
            f"Name it with {' or '.join(f'pos_label={label!r}' for label in found)}."
        )
    if pos_label not in found:
        raise InputError(f"pos_label={pos_label!r} is not among the labels found: {listing(found)}. Pass one of them.")
    positive = found.index(pos_label)
    return found[1 - positive], found[positive]


def listed_labels(labels: Any, found: Sequence[Any]) -> list[Any]:
    """The user's own list of the classes, which must hold all that were found."""
    listed = [plain_label(label) for label in labels] if pd.api.types.is_list_like(labels) else []
    if not listed or any(map(pd.api.types.is_list_like, listed)) or len(set(listed)) < len(listed):
        raise InputError(f"labels must list each class once, but is {labels!r}. The rows hold {listing(found)}.")
    _check_class_count(len(listed), "labels")
    known = set(listed)
    if unlisted := [label for label in found if label not in known]:
        raise InputError(
            f"The rows hold {listing(unlisted)}, which labels does not list. Add them, or drop those rows."
        )
    return listed


def _check_spelling(columns: Sequence[Column], found: Sequence[list[Any]], classes: Sequence[Any]) -> str:
    """Refuse labels that mix text and numbers. Return a sentence on labels that look like one class, if any do."""
    if len({isinstance(label, str) for label in classes}) > 1:
        held = "; ".join(f"{column} holds {listing(own, 4)}" for column, own in zip(columns, found, strict=True))
        raise InputError(f"The labels mix text with other values: {held}. Write the classes in one way throughout.")
    seen: dict[Any, Any] = {}
    for label in classes:
        if (twin := seen.setdefault(_fold(label), label)) != label:
            return f"The labels {twin!r} and {label!r} differ only in case or spaces, and count as different classes."
    return ""


def encode_labels(
    columns: Sequence[Column], *, labels: Any, pos_label: Any, binary: bool
) -> tuple[tuple[Any, ...], list[Codes]]:
    """The classes of the truth and of any predicted labels, and each column as indices into them."""
    codes, found = zip(*map(found_labels, columns), strict=True)
    classes = sorted_labels(dict.fromkeys(label for own in found for label in own))
    holders = " and ".join(map(str, columns))
    _check_class_count(len(classes), holders)
    twins = _check_spelling(columns, found, classes)
    if labels is not None:
        classes = listed_labels(labels, classes)
    if len(classes) > 2 and (binary or pos_label is not None):
        needs = "Scores need" if binary else "pos_label needs"
        cure = "pass (labels == that class) in their place" + (_FOR_MANY if binary else ", or leave pos_label out")
        raise InputError(
            f"{needs} two classes, but there are {len(classes):,} in {holders}: {listing(classes)}. "
            + (twins or f"To set one class against the rest, {cure}.")
        )
    if twins:
        warn(twins)
    for column, own in zip(columns[1:], found[1:], strict=True):
        strangers, unused = set(own) - set(found[0]), set(found[0]) - set(own)
        if len(classes) > 2 and len(strangers) == len(own):
            warn(f"{column} holds {listing(own, 4)} and shares no label with {columns[0]}, so every row is wrong.")
        elif labels is None and not twins and len(strangers) == len(unused) > 0:  # As with 0/1 against −1/1 or 1/2.
            warn(
                f"{column} holds {listing(sorted_labels(strangers), 4)} but never {listing(sorted_labels(unused), 4)}, "
                f"and {columns[0]} the reverse, which makes {len(classes):,} classes. If the two code the same "
                f"{len(own):,} classes differently, write them in one way."
            )
    ordered = binary_labels(classes, pos_label) if len(classes) <= 2 else tuple(classes)
    place = {label: index for index, label in enumerate(ordered)}
    dtype = np.int8 if len(ordered) == 2 else np.intp
    recoded = []
    for own_codes, own in zip(codes, found, strict=True):
        places = np.array([place[label] for label in own], dtype)
        in_order = np.array_equal(places, np.arange(len(own)))
        recoded.append(own_codes.astype(dtype, copy=False) if in_order else places[own_codes])
    return ordered, recoded
