"""Numbers as people and spreadsheets write them."""

import re
from collections.abc import Iterable

Cell = str | int | float  # Only a workbook's cells can be numbers already.
Number = int | float

# Lower case. These mean "no value" in any column, since no class is named so.
VOID = frozenset(
    {"", "nan", "<na>", "\\n", "#n/a", "#nv", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#calc!"}
)
# These mean "no value" among numbers, but may be a class among words.
PLACEHOLDERS = frozenset({"na", "n/a", "n.a.", "null", "missing", "?", ".", "-", "--", "–", "—"})
NOT_NUMBERS = VOID | PLACEHOLDERS | {"none"}

_TYPOGRAPHY = str.maketrans("−–’\u00a0\u2009\u202f\uff0e\uff0c\uff05", "--'   .,%")
_INFINITY = re.compile(r"[+-]?inf(inity)?", re.IGNORECASE)
_NUMERALS = {
    mark: re.compile(
        rf"([+-]?)(?:(?=[{mark}]?\d)(\d*(?:[{mark}]\d*)?)(?:[eE]([+-]?\d{{1,4}}))?"
        rf"|([1-9]\d{{0,2}}([{other} '])\d{{3}}(?:\5\d{{3}})*(?:[{mark}]\d*)?))( ?%)?"
    )
    for mark, other in (".,", ",.")
}


def read_number(cell: Cell, mark: str) -> Number | None:
    """The number that a cell holds if `mark` is the decimal mark, correctly rounded; None if it holds none.

    >>> read_number("1.234,5", ","), read_number("1.234,5", "."), read_number("1.1%", ".")
    (1234.5, None, 0.011)
    """
    if not isinstance(cell, str):
        return cell
    text = cell if cell.isascii() else cell.translate(_TYPOGRAPHY)
    match = _NUMERALS[mark].fullmatch(text)
    if match is None:
        return float(text) if _INFINITY.fullmatch(text) else None
    sign, digits, exponent, grouped, separator, percent = match.groups()
    digits = sign + (digits or grouped.replace(separator, "")).replace(mark, ".")
    if exponent or percent:  # Shifting the exponent rounds once; dividing by 100 would round twice.
        return float(f"{digits}e{int(exponent or 0) - (2 if percent else 0)}")
    return float(digits) if "." in digits or len(digits) > 100 else int(digits)


def any_number(cell: Cell) -> Number | None:
    """The number that a cell holds with either decimal mark."""
    number = read_number(cell, ".")
    return read_number(cell, ",") if number is None else number


def fitting_marks(cells: Iterable[Cell]) -> set[str]:
    """The decimal marks with which every cell is a number or a gap."""
    filled = [cell for cell in cells if str(cell).casefold() not in NOT_NUMBERS]
    return {mark for mark in _NUMERALS if all(read_number(cell, mark) is not None for cell in filled)}


def proven_mark(columns: Iterable[Iterable[Cell]]) -> str | None:
    """The decimal mark that some of these columns need and none contradicts."""
    needed = {marks.pop() for marks in map(fitting_marks, columns) if len(marks) == 1}
    return needed.pop() if len(needed) == 1 else None
