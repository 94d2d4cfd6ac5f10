"""CSV and its relatives: the encoding, the separator, and rows that do not line up with the header."""

import csv
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import BinaryIO

from charset_normalizer import from_bytes

from evalwidgets.core.errors import InputError, warn
from evalwidgets.files.bulk import read_bulk
from evalwidgets.files.header import HEADER_ROWS, SAMPLE_ROWS, Layout, Row, count_named, find_header
from evalwidgets.files.numerals import any_number
from evalwidgets.files.table import Table, collect, name_rows, sampled_mark

SEPARATORS = "\t;|,"  # Where two fit, the comma is the likelier to be part of a cell.
HEAD_BYTES = 8 * 2**20
MAX_CELL = 2**24
_ENCODING_CURE = "Save it as CSV in UTF-8, or name its encoding, as in encoding='cp1252' or encoding='utf-16-le'."
_NOT_TEXT = f"The file is not a workbook, Parquet, or text in a usual encoding. {_ENCODING_CURE}"


def _encoding(file: BinaryIO) -> str:
    head = b"".join(file.readlines(HEAD_BYTES))
    head += bytes(-len(head) % 4)  # In UTF-16 and UTF-32, zeros complete the last line end.
    # A table has too little prose to tell code pages apart by language, so the first of these that fits is taken.
    match = from_bytes(
        head,
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=100,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError(_NOT_TEXT)
    return match.encoding


@contextmanager
def _text(file: BinaryIO, encoding: str) -> Iterator[io.TextIOWrapper]:
    """The file as text, from its start and after any byte-order mark. The file stays open."""
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, newline="")
    usual_limit = csv.field_size_limit(MAX_CELL)
    try:
        if text.read(1) != "\ufeff":
            text.seek(0)
        yield text
    except UnicodeError:
        raise InputError(f"Part of the file is not text in the encoding {encoding}. {_ENCODING_CURE}") from None
    finally:
        csv.field_size_limit(usual_limit)
        text.detach()


def _rows(lines: Iterator[str], separator: str, *, strict: bool) -> Iterator[Row]:
    number = 0
    try:
        for number, cells in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict), 1):
            yield Row(number, cells)
    except csv.Error as error:
        raise InputError(
            f'A quotation mark in row {number + 1} does not enclose a whole cell ({error}). Remove it, or write "" '
            "for a quotation mark inside a quoted cell."
        ) from None


def _separator(lines: list[str], names: Sequence[str] | None) -> str:
    """The separator that finds the names, and gives the most rows as many cells as the header."""

    def merit(separator: str) -> tuple[int, bool, int]:
        rows = [row for row in _rows(iter(lines[: 2 * HEADER_ROWS]), separator, strict=False) if row.filled]
        header = find_header(rows, names)
        if header is None:
            return 0, False, 0
        is_data = header is not rows[0] and all(any_number(cell) is not None for cell in header.filled)
        if is_data and not count_named(header, names):  # As when commas split one column of decimal numbers.
            return 0, False, 0
        width = len(header.cells)
        fitting = sum(len(row.cells) == width or (1 < width == len(row.cells) - 1) for row in rows)
        return count_named(header, names), width > 1 and 2 * fitting > len(rows), fitting

    return max(SEPARATORS, key=merit)


def _under_row_names(header: Row, sample: Sequence[Row]) -> Row:
    """The header, moved right if the rows start with names of their own, as R's write.table leaves them."""
    rows = [row for row in sample if row.number > header.number and row.filled]
    width = len(header.cells)
    longer = all(len(row.cells) == width + 1 for row in rows) and any(row.cell(width) != "" for row in rows)
    named = longer and len({row.cell(0) for row in rows}) == len(rows) > 2
    return Row(header.number, ["", *header.cells]) if named else header


def _aligned(rows: Iterator[Row], header: Row, usual: int, separator: str) -> Iterator[Row]:
    """The rows under the header. One with a cell too many or too few may have its values in the wrong columns."""
    width, uneven = len(header.cells), []
    last = max(place for place in range(width) if header.cell(place) != "") + 1
    for row in islice(rows, header.number, None):
        length = len(row.cells)
        if length > width and (surplus := Row(row.number, row.cells[width:]).filled):
            raise InputError(
                f"Row {row.number} has {length} cells, but the header in row {header.number} has {width}: "
                f"{surplus[0]!r} is in no column. Put quotation marks around any cell that holds {separator!r}"
                + (", such as a number with a decimal comma." if separator == "," else ".")
            )
        if (length < last or length > max(usual, width)) and row.filled not in ([], ["```"]):
            uneven.append(row.number)
        yield row
    if uneven:
        warn(
            f"The header has {width} cells, unlike {name_rows(uneven)}. Cells were matched to columns from the left; "
            "check that no value has slipped."
        )


def read_delimited(file: BinaryIO, names: Sequence[str] | None, decimal: str | None, encoding: str | None) -> Table:
    """The wanted cells of a text file."""
    encoding = encoding or _encoding(file)
    with _text(file, encoding) as text:
        lines = list(islice(text, SAMPLE_ROWS))
        is_long = bool(text.read(1))
    if lines and lines[0].count("\0") > 1:
        raise InputError(_NOT_TEXT)
    separator = _separator(lines, names)
    sample = list(_rows(iter(lines), separator, strict=False))
    header = find_header(sample, names)
    if header is not None and separator != ",":  # Among commas, the extra cell could be half of a decimal number.
        header = _under_row_names(header, sample)
    layout = Layout.of(header, sample, names)
    width = len(layout.header.cells)
    usual = Counter(len(row.cells) for row in layout.sample).most_common(1)[0][0] if layout.sample else width
    mark = decimal or sampled_mark(layout)
    point_is_usual = separator != ";"  # Semicolons are usual where 1.234 is over a thousand.
    if is_long and usual == width:
        cells = read_bulk(file, layout, lines, separator, mark or ("." if point_is_usual else None), encoding)
        if cells is not None:
            return Table(cells, mark, point_is_usual)
    with _text(file, encoding) as text:
        rows = _aligned(_rows(text, separator, strict=True), layout.header, usual, separator)
        return Table(collect(rows, layout), mark, point_is_usual)
