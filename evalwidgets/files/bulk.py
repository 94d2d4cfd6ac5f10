"""The quick way through a long CSV file whose rows are all regular.

pandas parses only the wanted columns, and so cannot see a row with a cell too many. A scan of the bytes rules that out
first. At any doubt the answer is None, and the file is read row by row.
"""

import codecs
import csv
import io
import re
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evalwidgets.files.header import Layout, Row, clean, fold
from evalwidgets.files.numerals import NOT_NUMBERS, any_number, fitting_marks
from evalwidgets.files.table import check_length, has_units, is_summary

Bits = NDArray[np.uint64]

_BLOCK = 2**20  # Small enough to stay in the processor's cache.
_GAPS = ("", "NA", "NaN", "nan", "N/A", "n/a", "#N/A", "NULL", "null")
_BOOLEANS = {"True", "False", "TRUE", "FALSE"}
# Before 3.1, the default parser of pandas can be wrong in the last digit.
_EXACT: dict[str, Any] = (
    {"float_precision": "round_trip"} if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1) else {}
)


def _bits(block: NDArray[np.uint8], character: str) -> Bits:
    """A bit for each byte, set where it is this character."""
    return np.packbits(block == ord(character), bitorder="little").view("<u8")


def _count(bits: Bits) -> int:
    return int(np.bitwise_count(bits).sum())


def _running_parity(bits: Bits, earlier: int) -> Bits:
    """A bit for each bit, set where an odd number are set up to there, with `earlier` set in earlier blocks."""
    parity = bits.copy()
    for shift in (1, 2, 4, 8, 16, 32):
        parity ^= parity << shift
    of_word = parity >> 63
    before_word = np.bitwise_xor.accumulate(of_word) ^ of_word ^ (earlier % 2)
    parity ^= -before_word
    return parity


def _blocks(file: BinaryIO, length: int) -> Iterator[bytes]:
    """The next bytes and then a line end, in whole 64-bit words."""
    for start in range(0, length, _BLOCK):
        block = file.read(min(_BLOCK, length - start))
        yield block.ljust(-(-len(block) // 64) * 64)
    yield b"\n".ljust(64)


def _count_regular_rows(blocks: Iterator[bytes], separator: str, width: int) -> int | None:
    """How many rows there are, if the separators outside quotes add up in each block, and modulo 2 in each row."""
    quotes = separators = rows = 0
    for block in blocks:
        octets = np.frombuffer(block, np.uint8)
        between, ends = _bits(octets, separator), _bits(octets, "\n")
        if quotes % 2 or b'"' in block:
            marks = _bits(octets, '"')
            outside = ~_running_parity(marks, quotes)
            between, ends, quotes = between & outside, ends & outside, quotes + _count(marks)
        pending = separators - (width - 1) * rows
        if (_running_parity(between if width % 2 else between | ends, pending) & ends).any():
            return None
        separators, rows = separators + _count(between), rows + _count(ends)
        if not 0 <= separators - (width - 1) * rows < width:
            return None
    return None if quotes % 2 else rows


def _is_plain(cells: Sequence[Any], mark: str) -> bool:
    """Whether pandas reads these cells as the same numbers or booleans as we do."""
    if set(cells) <= _BOOLEANS:
        return True
    if any("," in cell for cell in cells) and "." in fitting_marks(cells):
        return False  # The commas could separate thousands, which deserves a warning.
    numeral = re.compile(rf"-?(0|[1-9]\d{{0,14}})([{mark}]\d*)?([eE][+-]?\d+)?", re.ASCII)
    filled = [cell for cell in cells if cell not in _GAPS]
    return bool(filled) and all(map(numeral.fullmatch, filled))


def _text_type(cells: Sequence[Any]) -> Any:
    """Categories are quickest for repeated labels, but without a word among them pandas makes "01" the number 1."""
    words = [
        cell for cell in set(cells) if any_number(cell) is None and fold(cell) not in {"true", "false", *NOT_NUMBERS}
    ]
    return "category" if words and len(set(cells)) < len(cells) / 4 else object


def _parse(file: BinaryIO, layout: Layout, numeric: set[int], **options: Any) -> pd.DataFrame | None:
    places = set(layout.places.values())
    options["na_values"] = dict.fromkeys(numeric, _GAPS)
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame: pd.DataFrame = pd.read_csv(
                file,
                header=None,
                names=range(len(layout.header.cells)),
                usecols=sorted(places),
                dtype={place: _text_type(layout.sampled(place)) for place in places - numeric},
                keep_default_na=False,
                **options,
                **_EXACT,
            )
    except (ValueError, OverflowError):
        return None
    return frame if all(frame[place].dtype.kind in "bif" for place in numeric) else None


def _are_all_data(frame: pd.DataFrame, header: Row, numeric: set[int]) -> bool:
    """Whether no row can be an empty one or the header again, and quotation marks were understood."""
    blank = np.ones(len(frame), bool)
    for place in sorted(frame.columns, key=lambda place: place in numeric):  # type: ignore[comparison-overlap]
        column = frame[place]
        if column.dtype.kind in "bif":
            if blank.any():
                blank &= column.isna().to_numpy()
            continue
        texts = column.cat.categories if column.dtype == "category" else column.unique()
        if any(clean(text) == header.cell(int(place)) or text.startswith(' "') for text in texts):
            return False
        empty = [text for text in texts if clean(text) == ""]
        blank &= column.isin(empty).to_numpy() if empty else False
    return not blank.any()


def read_bulk(
    file: BinaryIO, layout: Layout, lines: Sequence[str], separator: str, mark: str | None, encoding: str
) -> pd.DataFrame | None:
    """The wanted columns: plain numbers parsed, all else as text. `lines` are the first of the file."""
    if "\n".encode(encoding) != b"\n" or not layout.sample or has_units(layout):
        return None
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for _ in range(layout.header.number):
        next(reader)
    if not all(line.endswith("\n") for line in lines[: reader.line_num]):
        return None
    tail_start = file.seek(max(0, file.seek(0, io.SEEK_END) - _BLOCK))
    tail = file.read().rstrip(b"\r\n")
    last = tail.rpartition(b"\n")[2].decode(encoding, "replace").replace('"', "").split(separator)
    file.seek(0)
    start = sum(len(file.readline()) for _ in range(reader.line_num))
    rows = _count_regular_rows(_blocks(file, tail_start + len(tail) - start), separator, len(layout.header.cells))
    if rows is None or is_summary(Row(layout.header.number + rows, last), layout):
        return None
    check_length(rows)

    numeric = {place for place in layout.places.values() if mark and _is_plain(layout.sampled(place), mark)}
    file.seek(start)
    encoding = codecs.lookup(encoding).name  # pandas decodes natively only what is spelt "utf-8".
    spaced = any(f"{separator} " in line for line in lines)  # Skipping spaces slows pandas down by half.
    frame = _parse(
        file, layout, numeric, sep=separator, decimal=mark or ".", encoding=encoding, skipinitialspace=spaced
    )
    if frame is None or len(frame) != rows or not _are_all_data(frame, layout.header, numeric):
        return None
    frame.index = pd.RangeIndex(layout.header.number + 1, layout.header.number + 1 + rows)
    return pd.DataFrame({name: frame[place] for name, place in layout.places.items()}, copy=False)
