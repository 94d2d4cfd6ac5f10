"""A report's findings and cautions, in plain words."""

import math
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.estimate import Estimate
from evalwidgets.core.formatting import format_count, format_metric, format_percent
from evalwidgets.core.subgroups import SMALL
from evalwidgets.core.wording import baseline_warning
from evalwidgets.panels.blocks import Note
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.stored.story import models_of
from evalwidgets.panels.subject import Model
from evalwidgets.reports.decisions import Price, is_tuned, rule_of
from evalwidgets.reports.methods import REFIT, validation_notes
from evalwidgets.validation.cross_validation import CrossValidation
from evalwidgets.validation.parameter_roc import ParameterROC
from evalwidgets.validation.results import Holdout, Validation
from evalwidgets.validation.traces import shown

MOST_NAMED = 8
_SKEWED = 0.1


def sentence(note: Note) -> str:
    """A still note as plain text."""
    return f"{note.headline} {note.text}".strip()


def series(names: Sequence[str]) -> str:
    """Names as in "A, B and C", cut short if there are many."""
    if len(names) > MOST_NAMED:
        names = [*names[:MOST_NAMED], f"{len(names) - MOST_NAMED:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def named(scene: Scene) -> tuple[Model, ...]:
    """The models that get words of their own: all, or of very many those on show."""
    return scene.subject.models if len(scene.subject.models) <= MOST_NAMED else scene.pair


def merits(scene: Scene) -> "pd.Series[float]":
    """Each model's AUC, or its accuracy if some have no threshold, best first."""
    comparison = scene.subject.comparison
    return comparison.summary(thresholds=scene.thresholds(scene.subject.models))[
        "auc" if comparison.has_scores else "accuracy"
    ]


def _order(scene: Scene) -> list[Note]:
    """The models from best to worst, and which of them the first is shown to beat."""
    found = merits(scene)
    if found.isna().any():
        return []
    best, *others = found.index
    measure = "AUC" if found.name == "auc" else "accuracy"
    leaders = list(found.index[found == found.iloc[0]])
    headline = (
        f"{series(leaders)} {'share' if leaders[1:] else 'has'} the highest {measure} of the {len(found)} models."
    )
    pairs = scene.subject.comparison.pairwise(thresholds=scene.thresholds(scene.subject.models))
    settled = pairs[(pairs["p_holm"] < 0.05) & ((pairs["a"] == best) | (pairs["b"] == best))]
    beaten = [name for name in others if name in {*settled["a"], *settled["b"]}]
    order = series([f"{name} ({format_metric(value)})" for name, value in found.items()])
    over = "all the others" if beaten == others else series(beaten) if beaten else "none of the others"
    return [Note(f"The order is {order}. The tests show that {best} is ahead of {over}.", headline)]


def _quoted(estimate: Estimate) -> str:
    """Why an interval is missing is among the cautions."""
    return format_metric(estimate.value) if math.isnan(estimate.low) else repr(estimate)


def _ranking(model: Model) -> Note:
    evaluation, auc = model.evaluation, model.evaluation.auc_interval()
    negative, positive = evaluation.labels
    if math.isnan(auc.value):
        return Note(auc.note, f"{model.name} cannot be judged on these rows.")
    headline = (
        f"{model.name} ranks “{positive}” rows ahead of “{negative}” ones {format_percent(auc.value)} of the time."
    )
    luck = " That could be chance." if auc.low <= 0.5 <= auc.high else ""
    return Note(f"That is its AUC: {_quoted(auc)}.{luck}", headline)


def _accuracy(scene: Scene, model: Model) -> Note:
    matrix = scene.matrix(model.index)
    accuracy = matrix.interval("accuracy")
    name = "The classifier" if isinstance(scene.subject.result, ConfusionMatrix) else model.name
    if math.isnan(accuracy.value):
        return Note(accuracy.note, "There is nothing to judge.")
    trivial = f"Always answering with the largest class gives {format_metric(matrix.metric('majority_baseline'))}."
    typed = ", by the counts that were typed in" if scene.edited(model.index) and model.has_rows else ""
    headline = f"{name} is right {format_percent(accuracy.value)} of the time{typed}."
    return Note(f"Its accuracy is {_quoted(accuracy)}. {trivial}", headline)


def _deeds(matrix: ConfusionMatrix, who: str, lead: str) -> str:
    """The commonest mistake, or with two classes what is found and what is wrongly flagged."""
    if len(matrix.labels) > 2:
        for worst in matrix.most_confused(1).to_dict("records"):
            mistake = f"“{worst['actual']}” for “{worst['predicted']}”"
            rows = "1 row" if worst["count"] == 1 else f"{format_count(worst['count'])} rows"
            return f"Most often, {who} mistakes {mistake} ({rows})."
        return f"On these rows, {who} makes no error."
    negative, positive = matrix.labels
    deeds = [
        f"{verb} {format_count(count)} of the {format_count(size)} “{label}” rows"
        for verb, count, size, label in (
            ("finds", matrix.tp, matrix.tp + matrix.fn, positive),
            ("wrongly flags", matrix.fp, matrix.fp + matrix.tn, negative),
        )
        if size
    ]
    return f"{lead}, {who} {' and '.join(deeds)}." if deeds else ""


def _outcomes(scene: Scene, model: Model) -> str:
    matrix, lead = scene.matrix(model.index), "On these rows"
    who = model.name if len(scene.subject.models) > 1 else "it"
    if len(matrix.labels) > 2:
        return _deeds(matrix, who, lead)
    if scene.edited(model.index):
        lead = "By the counts that were typed in"
    elif rule := rule_of(scene, model):
        lead = (
            "Flagging nobody" if rule == "flag nobody" else f"Predicting “{matrix.labels[1]}” when the score is {rule}"
        )
    said = _deeds(scene.edited(model.index) or scene.counted(model.index), who, lead)
    if (prevalence := scene.settings["prevalence"]) is not None and matrix.tp + matrix.fp:
        right = format_percent(matrix.metric("precision"))
        said += f" At a prevalence of {format_percent(prevalence)}, {right} of its flags would be right."
    return said


def _cost(scene: Scene, model: Model, price: Price) -> Note:
    lead = "Cost:" if isinstance(scene.subject.result, ConfusionMatrix) else f"Cost of {model.name}:"
    if math.isnan(price.total):
        return Note("unknown, since typed counts have no rows to take their costs from.", lead)
    mean = "" if math.isnan(price.mean) else f", or {format_metric(price.mean)} a row"
    text, other = f"{format_count(price.total)} in all{mean}.", format_count(price.least_total)
    if price.least_rule and model.scored:
        text += f" The least on these rows, which is optimistic, is {other} ({price.least_rule})."
    elif price.least_rule:
        text += f" Predicting {price.least_rule} gives {other}."
    return Note(text, lead)


def held_out(result: Any) -> dict[str, ConfusionMatrix]:
    """Each model's matrix on rows that it was not trained on. A curve has none."""
    return {each.name: each.matrix for each in models_of(result) if isinstance(each, Holdout | CrossValidation)}


def _main_figure(result: Validation) -> Note:
    measure, estimate, kind = result._measure(None), result.interval(), result._figure_kind
    if measure.key != "accuracy" or math.isnan(estimate.value):
        return Note(f"{_quoted(estimate)}.", f"{kind.capitalize()} {measure.word}:")
    headline = f"{result.name} is right {format_percent(estimate.value)} of the time on rows it was not trained on."
    return Note(f"That is its {kind} accuracy: {_quoted(estimate)}.", headline)


def _of_validation(result: Any, verdicts: Sequence[Note]) -> list[Note]:
    """The main figure, or else the view's verdict, and what each model finds."""
    if isinstance(result, ParameterROC):
        matrix = result.matrix(result.best)
        found, flagged = (format_percent(matrix.metric(key)) for key in ("recall", "fpr"))
        text = f"It finds {found} of the positives and wrongly flags {flagged} of the negatives."
        return [Note(text, f"The best balance (Youden’s J) is at {result.param_name}={shown(result.best)}.")]
    opening = [*verdicts]
    if isinstance(result, Validation):
        opening = [_main_figure(result), *map(Note, result._gap_lines)]
    matrices = held_out(result)
    lead = "On the validation rows"
    deeds = (_deeds(matrix, name if len(matrices) > 1 else "it", lead) for name, matrix in matrices.items())
    return [*opening, *map(Note, islice(deeds, MOST_NAMED))]


def findings(scene: Scene, verdicts: Sequence[Note], prices: Mapping[str, Price]) -> list[Note]:
    """The view's verdicts or how good its one model is, then what each model does and costs at its threshold."""
    if not scene.subject.models:
        return _of_validation(scene.subject.result, verdicts)
    first = scene.pair[0]
    opening = [*verdicts] or [_ranking(first) if first.scored else _accuracy(scene, first)]
    if len(scene.subject.models) > len(scene.pair) == 2:
        opening = _order(scene) + opening
    outcomes = [Note(text) for model in named(scene) if (text := _outcomes(scene, model))]
    return [*opening, *outcomes, *(_cost(scene, m, prices[m.name]) for m in named(scene) if prices)]


def _skew(matrix: ConfusionMatrix) -> list[str]:
    sizes = np.asarray(matrix.counts).sum(axis=1)
    if not sizes.min() or sizes.min() / sizes.sum() >= 2 * _SKEWED / len(sizes):
        return []
    rarest = f"only {format_percent(sizes.min() / sizes.sum())} of the rows are “{matrix.labels[sizes.argmin()]}”"
    return [f"The classes are skewed: {rarest}. Accuracy says little about that class; read sensitivity and precision."]


def _small_groups(scene: Scene, model: Model) -> list[str]:
    if scene.by is None:
        return []
    groups = model.evaluation.by(scene.by, threshold=scene.threshold(model.index), metrics=[])
    small = [f"“{name}”" for name in groups.index[groups["small"]]]
    if not small:
        return []
    return [f"Some subgroups have fewer than {SMALL} rows of a class, so their figures are rough: {series(small)}."]


def _unbeaten(matrices: Mapping[str, ConfusionMatrix]) -> list[str]:
    warnings = {name: baseline_warning(matrix) for name, matrix in matrices.items()}
    return [f"{name}: {text}" if len(matrices) > 1 else text for name, text in warnings.items() if text]


def cautions(scene: Scene) -> list[str]:
    """Skew, baselines that are not beaten, tuned thresholds and small groups."""
    models = scene.subject.models
    if not models:
        matrices = held_out(scene.subject.result)
        skew = _skew(next(iter(matrices.values()))) if matrices else []
        return [*_unbeaten(matrices), *skew, *(note for note in validation_notes(scene) if not note.startswith(REFIT))]
    said = _skew(scene.counted(0) if models[0].has_rows else scene.matrix(0)) + _small_groups(scene, models[0])
    said += _unbeaten({model.name: scene.matrix(model.index) for model in models})
    if tuned := [model.name for model in models if is_tuned(scene, model)]:
        lead = f"For {series(tuned)}, the" if len(models) > 1 else "The"
        said.append(f"{lead} threshold was chosen on these same rows, so the results at it are optimistic.")
    return said
