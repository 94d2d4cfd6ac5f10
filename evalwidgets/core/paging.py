"""Evaluated rows, shown as the user's own data."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evalwidgets.core.columns import Codes, Indices
from evalwidgets.core.inputs import LabelRows
from evalwidgets.core.options import whole
from evalwidgets.core.scores import Scores

Outputs = Mapping[str, Scores | Codes | NDArray[np.floating[Any]]]


def unused(name: str, taken: Any) -> str:
    """The name, lengthened until it is not taken."""
    while name in taken:
        name += "_"
    return name


def _evaluated(rows: LabelRows, chosen: Indices, outputs: Outputs) -> dict[str, Any]:
    """The truth, then each model's scores or predicted labels."""
    labels = pd.Index(rows.labels)
    columns: dict[str, Any] = {unused("truth", outputs): labels.take(rows.truth[chosen]).array}
    for name, output in outputs.items():
        if isinstance(output, Scores):
            columns[name] = output.values[chosen].astype(output.dtype)
        elif output.dtype.kind == "f":
            columns[name] = output[chosen]
        else:
            columns[name] = labels.take(output[chosen].astype(np.intp)).array
    return columns


def frame(rows: LabelRows, chosen: Indices, outputs: Outputs) -> pd.DataFrame:
    """These rows of the data; what was evaluated, where there is no data."""
    return rows.source.frame(chosen, _evaluated(rows, chosen, outputs) if rows.source.data is None else {})


def page(rows: LabelRows, chosen: Indices, outputs: Outputs, start: int, size: int) -> tuple[int, pd.DataFrame]:
    """The number of chosen rows, and some of them, led by whatever was evaluated but is no column of the data."""
    shown = chosen[whole("start", start, 0) :][: whole("size", size, 1)]
    table = frame(rows, shown, outputs)
    if rows.source.data is not None:
        known = {str(column) for column in table.columns}
        origins = [rows.truth_name, *(getattr(output, "column_name", name) for name, output in outputs.items())]
        evaluated = zip(origins, _evaluated(rows, shown, outputs).items(), strict=True)
        for place, (name, values) in enumerate(column for origin, column in evaluated if origin not in known):
            table.insert(place, unused(name, table.columns), values)
    return len(chosen), table
