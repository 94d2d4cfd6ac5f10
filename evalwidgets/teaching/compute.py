"""The exercise in which a student works out a metric by hand."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.errors import InputError
from evalwidgets.core.metrics import Metric, find_metric
from evalwidgets.core.wording import sentence
from evalwidgets.panels.blocks import Block, Card, Check, Matrix, Note, Row, Stack
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.sections import Focus
from evalwidgets.panels.twins import matrix_grid
from evalwidgets.teaching.exercise import Exercise, Judgement, Unreadable, drawn_matrix, generator, two_classes
from evalwidgets.teaching.misconceptions import diagnose, slips
from evalwidgets.teaching.working import formula, in_words, worked
from evalwidgets.validation.measures import mid_sentence

_NUMBER = r"-?(?:\d+[.,]?\d*|[.,]\d+)"
# Two decimals are asked for, so every slip must lead somewhere that two decimals can tell from the answer.
_CLOSE, _APART = 0.00501, 0.012
_ROUNDED_STEPS = 0.05  # As when a prevalence of 0.105 goes into a lift as 0.11.
_UNLIKE = ConfusionMatrix.from_counts(tp=101, fp=37, fn=13, tn=251)


class _Reading(NamedTuple):
    value: float
    decimals: int

    def matches(self, value: float) -> bool:
        return abs(self.value - value) <= _CLOSE * min(1, 10 * abs(value)) + 1e-12

    def rounds(self, value: float) -> bool:
        return abs(self.value - value) < 10.0**-self.decimals


def _read(entry: str) -> _Reading | None:
    """A decimal, a percentage or a fraction."""
    found = re.fullmatch(rf"({_NUMBER})(%|/({_NUMBER}))?", entry.replace("−", "-").replace(" ", ""))
    if not found:
        return None
    top, bottom = found[1].replace(",", "."), float((found[3] or ("100" if found[2] else "1")).replace(",", "."))
    decimals = 12 if found[3] else len(top.partition(".")[2]) + 2 * bool(found[2])
    return _Reading(float(top) / bottom, decimals) if bottom else None


class MetricExercise(Exercise):
    """Work out a metric from a confusion matrix, to two decimals, as a percentage or as a fraction.

    Parameters
    ----------
    metric : str or Metric
    matrix : ConfusionMatrix or array-like, optional
        `[[TN, FP], [FN, TP]]`. By default one is drawn from `seed`, such that no common slip gives the right answer.
    labels : (negative, positive), optional
        The classes of a drawn matrix.
    prompt : str, optional
        Your own words, to stand before the question.
    seed : int or str
        A student's name or number gives that student's own counts.

    Examples
    --------
    >>> import evalwidgets as ew
    >>> exercise = ew.MetricExercise("specificity", [[45, 5], [10, 40]])
    >>> exercise.check("90%"), exercise.solved
    (Right. Specificity = TN / (TN + FP) = 45 / (45 + 5) = 0.900., True)
    """

    def __init__(
        self,
        metric: str | Metric,
        matrix: ConfusionMatrix | ArrayLike | None = None,
        *,
        labels: Sequence[Any] | None = None,
        prompt: str | None = None,
        seed: int | str = 0,
        layout: Any = None,
    ) -> None:
        self._asked = asked = find_metric(metric)

        # Some "slips" are the metric itself by another road, as F-beta is F1.
        harmless = {name for value, name in slips(asked, _UNLIKE) if math.isclose(value, _UNLIKE.metric(asked))}

        def tells_slips_apart(drawn: ConfusionMatrix) -> bool:
            right = drawn.metric(asked)
            return not any(abs(value - right) < _APART for value, name in slips(asked, drawn) if name not in harmless)

        stream = generator(seed, "metric", asked.key, prompt)
        given = drawn_matrix(stream, labels, tells_slips_apart) if matrix is None else two_classes(matrix)
        if math.isnan(given.metric(asked)):
            raise InputError(
                f"{asked.label} is undefined for this matrix. {sentence(asked, given)} Choose other counts."
            )
        positive = "" if given.labels[1] == "positive" else f" The positive class is “{given.labels[1]}”."
        question = f"{prompt or ''} What is the {mid_sentence(asked.label)} of this classifier?{positive}".strip()
        super().__init__(given, question, layout=layout)

    def _lay_out(self, focus: Focus) -> Block:
        form = Note("Give two decimals, a percentage or a fraction.")
        asking = Stack((Note(self._question, tone="verdict"), form, Check(f"{self._asked.short_label} =")))
        return Card("Exercise", "work it out", (), (Row((matrix_grid(Matrix(0), focus.scene), asking), (330, 330)),))

    def _give(self, answer: Any) -> dict[str, object]:
        return {"entry": f"{answer:.12f}".rstrip("0") if isinstance(answer, float) else str(answer)}

    def _judge(self, scene: Scene) -> Judgement | Unreadable:
        asked, matrix = self._asked, scene.counted(0)
        reading, right = _read(str(scene.settings.get("entry", ""))), matrix.metric(asked)
        if reading is None:
            return Unreadable("Type a number such as 0.75, 75% or 3/4.")
        if reading.matches(right):
            return Judgement(True, worked(asked, matrix))
        slip = diagnose(asked, matrix, reading.matches)
        if not slip and _Reading(reading.value / 100, reading.decimals).matches(right):
            return Unreadable("If that is a percentage, add the % sign.")
        if not slip and reading.rounds(right) and reading.decimals:
            return Unreadable("That is close. Give one more decimal.")
        shares = asked._proportion
        hint = f"{asked.short_label} is {formula(asked)}."
        if shares:
            part = in_words(shares.part).removeprefix("the ")
            hint = f"Take {in_words(shares.whole)}, and ask what share of them are {part}."
        elif not slip and math.isclose(reading.value, right, rel_tol=_ROUNDED_STEPS):
            slip = "That is close. If you rounded a step on the way, keep more of its decimals."
        remark = slip or "No common slip gives that, so check which cells you used, and the arithmetic."
        return Judgement(False, remark, hint, (worked(asked, matrix), sentence(asked, matrix)))
