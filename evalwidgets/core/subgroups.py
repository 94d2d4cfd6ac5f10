"""One model's results within each subgroup of the rows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from evalwidgets.core import delong
from evalwidgets.core.bootstrap import Precision
from evalwidgets.core.columns import Indices
from evalwidgets.core.errors import InputError
from evalwidgets.core.formula import CELLS
from evalwidgets.core.inputs import LabelRows
from evalwidgets.core.metrics import Metric
from evalwidgets.core.operating_point import OperatingPoint
from evalwidgets.core.ranking import Ranking
from evalwidgets.core.tally import Tally

METRICS = ("recall", "specificity", "precision", "accuracy", "predicted_positive_rate")
MAX_SUBGROUPS = 200
SMALL = 10  # A subgroup with fewer rows of either class is marked.
MISSING = "(missing)"


def _line(point: OperatingPoint, metrics: Mapping[str, Metric], precision: Precision) -> dict[str, Any]:
    tp, fp, fn, tn = cells = point.ranking.cells_at(point.threshold)
    counts = {"rows": sum(cells), "positives": tp + fn, **dict(zip(CELLS, cells, strict=True))}
    line: dict[str, Any] = dict(counts)
    estimates = [
        delong.auc_interval(point.ranking, "auto", precision),
        *point.intervals([*metrics.values()], precision),
    ]
    for name, estimate in zip(["auc", *metrics], estimates, strict=True):
        line |= {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}
    if not point.ranking.rows.fractional:
        line |= {name: int(count) for name, count in counts.items()}
    return line | {"small": min(tp + fn, fp + tn) < SMALL}


def read_subgroups(rows: LabelRows, by: Any) -> tuple[LabelRows, Indices, "pd.Index[Any]"]:
    """The rows, each one's subgroup, and their names: in sorted order, and then one for the rows in none."""
    if isinstance(rows.source, Tally):
        members, weights, column = rows.source.split(by)
        rows = replace(rows.subset(members), weights=weights)
    else:
        column = rows.source.read_kept(by, "by")
    codes, found = column.factorize(sort=True)
    if len(found) > MAX_SUBGROUPS:
        raise InputError(
            f"{column} has {len(found):,} different values, and the limit is {MAX_SUBGROUPS} subgroups. "
            "Bin numbers with pd.cut or pd.qcut, or merge rare values."
        )
    names = list(pd.Index(found))
    if codes.min() < 0:
        codes = np.where(codes < 0, len(names), codes)
        names.append(MISSING)
    return rows, codes, pd.Index(names, name=column.name or "group", tupleize_cols=False)


def table(point: OperatingPoint, by: Any, metrics: Mapping[str, Metric], precision: Precision) -> pd.DataFrame:
    """A line for each subgroup."""
    model = next(name for name, scores in point.ranking.rows.scores.items() if scores is point.ranking.scores)
    rows, codes, names = read_subgroups(point.ranking.rows, by)
    lines = []
    for members in np.split(codes.astype(np.int16).argsort(kind="stable"), np.bincount(codes).cumsum()[:-1]):
        subset = rows.subset(members)
        lines.append(_line(OperatingPoint(Ranking(subset, subset.scores[model]), point.threshold), metrics, precision))
    frame = pd.DataFrame(lines, index=names)
    frame.attrs["threshold"] = point.threshold
    return frame
