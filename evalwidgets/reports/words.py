"""A report's findings, cautions and methods, in plain words."""

import math

import numpy as np

from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.evaluation import Evaluation
from evalwidgets.core.formatting import format_count, format_metric, format_percent
from evalwidgets.core.subgroups import SMALL
from evalwidgets.core.wording import baseline_warning
from evalwidgets.panels.blocks import Note, When
from evalwidgets.panels.scene import Scene, describe_rule
from evalwidgets.panels.subject import Model

_SKEWED = 0.1
_MOST_NAMED = 8

_TIES = "Every distinct score is a threshold, tied scores move together, and every count shown is exact."
_AUC = "The AUC is the share of pairs of a positive and a negative row that are ranked rightly, with a tie as half."
_AVERAGE_PRECISION = "Average precision is the area under the precision–recall steps, without interpolation."
_FOLDS = "Intervals and tests over folds use Nadeau and Bengio's correction, since folds share training rows."
_AVERAGES = (
    "Each class is scored against the rest. A macro average weighs the classes alike, a weighted one by their size, "
    "and a micro average pools their counts."
)


def is_tuned(scene: Scene, model: Model) -> bool:
    """Whether a model's threshold was chosen on these rows."""
    return isinstance(model.result, Evaluation) and scene.holds(When("tuned", model.index, Note("")))


def _ranking(model: Model) -> Note:
    evaluation, auc = model.evaluation, model.evaluation.auc_interval()
    negative, positive = evaluation.labels
    if math.isnan(auc.value):
        return Note(auc.note, f"{model.name} cannot be judged on these rows.")
    headline = (
        f"{model.name} ranks a “{positive}” row ahead of a “{negative}” one {format_percent(auc.value)} of the time."
    )
    luck = " That could be chance." if auc.low <= 0.5 <= auc.high else ""
    return Note(f"That is its AUC: {auc!r}.{luck}", headline)


def _accuracy(scene: Scene, model: Model) -> Note:
    matrix = scene.matrix(model.index)
    accuracy = matrix.interval("accuracy")
    subject = "The classifier" if model.name == "Confusion matrix" else model.name
    if math.isnan(accuracy.value):
        return Note(accuracy.note)
    trivial = f"Always answering with the largest class gives {format_metric(matrix.metric('majority_baseline'))}."
    return Note(
        f"Its accuracy is {accuracy!r}. {trivial}", f"{subject} is right {format_percent(accuracy.value)} of the time."
    )


def _outcomes(scene: Scene, model: Model) -> str:
    matrix = scene.matrix(model.index)
    who = model.name if len(scene.subject.models) > 1 else "it"
    if len(matrix.labels) > 2:
        for worst in matrix.most_confused(1).to_dict("records"):
            mistake = f"“{worst['actual']}” for “{worst['predicted']}”"
            return f"Most often, {who} mistakes {mistake} ({format_count(worst['count'])} rows)."
        return f"On these rows, {who} makes no error."
    negative, positive = matrix.labels
    lead = "On these rows"
    if scene.edited(model.index):
        lead = "By the counts that were typed in"
    elif isinstance(model.result, Evaluation):
        rule = describe_rule(scene.threshold(model.index), model.result._sweep)
        lead = "Flagging nobody" if rule == "flag nobody" else f"Predicting “{positive}” when the score is {rule}"
    if scene.settings["prevalence"] is not None:
        lead += f", rescaled to a prevalence of {format_percent(scene.settings['prevalence'])}"
    found = f"{format_count(matrix.tp)} of the {format_count(matrix.tp + matrix.fn)} “{positive}” rows"
    flagged = f"{format_count(matrix.fp)} of the {format_count(matrix.fp + matrix.tn)} “{negative}” ones"
    return f"{lead}, {who} finds {found} and wrongly flags {flagged}."


def findings(scene: Scene, *, lead: bool) -> list[Note]:
    """What each model does at its threshold; with `lead`, after how good the first one is."""
    first, models = scene.pair[0], scene.subject.models
    opening = [_ranking(first) if isinstance(first.result, Evaluation) else _accuracy(scene, first)] if lead else []
    if len(models) > 2:
        best = scene.subject.comparison.summary(thresholds=scene.thresholds(models)).index[0]
        opening.append(Note(f"Of all {len(models)} models, {best} scores highest on these rows."))
    return [
        *opening,
        *(Note(_outcomes(scene, model)) for model in (models if len(models) <= _MOST_NAMED else scene.pair)),
    ]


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
    more = f" and {len(small) - _MOST_NAMED} more" if len(small) > _MOST_NAMED else ""
    named = ", ".join(small[:_MOST_NAMED]) + more
    return [f"Some subgroups have fewer than {SMALL} rows of a class, so their figures are rough: {named}."] * bool(
        small
    )


def cautions(scene: Scene) -> list[str]:
    """Skew, baselines that are not beaten, tuned thresholds and small groups."""
    models = scene.subject.models
    if not models:
        return []
    said = _skew(scene.counted(0)) + _small_groups(scene, models[0])
    for model in models:
        if warning := baseline_warning(scene.matrix(model.index)):
            said.append(f"{model.name}: {warning}" if len(models) > 1 else warning)
    if tuned := [model.name for model in models if is_tuned(scene, model)]:
        lead = f"For {', '.join(tuned)}, the" if len(models) > 1 else "The"
        said.append(f"{lead} threshold was chosen on these same rows, so the results at it are optimistic.")
    return said


def _of_scores(evaluation: Evaluation) -> list[str]:
    side, auc = "above" if evaluation.greater_is_positive else "below", evaluation.auc_interval()
    rule = f"A row is predicted “{evaluation.pos_label}” when its score is at or {side} the threshold."
    interval = auc.note if math.isnan(auc.low) else f"Its interval's method: {auc.method}."
    return [f"{rule} {_TIES}", f"{_AUC} {interval}", _AVERAGE_PRECISION]


def methods(scene: Scene) -> list[str]:
    """What was computed, and how."""
    subject, said = scene.subject, ["Intervals are at 95%, and a metric that would divide by zero is undefined, not 0."]
    if not subject.models:
        return [*said, _FOLDS]
    first, matrix = subject.models[0].result, scene.counted(0)
    said += _of_scores(first) if isinstance(first, Evaluation) else []
    said.append(
        matrix._no_intervals
        or "Proportions such as accuracy and sensitivity have Wilson intervals. Other metrics of the matrix have "
        "delta-method intervals."
    )
    if len(matrix.labels) > 2:
        said.append(_AVERAGES)
    if len(subject.models) > 1:
        comparison = subject.comparison
        tests = comparison.pairwise(thresholds=scene.thresholds(subject.models))
        said.append(
            f"The models are compared on the same rows, by paired tests ({tests['method'][0]} for the verdict"
            f"{', with Holm’s adjustment for the number of pairs' * (len(tests) > 1)}). "
            "“Cannot tell” does not mean that they are equally good."
        )
    if scene.settings["prevalence"] is not None:
        said.append("At another prevalence the two classes are reweighted. Intervals still rest on the real counts.")
    return said
