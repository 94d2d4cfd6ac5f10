"""What can be asked only of scores that are probabilities."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from evalwidgets.core.bootstrap import Precision
from evalwidgets.core.distributions import wilson
from evalwidgets.core.options import choice, share, whole
from evalwidgets.core.ranking import Ranking


def brier(ranking: Ranking) -> float:
    """The mean squared error."""
    return float(np.average((ranking.scores.values - ranking.rows.truth) ** 2, weights=ranking.rows.weights))


def log_loss(ranking: Ranking) -> float:
    """The mean surprise at the true class."""
    rows, scores = ranking.rows, ranking.scores
    tiny = float(np.finfo(scores.dtype).eps)
    of_truth = np.where(rows.positive, scores.values, 1 - scores.values).clip(tiny, 1 - tiny)
    return float(np.average(-np.log(of_truth), weights=rows.weights))


def calibration(ranking: Ranking, bins: int, strategy: str, precision: Precision) -> pd.DataFrame:
    """The share of positives in each bin. Bins are cut between distinct scores, so row order cannot matter."""
    sweep, bins = ranking.sweep, whole("bins", bins, 1)
    flagged = sweep.tp + sweep.fp
    scores, rows, positives = sweep.thresholds[:0:-1], np.diff(flagged)[::-1], np.diff(sweep.tp)[::-1]
    if choice("strategy", strategy, ("quantile", "uniform")) == "quantile":
        places = np.floor((rows.cumsum() - rows / 2) * bins / flagged[-1])  # Each score goes where its middle row does.
    else:
        places = np.linspace(0, 1, bins + 1)[1:-1].astype(sweep.dtype).searchsorted(scores)
    starts = np.flatnonzero(np.diff(places, prepend=-1))
    summed, found, total = (np.add.reduceat(values, starts) for values in (scores * rows, positives, rows))
    why = ranking.rows.no_intervals
    low, high = (np.nan, np.nan) if why else wilson(found / total, total, precision.level)
    frame = pd.DataFrame(
        {"predicted": summed / total, "observed": found / total, "low": low, "high": high, "rows": total}
    )
    frame.attrs.update(method="unavailable" if why else "Wilson", note=why)
    return frame


def decision_curve(ranking: Ranking, thresholds: ArrayLike | None) -> pd.DataFrame:
    """The net benefit of the model and of the two rules that need none."""
    given = np.arange(1, 100) / 100 if thresholds is None else np.ravel(thresholds)
    risks = np.array([share("thresholds", risk, zero=True) for risk in given.tolist()])
    tp, fp, fn, tn = np.array([ranking.cells_at(risk) for risk in risks]).reshape(-1, 4).T
    total, odds = tp + fp + fn + tn, risks / (1 - risks)
    return pd.DataFrame(
        {
            "threshold": risks,
            "net_benefit": (tp - fp * odds) / total,
            "flag_everybody": (tp + fn - (fp + tn) * odds) / total,
            "flag_nobody": 0.0,
        }
    )
