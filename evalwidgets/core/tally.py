"""What stands in for the rows of a lazy frame: a line for each distinct kind of row."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NoReturn

import numpy as np
import pandas as pd

from evalwidgets.core.binning import Bins
from evalwidgets.core.columns import Column, Flags, Floats, Indices
from evalwidgets.core.errors import InputError
from evalwidgets.core.source import Source

ONLY_COUNTS = "The data is a lazy frame, of which only counts were read"

Arguments = Sequence[tuple[Any, str]]  # What was passed, and under which name.


class Complete(NamedTuple):
    """The arguments, on the rows that have every value and a weight."""

    labelled: list[Column]
    scored: list[Column]
    groups: Column | None
    weights: Floats | None
    n_dropped: int
    source: Source
    bins: Mapping[int, Bins] = {}  # By place in `scored`.


class Lines(Column):
    """A column of counted lines, whose places say nothing of the user's rows."""

    def name_rows(self, _: Flags) -> str:
        """No row can be named."""
        return "some rows"


class Split(NamedTuple):
    """The lines, divided further by a column: the line that each part is of, its weight and its value."""

    members: Indices
    weights: Floats
    column: Column


@dataclass(frozen=True, kw_only=True)
class Tally(Source):
    """A source that has no rows to give back."""

    sizes: Indices  # How many rows each line stands for.
    fractions: Flags  # Whether one of them has a weight that is not whole.
    weighted: bool
    splitter: Callable[[Any], Split] | None
    splits: dict[str, Split] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"splitter": None}  # A connection to an engine cannot be saved.

    def count(self, marked: Flags) -> int:
        """How many rows the marked lines stand for."""
        return int(self.sizes[self._positions(np.flatnonzero(marked))].sum())

    @property
    def fractional(self) -> bool:
        """Whether some row's weight is not whole, which the lines' sums may hide."""
        return bool((self.fractions if self.kept is None else self.fractions[self.kept]).any())

    def split(self, by: Any) -> Split:
        """Ask the engine, once for each column."""
        if not (isinstance(by, str) and by in self.splits):
            if self.splitter is None:
                raise InputError("This result was saved without its lazy frame, which by needs. Evaluate it again.")
            self.splits[by] = self.splitter(by)
        return self.splits[by]

    def read_kept(self, _: Any, argument: str) -> NoReturn:
        """Refuse a value a row."""
        raise InputError(f"{argument} needs each row. {ONLY_COUNTS}. Collect the frame, or a sample of it.")

    def index_of(self, _: Indices) -> NoReturn:
        """Refuse to name rows."""
        raise InputError(f"There are no rows to list. {ONLY_COUNTS}. Filter the frame itself to see them.")

    def frame(self, rows: Indices, _: dict[str, Any]) -> pd.DataFrame:
        """Refuse to list rows."""
        self.index_of(rows)
