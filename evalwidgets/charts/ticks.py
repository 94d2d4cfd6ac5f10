"""Round ticks for a linear axis. `frontend/src/chart/scales.ts` picks the same ones."""

import math
from dataclasses import replace

import numpy as np

from evalwidgets.charts.description import Axis
from evalwidgets.core.columns import Floats
from evalwidgets.core.formatting import MINUS, significant

_SLACK = 1e-9


def tick_label(value: float, *, percent: bool = False) -> str:
    """A tick's value, without the noise that adding up steps leaves."""
    text = f"{significant(100 * value, 12)}%" if percent else significant(value, 12)
    return MINUS + text[1:] if text.startswith("-") else text


def _round_step(span: float) -> float:
    power = 10.0 ** math.floor(math.log10(span / 5))
    return power * next((factor for factor in (1, 2, 5) if span / (factor * power) <= 6), 10)


def round_ticks(
    low: float, high: float, *, percent: bool = False, step: float | None = None
) -> tuple[tuple[float, str], ...]:
    """About five ticks, a step of 1, 2 or 5 times a power of ten apart."""
    step = step or _round_step(high - low)
    counts = range(math.ceil(low / step - _SLACK), math.floor(high / step + _SLACK) + 1)
    return tuple((count * step, tick_label(count * step, percent=percent)) for count in counts)


def fit(axis: Axis, values: Floats) -> Axis:
    """The axis with the domain and ticks that it left open filled in."""
    finite = values[np.isfinite(values)]
    low, high = axis.domain or (finite.min(initial=0), finite.max(initial=0))
    high = 1 if low == high else high
    step = _round_step(high - low)
    if axis.domain is None:
        low, high = math.floor(low / step + _SLACK) * step, math.ceil(high / step - _SLACK) * step
    ticks = round_ticks(low, high, percent=axis.percent, step=step) if axis.ticks is None else axis.ticks
    return replace(axis, domain=(low, high), ticks=ticks)
