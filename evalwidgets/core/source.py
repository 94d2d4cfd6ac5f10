"""Reading the user's lists, series and frames into columns, and finding evaluated rows in them again."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import combinations
from typing import Any, Self

import numpy as np
import pandas as pd

from evalwidgets.core.columns import Column, Flags, Indices, listing
from evalwidgets.core.errors import InputError


def _foreign(value: object) -> Any:
    """A Polars or Arrow frame or series, wrapped by Narwhals; anything else as it came."""
    if value is None or isinstance(value, np.ndarray | list | tuple | range | pd.DataFrame | pd.Series):
        return value
    import narwhals

    return narwhals.from_native(value, allow_series=True, pass_through=True)


def _is_wrapped(value: object, kind: str) -> bool:
    return type(value).__module__.startswith("narwhals") and type(value).__name__ == kind


def is_lazy(data: object) -> bool:
    """Whether this is a frame whose rows stay with an engine, such as Polars, DuckDB or Dask."""
    return _is_wrapped(_foreign(data), "LazyFrame")


def _series_values(series: Any) -> Any:
    if isinstance(series, pd.Series):
        return series.to_numpy() if isinstance(series.dtype, np.dtype) else series.array
    if series.dtype.is_integer() and series.null_count():  # NumPy would round these to floats
        return np.array(series.to_list(), dtype=object)
    return series.to_numpy()


def _array(value: Any, argument: str) -> Any:
    if isinstance(value, pd.api.extensions.ExtensionArray):
        return value
    if np.ma.is_masked(value):
        return np.where(np.ma.getmaskarray(value), np.array(None), value.data.astype(object))
    try:
        values = np.asarray(value)
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"{argument} cannot be read as one value a row ({error}). Pass a list or array.") from None
    if values.dtype.kind in "US" and not isinstance(value, np.ndarray):
        values = np.array(value, dtype=object)  # or a NaN among text would become the label "nan"
    if values.ndim not in (1, 2) or values.shape[1:] == (0,):
        found = f"an array of shape {values.shape}" if values.ndim else f"of type {type(value).__name__}"
        are_models = isinstance(value, dict) and argument in ("y_score", "y_pred")
        cure = "For several models, use compare" if are_models else "Pass a list, an array or a Series"
        raise InputError(f"{argument} must hold one value a row, but is {found}. {cure}.")
    return values[:, 0] if values.shape[1:] == (1,) else values


def frame_columns(value: Any) -> list[Any] | None:
    """Each column of a data frame of any library, or None for anything else."""
    value = _foreign(value)
    if isinstance(value, pd.DataFrame):
        return [column for _, column in value.items()]
    return list(value.iter_columns()) if _is_wrapped(value, "DataFrame") else None


def _column(value: Any, argument: str) -> Column:
    value = _foreign(value)
    index = value.index if isinstance(value, pd.Series | pd.DataFrame) else None
    if isinstance(value, pd.Series) or _is_wrapped(value, "Series"):
        return Column(argument, _series_values(value), None if value.name in (None, "") else str(value.name), index)
    parts = frame_columns(value)
    if not parts:
        return Column(argument, _array(value, argument))
    if len(parts) == 1:
        return _column(parts[0], argument)
    headers = tuple(part.name for part in parts)
    values = np.column_stack([np.asarray(_series_values(part)) for part in parts])
    return Column(argument, values, None, index, None if headers == tuple(range(len(parts))) else headers)


def _snapshot(data: Any) -> Any:
    """A copy of the frame that later edits to the user's own cannot reach."""
    data = _foreign(data)
    if isinstance(data, pd.DataFrame):
        return data.copy(deep=int(pd.__version__.split(".")[0]) < 3)  # from 3.0, pandas copies on write
    if _is_wrapped(data, "DataFrame"):
        return data.clone().to_native()
    if is_lazy(data):
        raise InputError("data is a lazy frame, and this needs its rows. Collect it first, as with data.collect().")
    cure = "Read a file with read_predictions" if isinstance(data, str | os.PathLike) else "Try pd.DataFrame(data)"
    raise InputError(f"data must be a pandas, Polars or Arrow data frame, but is a {type(data).__name__}. {cure}.")


def check_name(names: list[Any], name: Any, argument: str) -> None:
    """Refuse a name that is not that of exactly one column."""
    if names.count(name) > 1:
        raise InputError(f"{argument}: data has several columns named {name!r}. Rename or drop all but one.")
    if name not in names:
        folded = {str(each).casefold(): each for each in names}
        close = get_close_matches(str(name).casefold(), folded, n=1)
        hint = f"Did you mean {folded[close[0]]!r}?" if close else f"Its columns are {listing(names, 20)}."
        raise InputError(f"{argument}: data has no column {name!r}. {hint}")


def _check_pairing(columns: Sequence[Column]) -> None:
    first = columns[0]
    for column in columns:
        if len(column) != len(first):
            raise InputError(
                f"{first} has {len(first):,} rows but {column} has {len(column):,}. Pass one value for each row."
            )
    indexed = [(column, column.index) for column in columns if column.index is not None]
    for (one, left), (other, right) in combinations(indexed, 2):
        if (
            not left.equals(right)
            and left.nlevels == right.nlevels
            and left.isin(right).all()
            and right.isin(left).all()
        ):
            raise InputError(
                f"{one} and {other} have the same index in a different order, so their rows could pair in two ways. "
                "To pair by index, use .reindex() or .sort_index(); to pair by position, pass .to_numpy()."
            )


@dataclass(frozen=True)
class Source:
    """Where the evaluated rows came from: the user's frame and index, and which of its rows were kept."""

    data: Any = None
    length: int = 0
    index: "pd.Index[Any] | None" = None
    kept: Indices | None = None

    @classmethod
    def of(cls, data: Any) -> Self:
        """A source whose columns can be read by name."""
        return cls(None if data is None else _snapshot(data))

    def read(self, value: Any, argument: str) -> Column:
        """All rows of an argument that is either values or the name of a column."""
        if value is None:
            raise InputError(f"{argument} is None. Pass one value a row, or a column name with data=.")
        if isinstance(value, str) or (self.data is not None and np.isscalar(value)):
            value = self._named(value, argument)
        elif self._are_names(value):
            raise InputError(
                f"{argument} takes one column, but lists {listing(value)}. Name one, or combine them first."
            )
        return _column(value, argument)

    def _are_names(self, value: Any) -> bool:
        """Whether this is a list of column names, which has the wrong length to be the values themselves."""
        if self.data is None or not isinstance(value, list | tuple) or len(value) in (0, len(self.data)):
            return False
        return all(isinstance(name, str) and name in _foreign(self.data).columns for name in value)

    def read_several(self, value: Any, argument: str) -> Column:
        """As `read`, where a list of text can only mean several columns."""
        if self.data is None or not (isinstance(value, list | tuple) and value and isinstance(value[0], str)):
            return self.read(value, argument)
        for name in value:
            self._named(name, argument)
        return _column(_foreign(self.data)[list(value)], argument)

    def _named(self, name: Any, argument: str) -> Any:
        if self.data is None:
            raise InputError(f"{argument}={name!r} looks like a column name, but there is no frame. Pass data= too.")
        frame = _foreign(self.data)
        if isinstance(frame, pd.DataFrame) and name in frame.index.names and name not in frame.columns:
            raise InputError(f"{argument}: {name!r} is the index of data, not a column. Pass data.reset_index().")
        check_name(list(frame.columns), name, argument)
        return frame[name]

    def pairing(self, columns: Sequence[Column]) -> Self:
        """This source, once the columns are known to describe the same rows."""
        if self.data is not None:
            index = self.data.index if isinstance(self.data, pd.DataFrame) else None
            columns = [*columns, Column("data", range(len(self.data)), index=index)]
        _check_pairing(columns)
        owners = columns if self.data is None else columns[-1:]
        index = next((column.index for column in owners if column.index is not None), None)
        return replace(self, length=len(columns[0]), index=index)

    def read_kept(self, value: Any, argument: str) -> Column:
        """The evaluated rows of a further argument, such as subgroups or a cost a row."""
        column = self.read(value, argument).single()
        _check_pairing([Column("y_true", range(self.length), index=self.index), column])
        return column.take(self.kept)

    def count(self, marked: Flags) -> int:
        """How many of the user's rows these evaluated ones are."""
        return int(np.count_nonzero(marked))

    def _positions(self, rows: Indices) -> Indices:
        return rows if self.kept is None else self.kept[rows]

    def index_of(self, rows: Indices) -> Any:
        """What these evaluated rows are called in the user's data."""
        return self._positions(rows) if self.index is None else self.index[self._positions(rows)]

    def frame(self, rows: Indices, fallback: dict[str, Any]) -> pd.DataFrame:
        """These evaluated rows of the data under their own index; the fallback columns where there is no data."""
        positions = self._positions(rows)
        if isinstance(self.data, pd.DataFrame):
            return self.data.take(positions)
        columns = fallback
        if self.data is not None:
            columns = _foreign(self.data)[positions].to_dict(as_series=False)
        return pd.DataFrame(columns, index=self.index_of(rows))
