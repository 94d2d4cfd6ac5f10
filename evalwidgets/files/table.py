"""The wanted cells of a table, without the rows that are no predictions."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from evalwidgets.core.columns import listing
from evalwidgets.core.errors import InputError, warn
from evalwidgets.files.header import Layout, Row, clean, fold
from evalwidgets.files.numerals import Cell, any_number, proven_mark

MAX_ROWS = 200_000_000
FOOTER_ROWS = 8

_TOTAL = re.compile(r"((grand|sub) ?)?(totals?|totale|totaal|sum|summe|somme|suma|gesamt|gesamtergebnis)( ?:| \(.*\))?")
_STATISTIC = re.compile(r"(mean|average|avg|median|count|min|max|sd|std|all|overall|mittelwert|moyenne) ?:?")
_UNIT = re.compile(r"\(.*\)|\[.*\]|[-–—%$€£]")


@dataclass(frozen=True)
class Table:
    """Cells as they stand in the file, indexed by row number."""

    cells: pd.DataFrame
    mark: str | None = None  # The decimal mark that the first rows show.
    point_is_usual: bool = True  # Whether 1.234 may be taken as a fraction without evidence.


def name_rows(numbers: Sequence[int]) -> str:
    """The first few row numbers, for a message."""
    return f"{'row' if len(numbers) == 1 else 'rows'} {listing(numbers, 5)}"


def check_length(rows: int) -> None:
    """Refuse a table that would exhaust the memory."""
    if rows > MAX_ROWS:
        raise InputError(f"The file has more than {MAX_ROWS:,} rows, which is the limit. Evaluate a sample of them.")


def sampled_mark(layout: Layout) -> str | None:
    """The decimal mark that the first rows show, in any column."""
    return proven_mark(set(layout.sampled(place)) for place in range(len(layout.header.cells)))


def is_summary(row: Row, layout: Layout) -> bool:
    """Whether a row at the foot of a table sums up the others. "Total" and "Average" can be classes too."""
    place = next((place for place in range(len(row.cells)) if row.cell(place) != ""), 0)
    word = fold(row.cell(place))
    has_gaps = len(row.filled) < len(layout.header.filled)
    if not (_TOTAL.fullmatch(word) or _STATISTIC.fullmatch(word)):
        return False
    others = [other.cell(place) for other in layout.sample if other.number < row.number]
    if any(fold(cell) == word for cell in others):
        return False
    return has_gaps or bool(_TOTAL.fullmatch(word)) or any(any_number(cell) is not None for cell in others)


def has_units(layout: Layout) -> bool:
    """Whether the row under the header holds only units, such as "(mg/l)" or a dash, above numbers."""
    if len(layout.sample) < 2:
        return False
    first, second = layout.sample[:2]
    below = [second.cell(place) for place in range(len(first.cells)) if first.cell(place) != ""]
    return all(_UNIT.fullmatch(str(cell)) for cell in first.filled) and any(
        any_number(cell) is not None for cell in below
    )


def _is_empty(cells: Sequence[Cell]) -> bool:
    return all(clean(cell) in ("", "```") for cell in cells)  # A table pasted from a README keeps its fence.


def collect(rows: Iterable[Row], layout: Layout) -> pd.DataFrame:
    """The wanted cells of the rows under a header. A row that lacks only those cells stays, as missing values."""
    header, places = layout.header, list(layout.places.values())
    first, reach = places[0], max(places) + 1
    doubtful = ("", "```", header.cell(first))
    units = layout.sample[0].number if has_units(layout) else None
    columns: list[list[Cell]] = [[] for _ in places]
    numbers: list[int] = []
    foot: deque[Row] = deque(maxlen=FOOTER_ROWS)
    left_out: dict[str, list[int]] = {}
    for row in rows:
        if row.cell(first) in doubtful and _is_empty(row.cells):
            continue
        if row.number == units or (row.cell(first) in doubtful and row.filled == header.filled):
            left_out.setdefault("units" if row.number == units else "the header again", []).append(row.number)
            continue
        cells = row.cells if len(row.cells) >= reach else [*row.cells, *[""] * reach]
        for column, place in zip(columns, places, strict=True):
            column.append(cells[place])
        numbers.append(row.number)
        foot.append(row)
    check_length(len(numbers))
    index = pd.Index(numbers, dtype="int64")
    frame = pd.DataFrame(dict(zip(layout.places, columns, strict=True)), index=index, dtype=object)
    while foot and is_summary(foot[-1], layout):
        left_out.setdefault("totals", []).insert(0, foot.pop().number)
    for content, skipped in left_out.items():
        warn(f"Left out {name_rows(skipped)} of the file, which {'holds' if len(skipped) == 1 else 'hold'} {content}.")
    return frame.iloc[: len(frame) - len(left_out.get("totals", ()))]
