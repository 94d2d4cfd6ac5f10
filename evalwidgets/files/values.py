"""What a column's cells mean: numbers, labels or gaps."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property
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
    def counts(self) -> list[int]:
        return np.bincount(self.codes % len(self.distinct), minlength=len(self.distinct)).tolist()  # type: ignore[no-any-return]

    def quote(self, marked: Collection[int]) -> str:
        """The first of some distinct cells in the file, and the rows that hold it."""
        first = self.codes[np.isin(self.codes, list(marked)).argmax()]
        return f"{str(self.distinct[first])[:60]!r} in {name_rows(self.index[self.codes == first][:6].tolist())}"

    def where(self, test: Callable[[int], object]) -> list[int]:
        return list(filter(test, range(len(self.distinct))))

    def spread(self, values: list[Any]) -> Any:
        """A value for each row, from one for each distinct cell; None is a gap."""
        if not any(value is None for value in values[:-1]) and self.codes.min() >= 0:
            values = values[:-1]
        if any(value is None for value in values) and any(type(v) is int and abs(v) > 2**53 for v in values):
            return np.array(values, object)[self.codes]  # As floats they would be rounded.
        return pd.Series(values, dtype=None if any(value is not None for value in values) else float).array.take(
            self.codes
        )


def _number_array(cells: _Cells, mark: str | None, *, stated: bool) -> Any:
    readings = {each: [read_number(cell, each) for cell in cells.distinct] for each in ".,"}
    point, comma = readings.values()
    needs = {
        ".": cells.where(lambda at: comma[at] is None and point[at] is not None),
        ",": cells.where(lambda at: point[at] is None and comma[at] is not None),
    }
    if stated and (against := needs["." if mark == "," else ","]):
        raise InputError(f"Column {cells.name!r} holds {cells.quote(against)}, which does not fit decimal={mark!r}.")
    if needs["."] and needs[","]:
        raise InputError(
            f"Column {cells.name!r} mixes decimal points ({cells.quote(needs['.'])}) and decimal commas "
            f"({cells.quote(needs[','])}). Write its numbers in one way."
        )
    mark = "." if needs["."] else "," if needs[","] else mark
    if mark is None and (either := cells.where(lambda at: point[at] != comma[at])):
        raise InputError(
            f"Column {cells.name!r} holds {cells.quote(either)}, where the mark could be decimal or separate "
            "thousands. Name the decimal mark: decimal='.' or decimal=','."
        )
    numbers = readings[mark or "."]
    percentages = cells.where(lambda at: cells.words[at].endswith(("%", "\uff05")))
    if percentages and (bare := set(cells.where(numbers.__getitem__)).difference(percentages)):
        raise InputError(
            f"Column {cells.name!r} mixes percentages ({cells.quote(percentages)}) and plain numbers "
            f"({cells.quote(bare)}). Write them all in one way."
        )
    return cells.spread(list(numbers))


def _complaint(cells: _Cells, strays: list[int]) -> str:
    has_date = any(_DATE.fullmatch(cells.words[at]) for at in strays)
    hint = " A spreadsheet may have turned a number into a date." if has_date else ""
    return f"Column {cells.name!r} holds {cells.quote(strays)}, which is not a number.{hint}"


def _warn_of_twins(cells: _Cells, labels: list[Any]) -> None:
    seen: dict[str, str] = {}
    for at, label in enumerate(labels):
        if label is not None and (twin := seen.setdefault(fold(label).rstrip("."), label)) != label:
            warn(f"Column {cells.name!r} holds both {twin!r} and {cells.quote([at])}. They count as different values.")
            return


@dataclass(frozen=True)
class Interpreter:
    """The reader's options, applied to one column after another."""

    numbers: Collection[str]
    labels: Collection[str]
    na_values: Collection[str] | None
    mark: str | None
    mark_is_stated: bool
    all_columns: bool  # Then a column that cannot be read may be one that nobody needs.
    _spellings: dict[str, str] = field(default_factory=dict)

    def read(self, name: str, column: "pd.Series[Any]") -> Any:
        """A column's values: numbers if all its cells are numbers or gaps, and labels otherwise."""
        if column.dtype == "category" and column.cat.categories.inferred_type == "string":
            codes, found = column.cat.codes.to_numpy(), column.cat.categories
        elif column.dtype == object and isinstance(column.iloc[0], Cell):
            codes, found = pd.factorize(column)
        else:
            return self._typed(column)
        gaps = {clean(cell) for cell in self.na_values or ()}
        distinct = ["" if str(cell) in gaps else cell for cell in map(clean, found.tolist())]
        cells = _Cells(name, column.index, codes, [*distinct, ""])  # The code -1 takes the last.
        try:
            return self._numbers_or_labels(cells)
        except InputError as error:
            if not self.all_columns or name in self.numbers:
                raise
            warn(f"{error} The column was kept as text.")
            return cells.spread([str(cell) or None for cell in cells.distinct])

    def _typed(self, column: "pd.Series[Any]") -> Any:
        stand_ins = [read_number(cell, self.mark or ".") for cell in self.na_values or ()]
        if column.dtype.kind in "iuf" and any(number is not None for number in stand_ins):
            return column.mask(column.isin([number for number in stand_ins if number is not None]))
        return column

    def _numbers_or_labels(self, cells: _Cells) -> Any:
        numbers: list[Number | None] = list(map(any_number, cells.distinct))
        strays = cells.where(lambda at: numbers[at] is None and cells.words[at] not in NOT_NUMBERS)
        has_fractions = any(isinstance(number, float) and number % 1 > 0 for number in numbers)
        if cells.name in self.numbers:
            is_numeric = True
        elif strays:
            in_numbers = sum(cells.counts[at] for at in cells.where(lambda at: numbers[at] is not None))
            is_numeric = has_fractions and cells.name not in self.labels and 2 * in_numbers > len(cells.codes)
        else:
            are_codes = any(word == "none" or _CODE.fullmatch(word) for word in cells.words)
            is_numeric = has_fractions or (not are_codes and any(number is not None for number in numbers))
        if is_numeric and strays:
            first = cells.distinct[cells.codes[np.isin(cells.codes, strays).argmax()]]
            raise InputError(
                f"{_complaint(cells, strays)} Correct it, or mark it as missing with na_values=[{str(first)[:60]!r}]."
            )
        return _number_array(cells, self.mark, stated=self.mark_is_stated) if is_numeric else self._labels(cells)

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
            answers.sort(key=cells.counts.__getitem__, reverse=True)
        for at in answers:
            self._spellings.setdefault(cells.words[at], str(cells.distinct[at]))
        return list(map(self._spellings.get, cells.words))
