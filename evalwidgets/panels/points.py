"""The numbers that a chart's formulas may name, over some operating points. `frontend/src/model.ts` is its twin."""

from collections.abc import Mapping

import numpy as np

from evalwidgets.core.columns import Floats
from evalwidgets.core.formula import CELLS

Variables = dict[str, Floats]

NEAR_CHEAPEST = 0.05


def priced(real: Variables, points: Variables, costs: Mapping[str, float], prevalence: float | None) -> Variables:
    """The counts as they are and at a prevalence, with what they cost."""
    positives, negatives = real["tp"] + real["fn"], real["fp"] + real["tn"]
    total = positives + negatives
    up = down = np.ones_like(total)
    with np.errstate(all="ignore"):
        if prevalence is not None:
            up, down = prevalence * total / positives, (1 - prevalence) * total / negatives
        scales = {"tp": up, "fn": up, "fp": down, "tn": down}
        cost = sum(costs[cell] * points.get(f"amount_{cell}", real[cell]) * scales[cell] for cell in CELLS) / total
        slope = (costs["fp"] - costs["tn"]) * negatives * down / ((costs["fn"] - costs["tp"]) * positives * up)
        by_row = any(name.startswith("amount_") for name in points)
        return {
            **{cell: real[cell] * scales[cell] for cell in CELLS},
            **{f"real_{cell}": real[cell] for cell in CELLS},
            "threshold": points["threshold"],
            "beyond": points["beyond"],
            "cost": cost,
            "cost_slope": slope * np.nan if by_row else slope,
        }


def cheapest(variables: Variables, *, near: bool) -> Variables:
    """The cheapest point; or with `near`, the unbroken run around it that costs little more."""
    cost = variables["cost"]
    best = int(np.argmax(cost <= cost.min() + 1e-13 * abs(cost.min())))
    dear = np.flatnonzero(cost > cost[best] + NEAR_CHEAPEST * abs(cost[best]))
    run = slice(dear[dear < best].max(initial=-1) + 1, dear[dear > best].min(initial=len(cost)))
    return {name: column[run if near else slice(best, best + 1)] for name, column in variables.items()}


def as_steps(variables: Variables, far_end: float) -> Variables:
    """Each point at its own threshold, and again at the next score, or at `far_end` where there is none."""
    ends = np.c_[variables["threshold"], np.where(np.isnan(variables["beyond"]), far_end, variables["beyond"])]
    return {name: column.repeat(2) for name, column in variables.items()} | {"threshold": ends.ravel()}
