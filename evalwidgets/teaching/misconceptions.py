"""What a student probably did to arrive at a wrong answer. Nothing here is written for one metric alone."""

from collections.abc import Callable, Iterator

from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.metrics import METRICS, Metric
from evalwidgets.teaching.working import counts_of, formula, in_words, spoken


def _difference(asked: Metric, given: Metric) -> str:
    """How the metric that was worked out differs from the one that was asked for."""
    wanted, used = asked._proportion, given._proportion
    if not (wanted and used):
        return f"it is {formula(given)}"
    if used.whole == wanted.whole:
        return f"you counted {in_words(used.part)}"
    if used.part == wanted.part:
        return f"you divided by {in_words(used.whole)}"
    return f"you counted {in_words(used.part)} and divided by {in_words(used.whole)}"


def _mistaken(asked: Metric, given: Metric, matrix: ConfusionMatrix) -> tuple[float, str]:
    article = "the " * given.short_label.endswith(("rate", "ratio", "baseline", "flagged"))
    return matrix.metric(given), f"That is {article}{spoken(given)}: {_difference(asked, given)}."


def _nearness(asked: Metric, other: Metric) -> int:
    wanted, used = asked._proportion, other._proportion
    return (wanted.part == used.part) + (wanted.whole == used.whole) + 1 if wanted and used else 0


def neighbours(asked: Metric) -> list[Metric]:
    """The table's other metrics, those most easily taken for this one first."""
    return sorted(
        (other for other in METRICS.values() if other._tree != asked._tree), key=lambda other: -_nearness(asked, other)
    )


def slips(asked: Metric, matrix: ConfusionMatrix) -> Iterator[tuple[float, str]]:
    """The values that common slips lead to, each with its name, the likeliest first."""
    tp, fp, fn, tn = counts_of(matrix).values()
    if asked.key in ("f1", "fbeta"):
        mean = (matrix.metric("precision") + matrix.metric("recall")) / 2
        yield mean, "That is the plain mean of precision and sensitivity, not the harmonic one."
    others = neighbours(asked)
    yield from (_mistaken(asked, other, matrix) for other in others if other._proportion)
    yield float(asked._compute(tp, fn, fp, tn)), "You swapped the false positives and the false negatives."
    yield float(asked._compute(tn, fn, fp, tp)), f"You took “{matrix.labels[0]}” for the positive class."
    right = matrix.metric(asked)
    if right:
        yield 1 / right, "Your fraction is upside down."
    yield 1 - right, f"That is 1 minus {spoken(asked)}."
    if shares := asked._proportion:
        part, whole = (sum(getattr(matrix, cell) for cell in cells) for cells in shares)
        yield part, f"That is the number of {in_words(shares.part).removeprefix('the ')}: it still has to be divided."
        yield part / (tp + fp + fn + tn), f"You divided {in_words(shares.part)} by all the cases."
        if whole > part:
            yield (
                part / (whole - part),
                f"Those are odds: you left {in_words(shares.part)} out of the bottom of the fraction.",
            )
    # A student is unlikely to have worked out one of these, so they must not claim a plainer slip's value by chance.
    yield from (_mistaken(asked, other, matrix) for other in others if not other._proportion)


def diagnose(asked: Metric, matrix: ConfusionMatrix, matches: Callable[[float], bool]) -> str:
    """The name of the slip that leads to an answer, or nothing if none does."""
    return next((name for value, name in slips(asked, matrix) if matches(value)), "")
