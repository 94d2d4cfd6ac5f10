"""`read_predictions`: from a path or an open file to a frame."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from evalwidgets.core.errors import InputError
from evalwidgets.core.options import choice
from evalwidgets.files.delimited import read_delimited
from evalwidgets.files.header import find_columns
from evalwidgets.files.parquet import read_parquet
from evalwidgets.files.table import Table
from evalwidgets.files.values import DecimalMark, Interpreter

MAX_FILE_BYTES = 8 * 2**30

_PARQUET = re.compile(rb"PAR1[^\t\n\r -~]")  # Before more text, PAR1 is a column named after the protein.
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old xls workbook, or one with a password. Save it as xlsx without a password, or as CSV",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
    b"%PDF": "a PDF. Export the table as CSV or xlsx",
}


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"The file is larger than {MAX_FILE_BYTES / 2**30:g} GiB, which is the limit. Save only the columns "
            "needed, or a sample of the rows."
        )


def _buffered(stream: Any) -> BinaryIO:
    """The rest of a stream, in a form that can be read twice."""
    buffer = io.BytesIO()
    while block := stream.read(2**24):
        if isinstance(block, str):
            raise InputError("path is a file opened as text. Open it with 'rb', or pass its path.")
        _check_size(buffer.tell() + len(block))
        buffer.write(block)
    buffer.seek(0)
    return buffer


@contextmanager
def _opened(path: Any) -> Iterator[BinaryIO]:
    if hasattr(path, "read"):
        yield _buffered(path)
        return
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must be a path or a binary file, but is a {type(path).__name__}.")
    location = Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser fails on Excel's "~$name.xlsx")
    try:
        with location.open("rb") as file:
            _check_size(location.stat().st_size)
            yield file if location.is_file() else _buffered(file)
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error.strerror or error}.") from None


def _texts(argument: str, given: object) -> list[str]:
    """One text or several as a list. A header such as 1 may be asked for as a number."""
    listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]
    if not all(isinstance(each, str | int | float) for each in listed):
        raise InputError(f"{argument} must be a text or a list of texts, but is {given!r}.")
    return list(dict.fromkeys(map(str, listed)))


def _check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, TypeError, ValueError):
        raise InputError(f"encoding={encoding!r} is not known. Usual ones are utf-8, cp1250, cp1251 and gbk.") from None


def _table(
    file: BinaryIO, names: list[str] | None, sheet: str | None, decimal: str | None, encoding: str | None
) -> Table:
    """The cells of a file, whose first bytes tell its format: a pipe has no suffix, and suffixes can be wrong."""
    start = file.read(5)
    file.seek(0)
    if start.startswith(b"PK\x03\x04"):
        from evalwidgets.files.workbook import read_workbook  # openpyxl is slow to load.

        return read_workbook(file, names, sheet)
    for signature, description in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise InputError(f"The file is {description}.")
    if sheet is not None:
        raise InputError(f"The file is not a workbook, so it has no sheets. Leave out sheet={sheet!r}.")
    return read_parquet(file, names) if _PARQUET.match(start) else read_delimited(file, names, decimal, encoding)


def read_predictions(
    path: str | os.PathLike[str] | BinaryIO,
    columns: str | Iterable[str] | None = None,
    *,
    sheet: str | None = None,
    numbers: str | Iterable[str] = (),
    labels: str | Iterable[str] = (),
    na_values: str | Iterable[str] | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    r"""Read a table of predictions from a CSV, TSV, xlsx or Parquet file, as people save it.

    Title rows, empty rows, semicolons, decimal commas and percentages need no option. What could be read in two ways
    is refused, with its column and row.

    Parameters
    ----------
    path : str, path or binary file
        The format is told from the content.
    columns : list of str, optional
        The columns to read, whatever their letter case and spacing in the file. By default, all that have a name.
    sheet : str, optional
        A workbook's sheet, by name. Needed only where several sheets hold the columns.
    numbers : list of str, optional
        Columns that must hold numbers, such as scores. Any other cell in them is refused, and "None" is a gap.
    labels : list of str, optional
        Columns that may hold both numbers and words, such as diagnosis codes.
    na_values : list of str, optional
        Further cells that mean "no value", such as "NA" among class names, or "-999".
    decimal : {".", ","}, optional
        The decimal mark, where the file does not show it.
    encoding : str, optional
        For text that is not UTF-8, UTF-16 with a byte-order mark, or Windows-1252.

    Returns
    -------
    pandas.DataFrame
        Its columns have the names that were asked for. Its index holds each row's number as a spreadsheet shows it,
        so a later error points at the file's own row.

    Examples
    --------
    >>> import io
    >>> import evalwidgets as ew
    >>> file = io.BytesIO(b"Ward 3\n\nID;Pain;Risk\n1;None;12,5%\n2;Severe;80%\n")
    >>> ew.read_predictions(file, ["pain", "risk"])
           pain   risk
    row
    4      None  0.125
    5    Severe  0.800
    """
    names = None if columns is None else _texts("columns", columns)
    if names is not None and not (names and all(name.strip() for name in names)):
        raise InputError(f"Each column to read needs a name, but those asked for are {names!r}.")
    if not isinstance(sheet, str | None):
        raise InputError(f"sheet must be the name of a sheet, but is {sheet!r}.")
    if decimal is not None:
        choice("decimal", decimal, (".", ","))
    if encoding is not None:
        _check_encoding(encoding)
    with _opened(path) as file:
        table = _table(file, names, sheet, decimal, encoding)
    cells = table.cells
    if cells.empty:
        raise InputError("The file has column names, but no rows under them.")

    def among_read(argument: str, given: object) -> set[str]:
        wanted = _texts(argument, given)
        places = find_columns(list(cells), wanted, " that were read") if wanted else {}  # type: ignore[arg-type]
        return {cells.columns[place] for place in places.values()}

    interpreter = Interpreter(
        numbers=among_read("numbers", numbers),
        labels=among_read("labels", labels),
        na_values=None if na_values is None else _texts("na_values", na_values),
        mark=DecimalMark(decimal, table.mark, table.point_is_usual),
        all_columns=names is None,
    )
    values = {name: interpreter.read(name, cells[name]) for name in cells.columns}
    return pd.DataFrame(values, copy=False).rename_axis("row")
