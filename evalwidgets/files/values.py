"""What a column's cells mean: numbers, labels or gaps."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evalwidgets.core.errors import InputError, warn
from evalwidgets.core.labels import MAX_CLASSES
from evalwidgets.files.header import clean, fold
from evalwidgets.files.numerals import NOT_NUMBERS, PLACEHOLDERS, VOID, Cell, Number, any_number, read_number
from evalwidgets.files.table import name_rows

_ANSWERS = frozenset({"yes", "no", "y", "n", "positive", "negative", "true", "false"})
_CODE = re.compile(r"0\d+")
_DECORATED = re.compile(r"[-(<>$€£ ]*(\d[\d,]*\.|\d[\d.]*,)\d+[-)$€£ ]*")  # As in (0.94) and $12.50.
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d\d?:\d\d:\d\d|\d\d?[-. ]+[A-Za-z]{3}")


@dataclass(frozen=True)
class _Cells:
    """A column as its distinct cells, so that each is looked at once."""

    name: str
    index: "pd.Index[int]"
    codes: NDArray[np.integer[Any]]
    distinct: list[Cell]

    @cached_property
    def words(self) -> list[str]:
        return [str(cell).casefold() for cell in self.distinct]

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.distinct))

    def where(self, test: Callable[[int], object]) -> list[int]:
        return list(filter(test, range(len(self.distinct))))

    def first(self, marked: Collection[int]) -> int:
        """Which of some distinct cells comes first in the file."""
        return int(self.codes[np.isin(self.codes, list(marked)).argmax()])

    def quote(self, marked: Collection[int]) -> str:
        """The first of some distinct cells, and the rows that hold it."""
        first = self.first(marked)
        return f"{str(self.distinct[first])[:60]!r} in {name_rows(self.index[self.codes == first][:6].tolist())}"

    def spread(self, values: list[Any]) -> Any:
        """A value for each row, from one for each distinct cell. None is a gap."""
        values = [*values, None] if self.codes.min() < 0 else values  # The code -1 takes the last.
        filled = [value for value in values if value is not None]
        would_round = len(filled) < len(values) and any(type(value) is int and abs(value) > 2**53 for value in filled)
        return pd.Series(values, dtype=object if would_round else None if filled else float).array.take(self.codes)


@dataclass(frozen=True)
class DecimalMark:
    """What is known of the decimal mark before a column is looked at."""

    stated: str | None
    shown: str | None  # By the file's first rows.
    point_is_usual: bool


def _number_array(cells: _Cells, known: DecimalMark) -> Any:
    readings = {each: [read_number(cell, each) for cell in cells.distinct] for each in ".,"}
    point, comma = readings.values()
    needs = {
        ".": cells.where(lambda at: comma[at] is None and point[at] is not None),
        ",": cells.where(lambda at: point[at] is None and comma[at] is not None),
    }
    if (mark := known.stated) and (against := needs["." if mark == "," else ","]):
        raise InputError(f"Column {cells.name!r} holds {cells.quote(against)}, which does not fit decimal={mark!r}.")
    if needs["."] and needs[","]:
        raise InputError(
            f"Column {cells.name!r} mixes decimal points ({cells.quote(needs['.'])}) and decimal commas "
            f"({cells.quote(needs[','])}). Write its numbers in one way."
        )
    mark = "." if needs["."] else "," if needs[","] else known.stated or known.shown
    either = [] if mark else cells.where(lambda at: point[at] != comma[at])
    if either := [at for at in either if "," in cells.words[at] or not known.point_is_usual]:
        raise InputError(
            f"Column {cells.name!r} holds {cells.quote(either)}, where the mark could be decimal or separate "
            "thousands. Name the decimal mark: decimal='.' or decimal=','."
        )
    if mark == "," and not (needs[","] or known.stated) and (split := cells.where(lambda at: "," in cells.words[at])):
        warn(
            f"Column {cells.name!r} holds {cells.quote(split)}. Its comma was read as a decimal mark, as in other "
            "columns. Confirm that with decimal=',', or remove the commas if they separate thousands."
        )
    numbers = readings[mark or "."]
    percentages = cells.where(lambda at: cells.words[at].endswith(("%", "\uff05")))
    if percentages and (bare := set(cells.where(numbers.__getitem__)).difference(percentages)):
        raise InputError(
            f"Column {cells.name!r} mixes percentages ({cells.quote(percentages)}) and plain numbers "
            f"({cells.quote(bare)}). Write them all in one way."
        )
    return cells.spread(list(numbers))


def _no_numbers(name: str, example: str) -> InputError:
    return InputError(
        f"Column {name!r} should hold numbers, but holds none, only values such as {example}. Name another column, "
        "or write this one as numbers."
    )


def _stray_error(cells: _Cells, strays: list[int]) -> InputError:
    first = str(cells.distinct[cells.first(strays)])[:60]
    hint = " A spreadsheet may have turned a number into a date." if _DATE.fullmatch(first) else ""
    return InputError(
        f"Column {cells.name!r} holds {cells.quote(strays)}, which is not a number.{hint} Correct it, or mark it as "
        f"missing with na_values=[{first!r}]."
    )


def _warn_of_twins(cells: _Cells, labels: list[Any]) -> None:
    alike: dict[str, dict[str, int]] = {}
    for at in cells.where(labels.__getitem__):
        alike.setdefault(fold(labels[at]).rstrip("."), {}).setdefault(labels[at], at)
    if twins := next((spellings for spellings in alike.values() if len(spellings) > 1), None):
        rarest, *_, commonest = sorted(twins.values(), key=lambda at: cells.counts[at])
        warn(
            f"Column {cells.name!r} holds both {labels[commonest]!r} and {cells.quote([rarest])}. They count as "
            "different values."
        )


@dataclass(frozen=True)
class Interpreter:
    """The reader's options, applied to one column after another."""

    numbers: Collection[str]
    labels: Collection[str]
    na_values: Collection[str] | None
    mark: DecimalMark
    all_columns: bool  # Then a column that cannot be read may be one that nobody needs.
    _spellings: dict[str, str] = field(default_factory=dict)

    def read(self, name: str, column: "pd.Series[Any]") -> "pd.Series[Any]":
        """A column's values: numbers if all its cells are numbers or gaps, and labels otherwise."""
        values = pd.Series(self._values(name, column), column.index, copy=False)
        stand_ins = [number for number in map(any_number, self.na_values or ()) if number is not None]
        return values.mask(values.isin(stand_ins)) if stand_ins and values.dtype.kind in "iuf" else values

    def _values(self, name: str, column: "pd.Series[Any]") -> Any:
        if column.dtype == "category" and column.cat.categories.inferred_type == "string":
            codes, found = column.cat.codes.to_numpy(), column.cat.categories
        elif column.dtype == object and isinstance(column.iloc[0], Cell):
            codes, found = pd.factorize(column)
        else:  # It has a type already, from Parquet or from the quick parse.
            if name in self.numbers and column.dtype.kind not in "biuf":
                for row, value in column.dropna().head(1).items():
                    if not isinstance(value, Real | Decimal):
                        raise _no_numbers(name, f"{str(value)[:60]!r} in row {row}")
            return column
        gaps = {clean(cell) for cell in self.na_values or ()}
        distinct = ["" if str(cell) in gaps else cell for cell in map(clean, found.tolist())]
        cells = _Cells(name, column.index, codes, distinct)
        try:
            return self._numbers_or_labels(cells)
        except InputError as error:
            if not self.all_columns or name in self.numbers:
                raise
            warn(f"{error} The column was kept as text.")
            return cells.spread([str(cell) or None for cell in cells.distinct])

    def _numbers_or_labels(self, cells: _Cells) -> Any:
        numbers: list[Number | None] = list(map(any_number, cells.distinct))
        strays = cells.where(lambda at: numbers[at] is None and cells.words[at] not in NOT_NUMBERS)
        has_fractions = any(isinstance(number, float) and number % 1 > 0 for number in numbers)
        if cells.name in self.numbers:
            is_numeric = True
        elif strays:
            decorated = [at for at in strays if _DECORATED.fullmatch(cells.words[at])]
            alike = cells.counts[decorated + cells.where(lambda at: numbers[at] is not None)].sum()
            mostly_fractions = (has_fractions or bool(decorated)) and bool(2 * alike > len(cells.codes))
            is_numeric = mostly_fractions and cells.name not in self.labels
        else:
            are_codes = any(word == "none" or _CODE.fullmatch(word) for word in cells.words)
            is_numeric = has_fractions or (not are_codes and any(number is not None for number in numbers))
        if is_numeric and strays and cells.name in self.numbers and all(number is None for number in numbers):
            raise _no_numbers(cells.name, cells.quote(strays))
        if is_numeric and strays:
            raise _stray_error(cells, strays)
        return _number_array(cells, self.mark) if is_numeric else self._labels(cells)

    def _labels(self, cells: _Cells) -> Any:
        words = set(cells.words) - VOID - PLACEHOLDERS
        if words and words <= _ANSWERS:
            return cells.spread(self._answers(cells, as_booleans=words <= {"true", "false"}))
        labels = [None if word in VOID else str(cell) for cell, word in zip(cells.distinct, cells.words, strict=True)]
        # A minus sign beside a plus sign is a test's result.
        doubtful = cells.where(lambda at: cells.words[at] in PLACEHOLDERS and "+" not in words)
        if doubtful and self.na_values is None:
            warn(
                f"Column {cells.name!r} holds {cells.quote(doubtful)}, which was read as a label. If it marks a "
                f"missing value, pass na_values=[{labels[doubtful[0]]!r}]."
            )
        if len(labels) <= MAX_CLASSES:
            _warn_of_twins(cells, labels)
        return cells.spread(labels)

    def _answers(self, cells: _Cells, *, as_booleans: bool) -> list[Any]:
        """Yes, YES and yes are one answer in every column, spelt as is commonest in the first."""
        if as_booleans:
            return [{"true": True, "false": False}.get(word) for word in cells.words]
        answers = cells.where(lambda at: cells.words[at] in _ANSWERS)
        if len({cells.words[at] for at in answers}) < len(answers):
            answers.sort(key=lambda at: -cells.counts[at])
        for at in answers:
            self._spellings.setdefault(cells.words[at], str(cells.distinct[at]))
        return list(map(self._spellings.get, cells.words))
