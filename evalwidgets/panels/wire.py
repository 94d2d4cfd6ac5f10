"""Descriptions as JSON, for `frontend/src/description.ts`."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from evalwidgets.charts.description import CHANNELS, Mark, Value, tree_of
from evalwidgets.core.metrics import Metric
from evalwidgets.panels.settings import number_to_wire


def _field(owner: object, name: str) -> Any:
    value = getattr(owner, name)
    is_channel = name in CHANNELS if isinstance(owner, Mark) else isinstance(owner, Value) and name == "formula"
    if not is_channel or value is None:
        return to_wire(value)
    return {"tree": tree_of(value)} if isinstance(value, str | Metric) else to_wire(np.atleast_1d(value))


def to_wire(value: Any) -> Any:
    """A block, a chart or anything in them as JSON, with formulas parsed."""
    if is_dataclass(value):
        return {"type": type(value).__name__} | {each.name: _field(value, each.name) for each in fields(value)}
    if isinstance(value, Mapping):
        return {key: to_wire(each) for key, each in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return to_wire(value.tolist())
    if isinstance(value, tuple | list):
        return [to_wire(each) for each in value]
    return number_to_wire(value) if isinstance(value, float) else value
