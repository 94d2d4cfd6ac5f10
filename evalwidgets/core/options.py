"""Checks on options that are single values, and on the total of the weights."""

import math
from collections.abc import Collection, Iterable
from numbers import Integral, Real

import numpy as np

from evalwidgets.core.columns import Floats, listing
from evalwidgets.core.errors import InputError


def number(argument: str, value: object) -> float:
    """A finite number."""
    if not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"{argument} must be a finite number, but is {value!r}.")
    return float(value)


def share(argument: str, value: object, *, zero: bool = False, one: bool = False) -> float:
    """A number between 0 and 1, with either end if allowed."""
    checked = number(argument, value)
    if not (0 < checked < 1 or (zero and checked == 0) or (one and checked == 1)):
        span = f"{'at least' if zero else 'above'} 0 and {'at most' if one else 'below'} 1"
        raise InputError(f"{argument} must be {span}, but is {value!r}. Write 90% as 0.9.")
    return checked


def whole(argument: str, value: object, least: int) -> int:
    """A whole number, no smaller than `least`."""
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{argument} must be a whole number, {least} or more, but is {value!r}.")
    return int(value)


def check_params(given: Iterable[str], known: Collection[str], taker: str) -> None:
    """Refuse a keyword that is neither an option of the call nor a parameter of what it computes."""
    for name in given:
        if name not in known:
            takes = f"only {', '.join(known)}" if known else "none"
            raise InputError(
                f"There is no option {name!r} here, and no such parameter: {taker} takes {takes}. Check its spelling."
            )


def check_total(weights: Floats, holder: str) -> None:
    """Refuse weights whose sum a float64 cannot count up to."""
    if np.nansum(np.minimum(weights, 2.0**54)) > 2**53:
        raise InputError(f"{holder} adds up to over 9e15, beyond exact counting. Divide the weights by a constant.")


def choice(argument: str, value: object, choices: Collection[str]) -> str:
    """One of a few words."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{argument} must be one of {listing(choices, 30)}, but is {value!r}.")
    return value
