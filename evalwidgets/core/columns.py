"""One value a row, with what an error message needs to point at a row."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evalwidgets.core.errors import InputError

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]
Codes = NDArray[np.signedinteger[Any]]


def listing(values: Iterable[object], limit: int = 8) -> str:
    """The first few values, as an error message quotes them."""
    shown = [repr(value.item() if isinstance(value, np.generic) else value) for value in islice(values, limit + 1)]
    return ", ".join(shown[:limit]) + (", …" if len(shown) > limit else "")


@dataclass(frozen=True)
class Column:
    """One argument's values, with what an error message needs to point at them."""

    argument: str
    values: Any  # a NumPy array of one or two dimensions, or a pandas array
    name: str | None = None
    index: "pd.Index[Any] | None" = None
    headers: tuple[Any, ...] | None = None  # a frame's column names

    def __str__(self) -> str:
        return self.argument if self.name is None else f"{self.argument} (column {self.name!r})"

    def __len__(self) -> int:
        return len(self.values)

    def gaps(self) -> Flags:
        """Which rows lack a value."""
        absent: Flags = np.asarray(pd.isna(self.values))
        return absent if absent.ndim == 1 else np.logical_or.reduce(list(absent.T))

    def name_rows(self, marked: Flags) -> str:
        """The first marked rows, by the user's index where there is one."""
        positions = np.flatnonzero(marked)[:6]
        word = "row" if len(positions) == 1 else "rows"
        return f"{word} {listing(positions if self.index is None else self.index[positions], 5)}"

    def take(self, kept: Indices | None) -> Self:
        """The kept rows, which still know their place among all rows."""
        if kept is None:
            return self
        return replace(self, values=self.values[kept], index=pd.Index(kept) if self.index is None else self.index[kept])

    def single(self) -> Self:
        """This column, refused if it holds several values a row."""
        if self.values.ndim > 1:
            raise InputError(
                f"{self} has {self.values.shape[1]} columns, but needs one value a row. Pass one column; "
                "for one-hot labels, use .argmax(axis=1)."
            )
        return self

    def factorize(self, *, sort: bool = False) -> tuple[Indices, Any]:
        """Each row's value as an index into the distinct values (−1 where missing), and those values."""
        values = self.values
        if isinstance(values, np.ndarray) and values.dtype.kind in "iuf":  # pandas hashes only the usual types.
            values = values.astype(f"{values.dtype.kind}8", copy=False)
        try:
            return pd.factorize(values, sort=sort)
        except TypeError:
            raise InputError(
                f"{self} holds values such as {listing(values[:1])}. Pass a number or a text a row."
            ) from None

    def numbers(self) -> NDArray[Any]:
        """The values as a numeric NumPy array. Rows that lack a value must be gone by now."""
        values = np.asarray(self.values)
        if values.dtype.kind in "biuf":
            return values
        kind = pd.api.types.infer_dtype(values.ravel()) if values.dtype == object else ""
        if kind in ("boolean", "integer", "floating", "mixed-integer-float", "decimal"):
            inferred = np.array(values.tolist())
            if inferred.dtype == object and kind != "decimal":
                raise InputError(f"{self} holds whole numbers beyond 64 bits. Rescale them; for scores, pass ranks.")
            return inferred.astype(np.float64) if kind == "decimal" else inferred
        example = next((value for value in values.flat if not isinstance(value, int | float)), values.flat[0])
        raise InputError(
            f"{self} must hold numbers, but holds values such as {listing([example])}. Convert numbers stored as "
            "text with pd.to_numeric, and ordered categories with .cat.codes. Predicted labels belong in y_pred."
        )
