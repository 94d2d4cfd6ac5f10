"""Charts that make sense only for scores that are probabilities."""

from collections.abc import Sequence

import pandas as pd

from evalwidgets.charts.curves import ENDS, UNIT, Series, corner_figure, guide
from evalwidgets.charts.decisions import threshold_rule
from evalwidgets.charts.description import Axis, Chart, Line, Mark, Phrase, Point, Rule, Text, Value
from evalwidgets.core.evaluation import Evaluation
from evalwidgets.core.formatting import format_metric

_NET_BENEFIT = "(tp - fp * threshold / (1 - threshold)) / n"


def _own_prevalence(model: int) -> Text:
    return Text(label="", detail=(Phrase("unweighted", model),), color="muted", corner="top-right")


def reliability(evaluation: Evaluation) -> pd.DataFrame:
    """Bins of equal size, unless positives are so rare that those would leave the high probabilities unseen."""
    bins, highest = evaluation.calibration(), evaluation._sweep.thresholds[1]
    return evaluation.calibration(strategy="uniform") if highest > max(0.5, 2 * bins["predicted"].max()) else bins


def calibration_chart(models: Sequence[Series]) -> Chart:
    """How often each predicted probability came true, with an interval on each bin."""
    marks: list[Mark] = [guide(ENDS, ENDS, "calibrated"), _own_prevalence(models[0].index)]
    reach = 0.0
    for each in models:
        evaluation, bins = each.evaluation, reliability(each.evaluation)
        reach = max(reach, bins[["predicted", "observed", "high"]].max().max())
        x, y, low, high = (bins[column].to_numpy(float) for column in ("predicted", "observed", "low", "high"))
        scores = f"Brier {format_metric(evaluation.brier)}", f"· log loss {format_metric(evaluation.log_loss)}"
        marks += [
            Line(x=x, y=y, style="thin", color=each.color),
            Point(x=x, y=y, low=low, high=high, color=each.color),
            corner_figure(models, each, *scores, "top-left"),
        ]
    domain = (0.0, 1.15 * reach) if 0 < reach < 0.5 else UNIT
    axes = Axis("Predicted probability", domain), Axis("Share really positive", domain)
    return Chart("Reliability curve", *axes, tuple(marks))


def decision_chart(models: Sequence[Series]) -> Chart:
    """Net benefit against the risk at which one would act, beside the two rules that need no model."""
    curves = [each.evaluation.decision_curve() for each in models]
    risks, model, sweep = curves[0]["threshold"].to_numpy(), models[0].index, models[0].evaluation._sweep
    marks: list[Mark] = [
        guide(risks, curves[0]["flag_everybody"].to_numpy(), "flag everybody"),
        Rule(y=0.0, color="faint", label="flag nobody"),
        *(
            Line(
                x=risks, y=curve["net_benefit"].to_numpy(), color=each.color, label=each.name if len(models) > 1 else ""
            )
            for each, curve in zip(models, curves, strict=True)
        ),
    ]
    if len(models) == 1:
        benefit = ("Net benefit ", Value(_NET_BENEFIT, model, at="counted"))
        marks += [threshold_rule(model), Text(label=benefit, color=models[0].color, corner="top-right")]
    most = sweep.positives / (sweep.positives + sweep.negatives) or 1
    benefits = Axis("Net benefit", (-0.2 * most, 1.15 * most))
    return Chart("Decision curve", Axis("Risk threshold", UNIT), benefits, (*marks, _own_prevalence(model)), 0.7, "x")
