"""The queries that a lazy frame's engine runs. Each brings back a bounded number of lines."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from operator import add, or_
from typing import Any, NamedTuple, Self

import narwhals as nw
import pandas as pd

from evalwidgets.core.binning import Grid
from evalwidgets.core.columns import Column
from evalwidgets.core.errors import InputError
from evalwidgets.core.source import Source, check_name

MAX_LINES = 2_000_000
_BUCKETS = 4_000_037.0  # A prime, far enough above MAX_LINES for too many scores to fill too many buckets.


class Field(NamedTuple):
    """A column of the frame, in the part that one argument gives it."""

    argument: str
    name: Any
    dtype: Any

    def __str__(self) -> str:
        return str(Column(self.argument, (), str(self.name)))

    @classmethod
    def find(cls, schema: Mapping[str, Any], name: Any, argument: str, *, numeric: bool = False) -> Self:
        """Look up a column, which is all that an argument can be."""
        if not isinstance(name, str):
            raise InputError(
                f"With a lazy frame, {argument} must be the name of a column, but is a {type(name).__name__}. Add it "
                "to the frame as a column, or collect the frame."
            )
        check_name(list(schema), name, argument)
        found = cls(argument, name, schema[name])
        if numeric and not (found.dtype.is_numeric() or found.dtype == nw.Boolean):
            raise InputError(
                f"{found} must hold numbers, but holds {found.dtype}. Cast it in the frame. Predicted labels belong "
                "in y_pred."
            )
        if found.dtype.is_nested():
            raise InputError(f"{found} holds {found.dtype}. Pass a column with a number or a text a row.")
        return found

    @property
    def number(self) -> nw.Expr:
        """Its values as float64."""
        return nw.col(self.name).cast(nw.Float64)

    @property
    def absent(self) -> nw.Expr:
        """Which rows lack a value. Most engines keep NaN apart from null."""
        values = nw.col(self.name)
        return values.is_null() | values.is_nan() if self.dtype.is_float() else values.is_null()


def collect(frame: Any) -> pd.DataFrame:
    """Run a query."""
    table = frame.collect(**({"engine": "streaming"} if frame.implementation.is_polars() else {}))
    return pd.DataFrame({name: Source().read(table[name].to_native(), name).values for name in table.columns})


def _count(condition: nw.Expr) -> nw.Expr:
    return nw.when(condition).then(1.0).otherwise(0.0).sum()


@dataclass(frozen=True, eq=False)
class Query:
    """Counts of the rows that share their labels and scores. The table names these `key0`, `key1` and so on."""

    frame: Any
    fields: tuple[Field, ...]
    scores: tuple[int, ...]  # Which of the fields they are.
    weight: Field | None
    grids: Mapping[int, tuple[Grid, float]] = field(default_factory=dict)  # With the sign that puts positives high.

    @property
    def needed(self) -> tuple[Field, ...]:
        """The columns in which a row must have a value."""
        return self.fields if self.weight is None else (*self.fields, self.weight)

    @property
    def _counted(self) -> Any:
        weight = self.weight
        return self.frame if weight is None else self.frame.filter(weight.absent | (weight.number != 0))

    @property
    def _incomplete(self) -> nw.Expr:
        return reduce(or_, (each.absent for each in self.needed))

    def survey(self, *, ranges: bool) -> dict[str, float]:
        """In one pass: how many rows there are, how many are faulty in each way, and each score's finite range."""
        asked = {"rows": nw.len(), "incomplete": _count(self._incomplete)}
        asked |= {f"absent{index}": _count(each.absent) for index, each in enumerate(self.needed)}
        if weight := self.weight:
            asked["unfit"] = _count((weight.number < 0) | (weight.number == math.inf))
        for index in self.scores if ranges else ():
            score = self.fields[index].number
            finite = nw.when(~self._incomplete & (score.abs() < math.inf)).then(score)
            asked |= {f"lowest{index}": finite.min(), f"highest{index}": finite.max()}
        found = collect(self._counted.select(**asked))
        return {name: math.nan if pd.isna(value := found[name].iloc[0]) else float(value) for name in asked}

    def _keys(self) -> dict[str, nw.Expr]:
        keys = {f"key{index}": nw.col(each.name) for index, each in enumerate(self.fields)}
        for index, (grid, sign) in self.grids.items():
            keys[f"key{index}"] = grid.place(self.fields[index].number * sign, self.fields[index].dtype)
        return keys

    def overflows(self) -> bool:
        """Whether the table is sure to be too long. To tell, the engine holds a few million buckets at the most."""
        keys = self._keys()
        # Any function of the scores will do, since different results need different scores.
        mixed = reduce(add, (keys[f"key{index}"].cast(nw.Float64) * math.pi ** (24 + index) for index in self.scores))
        buckets = self._counted.filter(~self._incomplete).select(bucket=(mixed.abs() % _BUCKETS).floor())
        return any(
            collect(part.group_by("bucket").agg(nw.len()).select(nw.len())).iloc[0].item() > MAX_LINES
            for part in (buckets.head(2 * MAX_LINES), buckets)  # The first rows usually settle it.
        )

    def table(self, by: Field | None = None) -> pd.DataFrame:
        """The keys with their `rows` and any `weight`, in the engine's order, and cut off just past `MAX_LINES`."""
        keys = self._keys() | ({} if by is None else {"by": nw.col(by.name)})
        values, sums = dict[str, nw.Expr](), {"rows": nw.len()}
        if weight := self.weight:
            values |= {"weight": weight.number, "fraction": weight.number - weight.number.floor()}
            sums |= {"weight": nw.col("weight").sum(), "fraction": nw.col("fraction").max()}
        for index, (_, sign) in self.grids.items():
            values[f"score{index}"] = self.fields[index].number * sign
            sums |= {f"cut{index}": nw.col(f"score{index}").min(), f"far{index}": nw.col(f"score{index}").max()}
        lines = self._counted.filter(~self._incomplete).select(**keys, **values).group_by(*keys).agg(**sums)
        return collect(lines.head(MAX_LINES + 1))
