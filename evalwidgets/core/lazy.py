"""Reading a lazy frame: its engine counts the rows that are alike, and the counts serve as frequency weights."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from evalwidgets.core import engine
from evalwidgets.core.binning import Bins, Grid
from evalwidgets.core.columns import Column
from evalwidgets.core.engine import Field, Query
from evalwidgets.core.errors import InputError
from evalwidgets.core.labels import MAX_CLASSES
from evalwidgets.core.options import check_total, whole
from evalwidgets.core.tally import Arguments, Complete, Lines, Split, Tally


def distinct_labels(data: Any, y_true: Any) -> Column:
    """The actual labels, each once; only the first few thousand if there are too many to be classes."""
    frame = nw.from_native(data)
    truth = Field.find(frame.collect_schema(), y_true, "y_true")
    found = engine.collect(frame.select(label=nw.col(truth.name)).unique().head(MAX_CLASSES + 1))
    return Column("y_true", found["label"].array)


def _check_rows(query: Query, survey: Mapping[str, float], missing: str) -> None:
    if survey.get("unfit", 0) > 0:
        raise InputError(
            f"{query.weight} is negative or infinite in {survey['unfit']:,.0f} of {survey['rows']:,.0f} rows. A weight "
            "says how many times a row counts, so it must be 0 or more."
        )
    if not survey["rows"]:
        raise InputError(
            f"There are no rows to evaluate: data is empty{', or every weight is 0' * bool(query.weight)}."
        )
    for index, each in enumerate(query.needed):
        if missing == "raise" and (absent := survey[f"absent{index}"]):
            raise InputError(
                f"{each} has no value in {absent:,.0f} of {survey['rows']:,.0f} rows. Fill them in, or pass "
                "missing='drop' to leave those rows out."
            )
    if survey["incomplete"] == survey["rows"]:
        raise InputError("There are no rows to evaluate: every row lacks a value.")


def _too_many(query: Query, n_models: int) -> InputError:
    if not query.scores:
        cure = "Was an ID or a score column passed in place of labels?"
    elif query.grids:
        cure = "Pass a smaller number as bins=, or compare fewer models at once."
    elif len(query.scores) > n_models:
        cure = "Round the scores in the frame, or pass one column a model with bins=."
    else:
        example = {1: 100_000, 2: 500}.get(n_models, int((engine.MAX_LINES / 2) ** (1 / n_models)) - 1)
        cure = f"Pass bins={max(example, 2)} to bin the scores in the engine; the result then bounds the AUC's error."
    names = ", ".join(dict.fromkeys(repr(each.name) for each in query.fields))
    return InputError(
        f"The columns {names} hold over {engine.MAX_LINES:,} different combinations of values, too many to bring back "
        f"from a lazy frame. {cure} If the rows fit in memory, collect the frame."
    )


def _weights(table: pd.DataFrame) -> Any:
    return table["weight" if "weight" in table else "rows"].to_numpy(np.float64, copy=True)


def _split(query: Query, keys: pd.DataFrame, sizes: Any, by: Any) -> Split:
    """Count again with one more key, and match each finer line to the line that it is part of."""
    column = Field.find(query.frame.collect_schema(), by, "by")
    table = query.table(column)
    if len(table) > engine.MAX_LINES:
        raise InputError(
            f"{column} splits the counts into over {engine.MAX_LINES:,} lines, too many to bring back from a lazy "
            "frame. Merge rare subgroups, or evaluate with fewer bins=."
        )
    table = table.merge(keys.assign(line=np.arange(len(keys))), how="left", on=list(keys)).sort_values("line")
    members = table["line"].fillna(len(keys)).to_numpy(np.intp)
    if not np.array_equal(np.bincount(members, table["rows"].to_numpy(np.float64)), sizes):
        raise InputError("The lazy frame's rows have changed since they were evaluated. Evaluate it again.")
    return Split(members, _weights(table), Lines("by", table["by"].array, column.name))


def _binned(table: pd.DataFrame, query: Query, index: int) -> tuple[Any, Bins | None]:
    """Each line's score, which is its bin's cut point, and the bins unless every one holds a single score."""
    (grid, sign), by_bin = query.grids[index], table.groupby(f"key{index}")
    cuts = by_bin[f"cut{index}"].transform("min").to_numpy(np.float64) * sign
    far_ends = by_bin[f"far{index}"].transform("max").to_numpy(np.float64) * sign
    mixed = cuts != far_ends
    distinct, places = np.unique(cuts[mixed], return_index=True)
    scores = cuts.astype(np.float32 if query.fields[index].dtype == nw.Float32 else np.float64)
    return scores, Bins(grid.width, distinct, far_ends[mixed][places]) if mixed.any() else None


def _score_fields(schema: Mapping[str, Any], given: Any, argument: str, bins: int | None) -> list[Field]:
    names = given if isinstance(given, list | tuple) and given and isinstance(given[0], str) else [given]
    if bins is not None and len(names) > 1:
        raise InputError(f"bins needs one column a model, but {argument} has {len(names)}. Pass one class's column.")
    return [Field.find(schema, name, argument, numeric=True) for name in names]


def _columns(parts: Sequence[Field], values: Sequence[Any]) -> Column:
    first = parts[0]
    if len(parts) == 1:
        return Lines(first.argument, values[0], first.name)
    return Lines(first.argument, np.column_stack(values), headers=tuple(part.name for part in parts))


def read_lazy(
    data: Any,
    labelled: Arguments,
    scored: Arguments,
    sample_weight: Any,
    groups: Any,
    missing: str,
    *,
    bins: int | None,
    directions: Sequence[object],
) -> Complete:
    """The distinct rows of the columns named, each weighted by how often it occurs."""
    frame = nw.from_native(data)
    schema = frame.collect_schema()
    parts = [_score_fields(schema, *each, bins) for each in scored]
    n_scores = sum(map(len, parts))
    others = [*labelled, *[(groups, "groups")] * (groups is not None)]
    parts += [[Field.find(schema, *each)] for each in others]
    weight = None if sample_weight is None else Field.find(schema, sample_weight, "sample_weight", numeric=True)
    query = Query(frame, tuple(each for part in parts for each in part), tuple(range(n_scores)), weight)
    if bins is not None and whole("bins", bins, 2) and not scored:
        raise InputError("bins is for scores, and here are only predicted labels. Leave it out.")

    survey = query.survey(ranges=bins is not None)
    _check_rows(query, survey, missing)
    if bins is not None:
        grids = [Grid.over(survey[f"lowest{index}"], survey[f"highest{index}"], bins) for index in query.scores]
        signs = [1.0 if direction is True or direction is np.True_ else -1.0 for direction in directions]
        query = replace(query, grids=dict(enumerate(zip(grids, signs, strict=True))))
    most = min(survey["rows"], np.inf if bins is None else (int(bins) + 1) ** n_scores)
    if scored and most > engine.MAX_LINES and query.overflows():
        raise _too_many(query, len(scored))
    table = query.table()
    if len(table) > engine.MAX_LINES:
        raise _too_many(query, len(scored))

    check_total(_weights(table), str(weight))
    keys = [f"key{index}" for index in range(len(query.fields))]
    table = table.sort_values(keys, ignore_index=True)  # Engines keep no order, and a seed must give one answer.
    values, lost = [table[key].to_numpy() for key in keys], {}
    for index in query.grids:
        values[index], lost[index] = _binned(table, query, index)
    remaining = iter(values)
    columns = [_columns(part, [next(remaining) for _ in part]) for part in parts]
    sizes = table["rows"].to_numpy(np.intp)
    source = Tally(
        length=len(table),
        sizes=sizes,
        fractions=np.zeros(len(table), bool) if weight is None else table["fraction"].to_numpy(np.float64) > 0,
        weighted=weight is not None,
        splitter=partial(_split, query, table[keys], sizes),
    )
    return Complete(
        labelled=columns[len(scored) :][: len(labelled)],
        scored=columns[: len(scored)],
        groups=None if groups is None else columns[-1],
        weights=_weights(table),
        n_dropped=int(survey["incomplete"]),
        source=source,
        bins={index: each for index, each in lost.items() if each},
    )
