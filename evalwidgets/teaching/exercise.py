"""What all exercises share: a seed, a question, and help that grows with each wrong answer."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import traitlets

from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.errors import InputError
from evalwidgets.panels.blocks import Block, Note, Query, Stack
from evalwidgets.panels.scene import Scene
from evalwidgets.widgets.single import ModelWidget

_DRAWS = 500


class Judgement(NamedTuple):
    """Whether an answer is right, and what to say of it. A wrong one carries its hint and the worked answer's lines."""

    right: bool
    remark: str
    hint: str = ""
    solution: Sequence[str] = ()


class Unreadable(NamedTuple):
    """An entry that is no answer at all, and so costs no attempt."""

    remark: str


class Feedback(str):
    """What `check` says. It is text, and shows without quotation marks."""

    def __repr__(self) -> str:
        return str(self)


def generator(seed: object, *context: object) -> np.random.RandomState:
    """A stream that is the same everywhere for one seed, and differs between exercises that share it."""
    if not isinstance(seed, int | str | np.integer):
        raise InputError(f"seed must be a whole number or text, such as a student's name, but is {seed!r}.")
    text = " ".join(str(part) for part in (str(seed).strip().casefold(), *context))
    return np.random.RandomState(list(hashlib.sha256(text.encode()).digest()))


def class_names(labels: Sequence[Any] | None) -> Sequence[Any]:
    """The two classes of a drawn example, negative first."""
    return ConfusionMatrix.from_counts(tp=0, fp=0, fn=0, tn=0, labels=labels or ("negative", "positive")).labels


def drawn_matrix(
    stream: np.random.RandomState, labels: Sequence[Any] | None, suits: Callable[[ConfusionMatrix], bool]
) -> ConfusionMatrix:
    """A matrix of a passable classifier, with small numbers that suit the exercise; the last one drawn if none does."""
    for _ in range(_DRAWS):
        tp, fp, fn, tn = (int(stream.randint(*span)) for span in ((12, 60), (4, 30), (3, 22), (40, 160)))
        matrix = ConfusionMatrix.from_counts(tp=tp, fp=fp, fn=fn, tn=tn, labels=class_names(labels))
        if suits(matrix):
            break
    return matrix


def two_classes(matrix: object) -> ConfusionMatrix:
    """A teacher's own matrix."""
    checked = matrix if isinstance(matrix, ConfusionMatrix) else ConfusionMatrix(np.asarray(matrix))
    if len(checked.labels) != 2:
        raise InputError(f"An exercise needs two classes, but matrix has {len(checked.labels)}. Use its one_vs_rest.")
    return checked


class Exercise(ModelWidget):
    """A question that checks its own answers. The answer is worked out in Python, and is never in the page."""

    solved = traitlets.Bool(read_only=True, help="Whether a right answer has been given.")
    attempts = traitlets.Int(read_only=True, help="How many answers have been checked, up to the first right one.")

    def __init__(self, result: object, question: str, **options: Any) -> None:
        self._question, self._slips, self._saw_solution = question, list[str](), False
        super().__init__(result, link=None, **options)

    def _judge(self, scene: Scene) -> Judgement | Unreadable:
        raise NotImplementedError

    def _give(self, answer: Any) -> dict[str, object]:
        """Put an answer from Python where the page would have put it, and return any setting that holds it."""
        raise NotImplementedError

    def _respond(self, scene: Scene) -> list[Note]:
        outcome = self._judge(scene)
        if isinstance(outcome, Unreadable):
            return [Note(outcome.remark, tone="caution")]
        notes = [
            Note(outcome.remark, "Right." if outcome.right else "Not yet.", "verdict" if outcome.right else "caution")
        ]
        if self.solved:
            return notes
        attempts = self.attempts + 1
        if not outcome.right:
            self._slips.append(outcome.remark)
            self._saw_solution = attempts >= 3
            if attempts >= 2:
                notes.append(Note(outcome.hint, "Hint:"))
            if self._saw_solution:
                notes += [Note(outcome.solution[0], "Worked answer:"), *map(Note, outcome.solution[1:])]
        self.set_trait("attempts", attempts)
        self.set_trait("solved", outcome.right)
        return notes

    def _answer(self, query: Query, scene: Scene) -> Block:
        return Stack(tuple(self._respond(scene))) if query.name == "check" else super()._answer(query, scene)

    def check(self, answer: Any = None) -> str:
        """Check an answer, as the button does: a value, counts or a threshold. By default, what the widget shows.

        The first wrong answer gets its misconception by name, the second a hint too, and the third the worked answer.

        >>> import evalwidgets as ew
        >>> ew.MetricExercise("recall", [[50, 10], [5, 15]]).check(0.6)
        Not yet. That is precision: you divided by the predicted positives.
        """
        scene = self._scene({} if answer is None else self._give(answer))
        return Feedback("\n".join(f"{note.headline} {note.text}".strip() for note in self._respond(scene)))

    @property
    def outcome(self) -> dict[str, Any]:
        """For a teacher: the `question`, `solved`, `attempts`, whether the student `saw_solution`, and the `mistakes`.

        >>> import evalwidgets as ew
        >>> exercise = ew.MetricExercise("recall", [[50, 10], [5, 15]])
        >>> _ = exercise.check("15/20")
        >>> exercise.outcome["solved"], exercise.outcome["attempts"]
        (True, 1)
        """
        progress = {"solved": self.solved, "attempts": self.attempts, "saw_solution": self._saw_solution}
        return {"question": self._question, **progress, "mistakes": list(self._slips)}
