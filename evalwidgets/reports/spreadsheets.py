"""Tables for a spreadsheet, at full precision: xlsx and CSV. Text stays text, and is never a formula."""

import io
import math
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from evalwidgets.reports.report import Report
from evalwidgets.reports.sheets import Sheet, sheets, whole
from evalwidgets.reports.words import sentence

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_WIDEST = 60


def _remarks(report: Report) -> pd.DataFrame:
    lines = [("Title", report.title), ("Data", report.subtitle)]
    lines += [("Finding", sentence(note)) for note in report.findings]
    lines += [("Warning", text) for text in report.cautions] + [("Method", text) for text in report.methods]
    return pd.DataFrame(lines, columns=["about", "note"])


def _plain(value: Any) -> Any:
    """A value that a cell can hold."""
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value if isinstance(value, int | float | None) else str(value)


def _wide(sheet: Sheet) -> pd.DataFrame:
    """A confusion matrix as a matrix; any other sheet as it is."""
    if sheet.across != "predicted":
        return sheet.frame
    *names, across, values = sheet.frame.columns
    wide = sheet.frame.pivot_table(values, names, across, "sum", sort=False)
    return wide.add_prefix("predicted ").reset_index()


def _fill(page: Any, frame: pd.DataFrame, widest: int) -> None:
    lines = [[_plain(value) for value in line] for line in (frame.columns, *frame.astype(object).to_numpy().tolist())]
    for row, line in enumerate(lines, 1):
        for column, value in enumerate(line, 1):
            cell = page.cell(row, column)
            if isinstance(value, str):
                cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", value)
                cell.data_type, cell.quotePrefix = "s", value.startswith(_FORMULA_STARTS)
                cell.alignment = Alignment(wrap_text=len(value) > widest, vertical="top")
            else:
                cell.value = value
                if isinstance(value, float) and not value.is_integer() and abs(value) >= 0.01:
                    cell.number_format = "0.000"
    for column, values in enumerate(zip(*lines, strict=True), 1):
        page.cell(1, column).font = Font(bold=True)
        longest = max(len(value) if isinstance(value, str) else 9 for value in values)
        page.column_dimensions[get_column_letter(column)].width = min(longest + 2, widest)
    page.freeze_panes = "A2"


def to_xlsx(report: Report) -> bytes:
    """A sheet for each table, then one with the findings, warnings and methods, at which the workbook opens."""
    book, file = Workbook(), io.BytesIO()
    book.remove(book.worksheets[0])
    for sheet in sheets(report):
        _fill(book.create_sheet(sheet.title), _wide(sheet), _WIDEST)
    _fill(book.create_sheet("Summary"), _remarks(report), 2 * _WIDEST)
    book.active = book["Summary"]
    book.save(file)
    return file.getvalue()


def _field(value: Any) -> Any:
    """A value for CSV. That has no types, so only a leading apostrophe tells a spreadsheet that something is text."""
    if isinstance(value, float):
        return "" if math.isnan(value) else str(whole(value))
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS) else value


def to_csv(report: Report) -> bytes:
    """Every table in turn, with its name in the column `table`. A byte-order mark tells Excel that it is UTF-8."""
    frames = {sheet.title: sheet.frame.astype(object) for sheet in sheets(report)}
    frames["Warnings"] = pd.DataFrame({"note": report.cautions}, dtype=object)
    table = pd.concat(frames, names=["table"]).reset_index("table").map(_field).rename(columns=_field)
    return table.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")
