"""What a user can change, in the form that travels to the browser: `Settings` in `frontend/src/store.ts`."""

import math
from collections.abc import Sequence
from typing import Literal, NotRequired, TypeAlias, TypedDict

WireNumber: TypeAlias = float | Literal["inf", "-inf"] | None
Normalize: TypeAlias = Literal["true", "pred", "all"] | None


def number_to_wire(value: float) -> WireNumber:
    """JSON has no infinity or NaN."""
    if math.isfinite(value):
        return float(value)
    return None if math.isnan(value) else "inf" if value > 0 else "-inf"


def number_from_wire(value: WireNumber) -> float:
    """The inverse of `number_to_wire`."""
    return math.nan if value is None else float(value)


class Constraint(TypedDict):
    """A limit that a threshold must keep."""

    metric: str
    bound: Literal["at_least", "at_most"]
    value: float


class Goal(TypedDict):
    """What a threshold is chosen for: a metric's key or "cost"."""

    objective: str
    constraint: Constraint | None


class Tuning(TypedDict):
    """A threshold that was chosen on these rows. It counts as tuned only while it is still the current one.

    A `goal` marks the browser's choice among the thresholds that it holds, which Python then makes exact.
    """

    threshold: WireNumber
    goal: Goal | None


class Edit(TypedDict):
    """A matrix typed over a model's own: all the `counts` of two classes, or of more, only the `cells` that differ.

    `classes` has each one's id and name, once any has been added, renamed or removed.
    """

    model: int
    counts: NotRequired[list[list[float]]]
    cells: NotRequired[dict[str, float]]
    classes: NotRequired[Sequence[tuple[int, int | str]]]


class Selection(TypedDict):
    """Rows to list: a cell of one model's matrix, or a segment of two models' disagreement."""

    part: str
    models: list[int]
    page: int


class Shared(TypedDict):
    """What linked views share."""

    thresholds: list[WireNumber]
    tuned: list[Tuning | None]
    edit: Edit | None
    costs: dict[str, float]
    class_costs: dict[str, float]  # With more than two classes: the cells that differ from 1 an error.
    prevalence: float | None
    selection: Selection | None
    choice: int
    exact: list[dict[str, WireNumber] | None]


class Display(TypedDict):
    """What each view keeps to itself."""

    normalize: Normalize
    medical: bool
    metric: str | None
    all_metrics: bool
    tab: str | None
    pair: Sequence[str | None] | None
    goal: Goal
    subset: Sequence[str] | None
    order: Literal["labels", "confusion"] | None
    against_rest: str | None


class Settings(Shared, Display):
    """All that a view depends on, besides its data."""


DEFAULT_DISPLAY = Display(
    normalize=None,
    medical=False,
    metric=None,
    all_metrics=False,
    tab=None,
    pair=None,
    goal=Goal(objective="youden", constraint=None),
    subset=None,
    order=None,
    against_rest=None,
)
