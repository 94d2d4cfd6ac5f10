"""The heading of a view, and the cautions that stand wherever its numbers do."""

from collections.abc import Sequence

from evalwidgets.charts.curves import shorten
from evalwidgets.charts.description import Phrase, Value
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.formatting import format_count, format_percent
from evalwidgets.panels.blocks import Block, Button, Note, Retune, ThresholdBox, When
from evalwidgets.panels.scene import Scene, describe_threshold
from evalwidgets.panels.settings import number_from_wire, number_to_wire
from evalwidgets.panels.subject import Model


def describe_rows(scene: Scene, model: Model) -> str:
    """How many rows there are, and which class is the positive one."""
    matrix, result = scene.counted(model.index), scene.subject.result
    positive = f"positive class “{shorten(matrix.labels[1], 40)}”"
    if isinstance(result, ConfusionMatrix):
        # Its totals are in the margins, and change as it is edited.
        return "" if matrix.labels[1] == "positive" else positive
    total = matrix.tp + matrix.fp + matrix.fn + matrix.tn
    weight = "" if total == result.n_rows else f" of total weight {format_count(total)}"
    return f"{format_count(result.n_rows)} rows{weight} · {positive} ({format_percent(matrix.metric('prevalence'))})"


def threshold_box(model: Model, lead: str) -> ThresholdBox:
    """A box whose label ends in the direction of the rule."""
    return ThresholdBox(model.index, f"{lead} {'≥' if model.evaluation.greater_is_positive else '≤'}")


def data_notes(scene: Scene) -> list[Block]:
    """What is doubtful about the rows themselves, such as that some were dropped."""
    result = scene.subject.result
    if not isinstance(result, ConfusionMatrix):
        return [Note(text, tone="caution") for text in result.notes]
    dropped = f"Rows dropped for missing values: {format_count(result.n_dropped)}."
    return [Note(dropped, tone="caution")] if result.n_dropped else []


def _better_start(scene: Scene, model: Model, subject: str) -> list[Block]:
    """An offer of Youden's best, where the starting threshold flags nobody or everybody."""
    evaluation, index = model.evaluation, model.index
    sweep, start = evaluation._sweep, number_from_wire(scene.start["thresholds"][index])
    place = sweep.index_at(start)
    if 0 < place < len(sweep) - 1:
        return []
    headline = f"{subject} of {describe_threshold(start, sweep)} flags {'everybody' if place else 'nobody'}."
    best = evaluation.best_threshold() if sweep.positives and sweep.negatives else start
    if not 0 < sweep.index_at(best) < len(sweep) - 1:
        return [When("trivial", index, Note("No other does better on these rows.", headline, "caution"))]
    text = describe_threshold(best, sweep)
    offer = Retune(index, f"Use {text}", number_to_wire(best))
    advice = f"Sensitivity and specificity are best balanced (Youden's J) at {text}."
    return [When("trivial", index, Note(advice, headline, "caution", offer))]


def what_if(model: Model, owner: str) -> list[Block]:
    """The caution over an edited matrix, unless its counts were typed to begin with."""
    typed, back = "These counts were typed in, and are not the data's.", Button("Back to the data", {"edit": None})
    caution = Note(typed, f"{owner} What if?".strip(), "caution", back)
    return [When("edited", model.index, caution)] if model.has_rows else []


def threshold_notes(scene: Scene, models: Sequence[Model], *, to_tuning: bool = False) -> list[Block]:
    """The cautions that come and go as thresholds move, cells are edited and the prevalence is set."""
    first = models[0].index
    rescaled = (
        "Counts are rescaled to ",
        Value("prevalence", first, "percent"),
        " positives. That adds no evidence, so intervals still rest on the real counts.",
    )
    own = Button("Use the real one", {"prevalence": None})
    notes: list[Block] = [When("reweighted", first, Note(rescaled, "Another prevalence.", "caution", own))]
    for model in models:
        index = model.index
        owner = f"{model.name}: " if len(models) > 1 else ""
        notes += what_if(model, owner.strip())
        notes.append(Note((Phrase("baseline_warning", index),), owner.strip(), "caution"))
        if model.scored:
            notes += _better_start(scene, model, f"For {model.name}, a threshold" if owner else "A threshold")
            whose = f"The threshold of {model.name}" if owner else "The threshold"
            flattered = f"{whose} was chosen on these same rows, so the results at it are optimistic."
            check = Button("By how much?", {"tab": "threshold"}) if to_tuning else None
            notes.append(When("tuned", index, Note(flattered, action=check)))
    return notes
