"""xlsx workbooks: choosing the sheet, merged cells, and formulas that were never calculated."""

import datetime as dt
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import Any, BinaryIO

import openpyxl
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter

from evalwidgets.core.columns import listing
from evalwidgets.core.errors import InputError
from evalwidgets.files.header import SAMPLE_ROWS, Layout, Row, count_named, find_header, fold
from evalwidgets.files.numerals import Cell
from evalwidgets.files.table import Table, collect, is_summary, sampled_mark

MAX_UNPACKED_BYTES = 2**30

# When it streams a sheet, openpyxl reports neither merged cells nor whether an empty cell is a formula.
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]+\d+):[A-Z]+(\d+)""")
_FORMULA = re.compile(
    rb"<(?:\w+:)?c ([^>]*)>\s*<(?:\w+:)?f\b(?:[^>]*/>|[^>]*>[^<]*</[^>]*>)\s*(?:<(?:\w+:)?v\b[^>/]*>([^<]*))?"
)
_REFERENCE = re.compile(rb"""\br=["']([A-Z]+\d+)""")
_DAMAGE = (zipfile.BadZipFile, zlib.error, SyntaxError, LookupError, ValueError, TypeError, OSError, RuntimeError)


def _cell(value: Any) -> Cell:
    if value is None:
        return ""
    if type(value) in (str, int, float):
        return value  # type: ignore[no-any-return]
    is_day = isinstance(value, dt.datetime) and value.time() == dt.time()
    return str(value.date() if is_day else value)


def _rows(sheet: Any, merged: dict[int, list[tuple[int, int]]]) -> Iterator[Row]:
    """A sheet's rows, where a cell merged downwards gives its value to each row that it spans."""
    sheet.reset_dimensions()  # Some programs state a wrong size, and the rest would be lost.
    spans: list[tuple[int, int, Cell]] = []
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = list(map(_cell, values))
        spans = [span for span in spans if number <= span[1]]
        spans += [(place, last, Row(number, cells).cell(place)) for place, last in merged.get(number, ())]
        for place, _, value in spans:
            cells += [""] * (place + 1 - len(cells))
            cells[place] = value
        yield Row(number, cells)


def _merged(xml: bytes) -> dict[int, list[tuple[int, int]]]:
    """For each row, the place and last row of the merged cells that start in it."""
    merged: dict[int, list[tuple[int, int]]] = {}
    for corner, last in _MERGED.findall(xml):
        row, column = coordinate_to_tuple(corner.decode())
        merged.setdefault(row, []).append((column - 1, int(last)))
    return merged


def _uncalculated(xml: bytes, *, awaits_calculation: bool) -> Iterator[tuple[int, int]]:
    """The row and column of each formula that has no stored result."""
    formulas = _FORMULA.findall(xml)
    # XlsxWriter stores 0 for every formula, and asks the spreadsheet to calculate on opening.
    zeros_are_stand_ins = awaits_calculation and all(stored in (b"", b"0") for _, stored in formulas)
    for attributes, stored in formulas:
        if (zeros_are_stand_ins or not (stored or b't="str"' in attributes)) and (at := _REFERENCE.search(attributes)):
            yield coordinate_to_tuple(at[1].decode())


def _calculated(rows: Iterator[Row], layout: Layout, uncalculated: Iterator[tuple[int, int]]) -> Iterator[Row]:
    """The rows, refused where a wanted cell lacks its result. A row of totals is left out later, so it may."""
    wanted = {place + 1: name for name, place in layout.places.items()}
    lacking = {row: column for row, column in uncalculated if column in wanted}
    for row in rows:
        if (column := lacking.get(row.number)) and not is_summary(row, layout):
            raise InputError(
                f"Column {wanted[column]!r} has a formula with no stored result in row {row.number} (cell "
                f"{get_column_letter(column)}{row.number}). Open the workbook in a spreadsheet program, recalculate "
                "and save it."
            )
        yield row


def _choose_sheet(sheets: Sequence[Any], wanted: str | None, names: Sequence[str] | None) -> Any:
    """The sheet that was named, or the only visible one that could be meant."""
    titles = [sheet.title for sheet in sheets]
    if wanted is not None:
        if named := [sheet for sheet in sheets if sheet.title == wanted] or [
            sheet for sheet in sheets if fold(sheet.title) == fold(wanted)
        ]:
            return named[0]
        raise InputError(f"There is no sheet {wanted!r}. The sheets are {listing(titles, 30)}.")

    def merit(sheet: Any) -> tuple[int, bool, bool]:
        sample = list(islice(_rows(sheet, {}), SAMPLE_ROWS))
        header = find_header(sample, names)
        if header is None:
            return 0, False, False
        return count_named(header, names), True, bool(names) or len(header.filled) > 1

    merits = {sheet: merit(sheet) for sheet in sheets if sheet.sheet_state == "visible"}
    top = max(merits.values())
    best = [sheet for sheet in merits if merits[sheet] == top]
    if len(best) > 1 and top[1] and top[0] == len(set(map(fold, names or ()))):
        raise InputError(
            f"The sheets {listing((sheet.title for sheet in best), 30)} could each be meant. Choose one, as in "
            f"sheet={best[0].title!r}."
        )
    return best[0]


def _read_sheet(sheet: Any, names: Sequence[str] | None, *, awaits_calculation: bool) -> Table:
    with sheet._get_source() as source:
        xml = source.read()
    merged = _merged(xml)
    sample = list(islice(_rows(sheet, merged), SAMPLE_ROWS))
    layout = Layout.of(find_header(sample, names), sample, names)
    rows = islice(_rows(sheet, merged), layout.header.number, None)
    rows_with_results = _calculated(rows, layout, _uncalculated(xml, awaits_calculation=awaits_calculation))
    return Table(collect(rows_with_results, layout), sampled_mark(layout))


def _check_archive(archive: zipfile.ZipFile) -> None:
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError("The file is a zip archive, but not an xlsx workbook. Unpack it, or save it as xlsx or CSV.")
    if (size := sum(member.file_size for member in archive.infolist())) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"The workbook unpacks to {size / 2**30:.1f} GiB, and the limit is {MAX_UNPACKED_BYTES / 2**30:g} GiB. "
            "Save the sheet as CSV."
        )


def read_workbook(file: BinaryIO, names: Sequence[str] | None, sheet: str | None) -> Table:
    """The wanted cells of one sheet."""
    try:
        with zipfile.ZipFile(file) as archive, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # They are about styles, which are not read.
            _check_archive(archive)
            awaits_calculation = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
            with closing(openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)) as book:
                chosen = _choose_sheet(book.worksheets, sheet, names)
                try:
                    return _read_sheet(chosen, names, awaits_calculation=awaits_calculation)
                except InputError as error:
                    raise InputError(f"Sheet {chosen.title!r}: {error}") from None
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"The workbook is damaged ({error}). Open it in a spreadsheet program and save it.") from error
