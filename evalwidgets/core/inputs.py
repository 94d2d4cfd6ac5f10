"""The one place where predictions are checked and become rows of plain arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from evalwidgets.core.class_scores import ClassScores, is_wide, read_class_scores, scored_classes
from evalwidgets.core.columns import Codes, Column, Flags, Floats, Indices
from evalwidgets.core.errors import InputError
from evalwidgets.core.folding import IGNORES_TRAINING, Folding
from evalwidgets.core.labels import encode_labels
from evalwidgets.core.options import check_total, choice
from evalwidgets.core.scores import Scores, read_scores
from evalwidgets.core.source import Source, is_lazy
from evalwidgets.core.tally import Arguments, Complete, Tally

FRACTIONAL = "Intervals and tests are unavailable: they count rows, and the weights are not whole numbers."
GROUPED = "Intervals that count rows are unavailable: rows within a group are not independent."


@dataclass(frozen=True, eq=False)
class LabelRows:
    """Checked rows. `truth` and `predictions` index into `labels`, which is (negative, positive) for two classes."""

    labels: tuple[Any, ...]
    truth: Codes
    predictions: dict[str, Codes]
    scores: dict[str, Scores]
    weights: Floats | None
    groups: Indices | None
    n_dropped: int
    source: Source
    truth_name: str | None
    folding: Folding | None = field(default=None, kw_only=True)  # Set where the rows were predicted out of fold.
    # For more than two classes. Each of these models has its highest classes in `predictions` too.
    class_scores: dict[str, ClassScores] = field(default_factory=dict, kw_only=True)

    @property
    def positive(self) -> Flags:
        """Which rows belong to the positive one of two classes."""
        return self.truth.view(np.bool_)

    @cached_property
    def n_rows(self) -> int:
        """How many of the user's rows these are. From a lazy frame, each stands for all that are like it."""
        return self.source.count(np.ones(len(self.truth), bool))

    @property
    def weighted(self) -> bool:
        """Whether the user gave weights."""
        return self.source.weighted if isinstance(self.source, Tally) else self.weights is not None

    @cached_property
    def fractional(self) -> bool:
        """Whether some weight is not a whole number."""
        if isinstance(self.source, Tally):
            return self.source.fractional
        return self.weights is not None and bool(np.any(self.weights != np.rint(self.weights)))

    @property
    def no_intervals(self) -> str:
        """Why intervals that count independent rows are unavailable, or an empty string."""
        return FRACTIONAL if self.fractional else GROUPED if self.groups is not None else ""

    @property
    def caution(self) -> str:
        """What an interval that counts these rows leaves out, or an empty string."""
        return IGNORES_TRAINING if self.folding else ""

    @cached_property
    def class_sizes(self) -> Floats:
        """The total weight of each class."""
        return self.tally(self.truth, len(self.labels))

    @cached_property
    def groups_by_class(self) -> tuple[int, ...]:
        """How many groups hold a row of each class."""
        assert self.groups is not None
        pairs = np.unique(self.groups * len(self.labels) + self.truth)
        return tuple(np.bincount(pairs % len(self.labels), minlength=len(self.labels)).tolist())

    def subset(self, members: Indices) -> "LabelRows":
        """Some of these rows."""
        return replace(
            self,
            truth=self.truth[members],
            predictions={name: codes[members] for name, codes in self.predictions.items()},
            scores={name: replace(each, values=each.values[members]) for name, each in self.scores.items()},
            class_scores={name: each.take(members) for name, each in self.class_scores.items()},
            weights=None if self.weights is None else self.weights[members],
            groups=None if self.groups is None else pd.factorize(self.groups[members])[0],
            source=replace(self.source, kept=members if self.source.kept is None else self.source.kept[members]),
        )

    def by_group(self, codes: Any, size: int) -> Floats:
        """The total weight of the rows with each code, a line for each group."""
        assert self.groups is not None
        return self.tally(self.groups * size + codes, (self.groups.max() + 1) * size).reshape(-1, size)

    def tally(self, codes: Any, size: int) -> Floats:
        """The total weight of the rows with each code."""
        return np.bincount(codes, self.weights, size).astype(np.float64, copy=False)


def _read_weights(column: Column) -> tuple[Floats, Flags]:
    """The weights, NaN where missing, and which rows have a weight other than 0."""
    present = ~column.gaps()
    weights = np.full(len(column), np.nan)
    if present.any():
        weights[present] = column.take(None if present.all() else np.flatnonzero(present)).numbers()
    if (bad := (weights < 0) | np.isinf(weights)).any():
        raise InputError(
            f"{column} is negative or infinite in {column.name_rows(bad)}. A weight says how many times a row "
            "counts, so it must be 0 or more."
        )
    check_total(weights, str(column))
    return weights, weights != 0


def _complete_rows(columns: Sequence[Column], counted: Flags, missing: str) -> Flags:
    complete = counted.copy()
    for column in columns:
        gaps = column.gaps() & counted
        if not gaps.any():
            continue
        if missing == "raise":
            raise InputError(
                f"{column} has no value in {np.count_nonzero(gaps):,} of {len(column):,} rows "
                f"({column.name_rows(gaps)}). Fill them in, or pass missing='drop' to leave those rows out."
            )
        complete &= ~gaps
    if not complete.any():
        cause = "every row lacks a value" if counted.any() else "every sample_weight is 0"
        raise InputError(f"There are no rows to evaluate: {cause if len(counted) else 'y_true is empty'}.")
    return complete


def _read_groups(column: Column, weights: Floats | None) -> Indices | None:
    codes, names = column.factorize()
    alone = len(names) == len(codes) and (weights is None or bool(np.all(weights == 1)))
    return None if alone else codes


def _arguments(argument: str, models: Mapping[str, Any]) -> list[tuple[Any, str]]:
    return [(values, argument if len(models) == 1 else f"{argument}[{name!r}]") for name, values in models.items()]


def _read_eager(
    data: Any, of_labels: Arguments, of_scores: Arguments, sample_weight: Any, groups: Any, missing: str
) -> Complete:
    source = Source.of(data)
    labelled = [source.read(*each).single() for each in of_labels]
    scored = [source.read_several(*each) for each in of_scores]
    options = {"sample_weight": sample_weight, "groups": groups}
    extra = {name: source.read(value, name).single() for name, value in options.items() if value is not None}
    columns = [*labelled, *scored, *extra.values()]
    source = source.pairing(columns)

    weights, counted = None, np.ones(source.length, bool)
    if sample_weight is not None:
        weights, counted = _read_weights(extra["sample_weight"])
    complete = _complete_rows(columns, counted, missing)
    kept = None if complete.all() else np.flatnonzero(complete)
    return Complete(
        labelled=[column.take(kept) for column in labelled],
        scored=[column.take(kept) for column in scored],
        groups=None if groups is None else extra["groups"].take(kept),
        weights=weights if weights is None or kept is None else weights[kept],
        n_dropped=int(np.count_nonzero(counted) - np.count_nonzero(complete)),
        source=replace(source, kept=kept),
    )


def read_rows(
    y_true: Any,
    y_score: Mapping[str, Any],
    y_pred: Mapping[str, Any],
    *,
    data: Any = None,
    labels: Any = None,
    pos_label: Any = None,
    sample_weight: Any = None,
    greater_is_positive: bool | Mapping[str, bool] = True,
    groups: Any = None,
    missing: str = "raise",
    bins: int | None = None,
    classes: Literal["two", "many", "any"] = "two",
) -> LabelRows:
    """Check the truth and each named model's scores or predicted labels. Nothing returned shares the user's memory.

    `classes` says how many classes the scores may be for.
    """
    choice("missing", missing, ("raise", "drop"))
    if isinstance(greater_is_positive, Mapping):
        directions = {str(name): up for name, up in greater_is_positive.items()}
    else:
        directions = dict.fromkeys(y_score, greater_is_positive)
    if unknown := [name for name in directions if name not in y_score]:
        raise InputError(f"greater_is_positive names {unknown[0]!r}, but the models with scores are {list(y_score)}.")
    upward = [directions.get(name, True) for name in y_score]
    arguments = [(y_true, "y_true"), *_arguments("y_pred", y_pred)], _arguments("y_score", y_score)
    if is_lazy(data):
        from evalwidgets.core.lazy import read_lazy

        complete = read_lazy(data, *arguments, sample_weight, groups, missing, bins=bins, directions=upward)
    elif bins is None:
        complete = _read_eager(data, *arguments, sample_weight, groups, missing)
    else:
        raise InputError("bins is for a lazy frame in data. Rows in memory are evaluated exactly, so leave it out.")

    labelled, scored = complete.labelled, complete.scored
    wide = next(filter(is_wide, scored), None) if classes != "two" else None
    if wide is not None or classes == "many":
        labels = scored_classes(labelled, scored[0] if wide is None else wide, labels)
        if wide is None:
            raise InputError("There are only two classes. Use evaluate(y_true, y_score), which offers more for them.")
    found, (truth, *predicted) = encode_labels(
        labelled, labels=labels, pos_label=pos_label, binary=bool(scored) and wide is None
    )
    given = {name: (column, found, up) for name, column, up in zip(y_score, scored, upward, strict=True)}
    by_class = {} if wide is None else {name: read_class_scores(*each) for name, each in given.items()}
    highest: dict[str, Codes] = {name: each.predicted for name, each in by_class.items()}
    return LabelRows(
        labels=found,
        truth=truth,
        predictions=highest | dict(zip(y_pred, predicted, strict=True)),
        scores={
            name: read_scores(*each, complete.bins.get(place))
            for place, (name, each) in enumerate(given.items())
            if name not in by_class
        },
        class_scores=by_class,
        weights=complete.weights,
        groups=None if complete.groups is None else _read_groups(complete.groups, complete.weights),
        n_dropped=complete.n_dropped,
        source=complete.source,
        truth_name=labelled[0].name,
    )


def read_labels(y_true: Any, y_pred: Mapping[str, Any], **options: Any) -> LabelRows:
    """Check the truth and each named model's predicted labels, of any number of classes. Options as `read_rows`."""
    return read_rows(y_true, {}, y_pred, **options)
