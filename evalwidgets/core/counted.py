"""The part of a `ConfusionMatrix` that needs no metric: its counts, and the rows behind them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evalwidgets.core.averaging import ManyClasses
from evalwidgets.core.cell_rows import CellRows
from evalwidgets.core.class_tables import Labels
from evalwidgets.core.columns import Floats, listing
from evalwidgets.core.errors import InputError
from evalwidgets.core.four_counts import FourCounts
from evalwidgets.core.options import choice, whole

_FRACTIONAL = "The counts are not whole numbers, so they do not say how many rows an interval would rest on."
CELL_PLACES = {"tp": (1, 1), "fp": (0, 1), "fn": (1, 0), "tn": (0, 0)}


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Counted:
    """K×K counts with their labels."""

    labels: Labels
    n_dropped: int
    # The rows that were counted. Intervals rest on these, whatever the prevalence is set to.
    _real: Floats
    _prevalence: float | None
    _no_intervals: str
    _caution: str  # What its intervals leave out.
    _behind: CellRows | None

    @classmethod
    def _of(
        cls, real: Floats, labels: Labels, no_intervals: str = "", n_dropped: int = 0, prevalence: float | None = None,
        caution: str = "", behind: CellRows | None = None,
    ) -> Self:  # fmt: skip
        matrix = object.__new__(cls)
        no_intervals = no_intervals or (_FRACTIONAL if (real != np.floor(real)).any() else "")
        vars(matrix).update(labels=labels, n_dropped=n_dropped, _real=real, _prevalence=prevalence)
        vars(matrix).update(_no_intervals=no_intervals, _caution=caution, _behind=behind)
        return matrix

    @classmethod
    def _binary(
        cls, tp: float, fp: float, fn: float, tn: float, *, labels: Sequence[Hashable], no_intervals: str = "",
        n_dropped: int = 0, caution: str = "",
    ) -> Self:  # fmt: skip
        real = np.array([[tn, fp], [fn, tp]], dtype=np.float64)
        return cls._of(real, tuple(labels), no_intervals, n_dropped, caution=caution)

    @classmethod
    def _counting(cls, behind: CellRows) -> Self:
        rows = behind.rows
        return cls._of(behind.counts(), rows.labels, rows.no_intervals, rows.n_dropped, None, rows.caution, behind)

    @property
    def _four(self) -> FourCounts:
        if len(self.labels) > 2:
            raise InputError(
                f"This needs a positive and a negative class, but there are {len(self.labels):,} classes. "
                f"Choose one first, as in one_vs_rest({self.labels[0]!r})."
            )
        tn, fp, fn, tp = self._real.ravel().tolist()
        return FourCounts({"tp": tp, "fp": fp, "fn": fn, "tn": tn}, self._prevalence, self.labels, self._no_intervals)

    @cached_property
    def _many(self) -> ManyClasses:
        why_not = "" if self._prevalence is None else "An average has no interval at a set prevalence."
        return ManyClasses(self.counts.astype(np.float64), self.labels, self._no_intervals or why_not)

    @cached_property
    def counts(self) -> NDArray[Any]:
        """The K×K counts, read-only: integers, unless weights or a set prevalence make them fractional."""
        counts = self._real
        if self._prevalence is not None:
            shown = self._four.shown
            counts = np.array([[shown["tn"], shown["fp"]], [shown["fn"], shown["tp"]]])
        are_whole = (counts == np.floor(counts)).all() and counts.sum() < 2**62
        typed = counts.astype(np.int64 if are_whole else np.float64)
        typed.flags.writeable = False
        return typed

    def _cell(self, name: str) -> float:
        count = self._four.shown[name]
        return int(count) if count.is_integer() else count

    @property
    def tp(self) -> float:
        """True positives."""
        return self._cell("tp")

    @property
    def fp(self) -> float:
        """False positives: type I errors."""
        return self._cell("fp")

    @property
    def fn(self) -> float:
        """False negatives: type II errors."""
        return self._cell("fn")

    @property
    def tn(self) -> float:
        """True negatives."""
        return self._cell("tn")

    def to_frame(self, *, normalize: Literal["true", "pred", "all"] | None = None) -> pd.DataFrame:
        """The counts, or their shares of each actual class ("true"), each predicted class ("pred") or "all" rows.

        >>> import evalwidgets as ew
        >>> ew.ConfusionMatrix([[3, 1], [1, 1]]).to_frame(normalize="true").loc[0].tolist()
        [0.75, 0.25]
        """
        if normalize not in (None, "true", "pred", "all"):
            raise InputError(f"normalize must be 'true' (rows), 'pred' (columns), 'all' or None, not {normalize!r}.")
        table = self.counts
        if normalize:
            with np.errstate(invalid="ignore"):
                table = table / table.sum(axis={"true": 1, "pred": 0, "all": None}[normalize], keepdims=True)
        index, columns = (pd.Index(self.labels, name=name) for name in ("actual", "predicted"))
        return pd.DataFrame(table, index=index, columns=columns, copy=True)

    def most_confused(self, n: int = 10) -> pd.DataFrame:
        """The `n` commonest errors: `actual`, `predicted`, `count`, and its `share` of the actual class.

        >>> import evalwidgets as ew
        >>> ew.ConfusionMatrix([[2, 0, 0], [1, 1, 0], [0, 2, 0]], labels=["a", "b", "c"]).most_confused(1)
          actual predicted  count  share
        0      c         b      2    1.0
        """
        actual, predicted = np.nonzero((self.counts > 0) & ~np.eye(len(self.labels), dtype=bool))
        top = np.argsort(-self.counts[actual, predicted], kind="stable")[: whole("n", n, 1)]
        actual, predicted, labels = actual[top], predicted[top], pd.Index(self.labels)
        count = self.counts[actual, predicted]
        share = count / self._many.margins.rows[actual]
        return pd.DataFrame({"actual": labels[actual], "predicted": labels[predicted], "count": count, "share": share})

    def _index(self, label: Hashable) -> int:
        if not pd.api.types.is_scalar(label) or label not in self.labels:
            raise InputError(f"There is no class {label!r}. The classes are {listing(self.labels)}.")
        return self.labels.index(label)

    @property
    def _cell_rows(self) -> CellRows:
        if self._behind is None:
            raise InputError(
                "This matrix holds only counts, so it has no rows to list. Make it with from_predictions; for scores, "
                "ask the evaluation: ev.rows('fp', threshold=...)."
            )
        return self._behind

    def rows(self, actual: Hashable, predicted: Hashable = None) -> pd.DataFrame:
        """The rows of `data` in one cell of a matrix made from predictions; their labels if there is no `data`.

        With two classes, "tp", "fp", "fn" or "tn" alone names a cell too.

        >>> import evalwidgets as ew
        >>> ew.ConfusionMatrix.from_predictions(["a", "b", "c", "b"], ["a", "c", "c", "b"]).rows("b", "c")
          truth predicted
        1     b         c
        """
        if predicted is not None:
            return self._cell_rows.frame(self._index(actual), self._index(predicted))
        if len(self.labels) > 2:
            raise InputError(f"Name the actual and the predicted class, as in rows{self.labels[:2]!r}.")
        return self._cell_rows.frame(*CELL_PLACES[choice("cell", actual, CELL_PLACES)])

    def _page(self, actual: Hashable, predicted: Hashable, *, start: int, size: int) -> tuple[int, pd.DataFrame]:
        return self._cell_rows.page(self._index(actual), self._index(predicted), start, size)

    def _key(self) -> tuple[object, ...]:
        return self.labels, self._real.tobytes(), self._prevalence

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Counted) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[Any, ...]:
        known = self._no_intervals, self.n_dropped, self._prevalence, self._caution, self._behind
        return self._of, (self._real, self.labels, *known)
