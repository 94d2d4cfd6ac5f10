"""Finding the row of column names, and the columns that were asked for."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise
from typing import NamedTuple

from evalwidgets.core.columns import listing
from evalwidgets.core.errors import InputError
from evalwidgets.files.numerals import Cell, any_number

SAMPLE_ROWS = 1_000  # A table's layout is worked out from this many rows.
HEADER_ROWS = 100  # The header is among the first so many that are not empty.


def clean(cell: Cell) -> Cell:
    """A cell without padding, and with each space and accented letter written in one way."""
    if not isinstance(cell, str):
        return cell
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).replace("\u00a0", " ").strip("\ufeff\u200b")
    return cell.strip("\0").strip()


def fold(cell: Cell) -> str:
    """What is left of a name without its letter case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", str(clean(cell))).casefold().replace("_", " ").split())


class Row(NamedTuple):
    """A row's cells, and its number as a spreadsheet shows it."""

    number: int
    cells: Sequence[Cell]

    @property
    def filled(self) -> list[Cell]:
        """The cells that are not empty."""
        return [cell for cell in map(clean, self.cells) if cell != ""]

    def cell(self, place: int) -> Cell:
        """One cell, cleaned, which is empty beyond the row's end."""
        return clean(self.cells[place]) if place < len(self.cells) else ""


def count_named(row: Row, names: Sequence[str] | None) -> int:
    """How many of the names stand in a row."""
    return len(set(map(fold, names or ())) & set(map(fold, row.filled)))


def _likeliest_header(rows: Sequence[Row]) -> Row:
    """The fullest row above the first fraction; of equals, one that an empty row sets apart from notes above."""
    widest = max(len(row.filled) for row in rows)

    def is_data(row: Row) -> bool:
        fraction = any(isinstance(any_number(cell), float) for cell in row.filled)
        return fraction and (2 * len(row.filled) > widest) and not str(row.filled[0]).endswith(":")

    end = next((place for place, row in enumerate(rows) if is_data(row)), None)
    follows_gap = {row.number for above, row in pairwise(rows[: end or 0]) if row.number > above.number + 1}

    def merit(row: Row) -> tuple[int, bool]:
        words = all(any_number(cell) is None for cell in row.filled)
        unnamed_index = words and row.cell(0) == ""
        return len(set(row.filled)) + unnamed_index, words and row.number in follows_gap

    return max(rows[:end] or rows[:1], key=merit)


def find_header(sample: Sequence[Row], names: Sequence[str] | None) -> Row | None:
    """The row that holds the most of the names, or else looks most like a header. None for an empty table."""
    rows = [row for row in sample if row.filled][:HEADER_ROWS]
    if not rows:
        return None
    likeliest = _likeliest_header(rows)
    best = max(rows, key=lambda row: (count_named(row, names), row is likeliest))
    # One name found in a data row is more likely a class than a header.
    return best if best.number < likeliest.number or count_named(best, names) == len(names or ()) else likeliest


def _place(name: str, titles: Sequence[str], where: str) -> int:
    places = [place for place, title in enumerate(titles) if title == clean(name)]
    places = places or [place for place, title in enumerate(titles) if fold(title) == fold(name)]
    if len(places) > 1:
        raise InputError(
            f"Columns {listing(place + 1 for place in places)} are all named {name!r}{where}. Rename all but one."
        )
    if not places:
        known = {fold(title): title for title in titles if title}
        close = get_close_matches(fold(name), known, n=1)
        hint = f" Did you mean {known[close[0]]!r}?" if close else ""
        shown = listing((title[:60] for title in titles if title), 30)
        raise InputError(f"There is no column {name!r}.{hint} The columns{where} are {shown}.")
    return places[0]


def find_columns(titles: Sequence[str], names: Sequence[str] | None, where: str = "") -> dict[str, int]:
    """Each name's place among the titles; without names, every column that has a title."""
    places = {name: _place(name, titles, where) for name in names or filter(None, titles)}
    named: dict[int, str] = {}
    for name, place in places.items():
        if (twin := named.setdefault(place, name)) != name:
            raise InputError(f"{twin!r} and {name!r} both name the column {titles[place]!r}. Ask for it once.")
    return places


@dataclass(frozen=True)
class Layout:
    """Where a table's header and wanted columns are, and its first rows of data."""

    header: Row
    places: dict[str, int]
    sample: list[Row]

    @classmethod
    def of(cls, header: Row | None, sample: Sequence[Row], names: Sequence[str] | None) -> "Layout":
        """The layout under a header, refused if a name is not in it."""
        if header is None:
            raise InputError("The file is empty. It needs a row of column names, and a row for each prediction.")
        if not names and any(isinstance(any_number(cell), float) for cell in header.filled):
            raise InputError(
                f"Row {header.number} holds numbers where column names should be: {listing(header.filled, 4)}. "
                "Add a row of names above it, or ask for the columns by name."
            )
        titles = [str(clean(cell)) for cell in header.cells]
        places = find_columns(titles, names, f" in row {header.number}")
        return cls(header, places, [row for row in sample if row.number > header.number and row.filled])

    def sampled(self, place: int) -> list[Cell]:
        """The first cells of a column."""
        return [row.cell(place) for row in self.sample]
