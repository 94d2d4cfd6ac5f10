"""Exercises with a goal to meet, by editing a matrix or by moving a threshold."""

import contextlib
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from evalwidgets.charts.curves import shorten
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.costs import Costs
from evalwidgets.core.errors import EvaluationWarning, InputError
from evalwidgets.core.evaluation import Evaluation, evaluate
from evalwidgets.core.formatting import format_count, format_metric
from evalwidgets.core.formula import CELLS
from evalwidgets.core.metrics import METRICS, Metric, find_metric
from evalwidgets.core.options import choice
from evalwidgets.core.thresholds import Limit, Limits, read_limits
from evalwidgets.panels.blocks import Block, Card, Check, Matrix, Note, Reset, Row, Stack
from evalwidgets.panels.notices import threshold_box
from evalwidgets.panels.scene import Scene, describe_rule
from evalwidgets.panels.sections import SECTIONS, Focus
from evalwidgets.teaching.exercise import Exercise, Judgement, class_names, drawn_matrix, generator, two_classes
from evalwidgets.teaching.misconceptions import neighbours
from evalwidgets.teaching.working import counts_of, formula, in_words, spoken, value_text, worked

_GRID = 200
_DRAWS = 200


def _limits(at_least: Limits, at_most: Limits) -> list[Limit]:
    return [*read_limits("at_least", at_least, 1), *read_limits("at_most", at_most, -1)]


def _bound(limit: Limit) -> str:
    return f"at {'least' if limit.sign > 0 else 'most'} {limit.value:g}"


def _all_wanted(limits: Sequence[Limit]) -> str:
    *first, last = [f"{spoken(limit.metric)} {_bound(limit)}" for limit in limits] or [""]
    return f"{', '.join(first)} and {last}" if first else last


def _unmet(limits: Sequence[Limit], matrix: ConfusionMatrix) -> list[Limit]:
    return [limit for limit in limits if not limit.holds(matrix.metric(limit.metric))]


def _shortfall(limit: Limit, matrix: ConfusionMatrix, limits: Sequence[Limit]) -> str:
    """What falls short, and the look-alike metric that the student may have been watching."""
    metric, shares = limit.metric, limit.metric._proportion
    value, digits = matrix.metric(metric), 3
    # 0.9497 must not be shown as 0.950 beside a limit of 0.95.
    while digits < 12 and format_metric(value, digits) == format_metric(limit.value, digits):
        digits += 1
    said = f"{metric.short_label} is {format_metric(value, digits)}, but must be {_bound(limit)}."
    for other in neighbours(metric):
        used = other._proportion
        twin = shares and used and used.part == shares.part and other not in [each.metric for each in limits]
        if twin and shares and used and limit.holds(matrix.metric(other)):
            divisors = f"divides by {in_words(used.whole)}, and {spoken(metric)} by {in_words(shares.whole)}"
            return f"{said} You may be thinking of {spoken(other)}, which would pass: it {divisors}."
    return said


def _proof(limits: Sequence[Limit], matrix: ConfusionMatrix, *more: Metric) -> list[str]:
    return [worked(metric, matrix) for metric in dict.fromkeys([*more, *(limit.metric for limit in limits)])]


def _some_counts(most: float) -> Any:
    """Every count up to `most`; of many, an even spread and all those near both ends."""
    near = np.arange(min(most, _GRID // 4) + 1)
    return np.unique(np.r_[np.linspace(0, most, _GRID // 2).round(), near, most - near])


def _solutions(
    start: ConfusionMatrix, limits: Sequence[Limit], keep: str | None
) -> Iterator[tuple[float, list[float]]]:
    """For each of some class sizes that `keep` allows, the least change that meets the limits, and its counts."""
    now = np.array(list(counts_of(start).values()), float)[:, None]
    positives, total = start.tp + start.fn, float(now.sum())
    splits = [(positives, total - positives)]
    if keep != "classes":
        sizes = [total] if keep else [total, 10 * total]
        splits += [
            (math.ceil(share * size), size - math.ceil(share * size))
            for size in sizes
            for share in (0.005, 0.02, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.98)
        ]
    for actual, other in splits:
        tp, tn = (grid.ravel() for grid in np.meshgrid(_some_counts(actual), _some_counts(other)))
        cells = np.array([tp, other - tn, actual - tp, tn])
        cells = cells[:, np.all([limit.holds(limit.metric._compute(*cells)) for limit in limits], axis=0)]
        if cells.size:
            changes = np.abs(cells - now).sum(axis=0)
            yield changes.min(), cells[:, changes.argmin()].tolist()


class MatrixExercise(Exercise):
    """Edit a confusion matrix until it meets a goal.

    Parameters
    ----------
    at_least, at_most : mapping of metric to float
        The goal, as in `at_least={"accuracy": 0.9}`. One that cannot be met is refused.
    matrix : ConfusionMatrix or array-like, optional
        Where to start. By default one is drawn from `seed`.
    keep : {"classes", "total", None}
        What must stay as it is: the size of each actual class, the number of rows, or nothing.
    labels, prompt, seed : optional
        As for `MetricExercise`.

    Examples
    --------
    >>> import evalwidgets as ew
    >>> exercise = ew.MatrixExercise(at_least={"recall": 0.9}, matrix=[[50, 10], [5, 15]])
    >>> exercise.check([[50, 10], [2, 18]])
    Right. Sensitivity = TP / (TP + FN) = 18 / (18 + 2) = 0.900.
    """

    _kind = "matrix"

    def __init__(
        self,
        *,
        at_least: Limits = None,
        at_most: Limits = None,
        matrix: ConfusionMatrix | ArrayLike | None = None,
        keep: str | None = "classes",
        labels: Sequence[Any] | None = None,
        prompt: str | None = None,
        seed: int | str = 0,
        layout: Any = None,
    ) -> None:
        self._limits = limits = _limits(at_least, at_most)
        self._keep = None if keep is None else choice("keep", keep, ("classes", "total"))
        if not limits:
            raise InputError("The exercise needs a goal. Pass at_least or at_most, as in at_least={'recall': 0.9}.")

        def is_open(drawn: ConfusionMatrix) -> bool:
            return bool(_unmet(limits, drawn)) and any(_solutions(drawn, limits, keep))

        stream = generator(seed, "matrix", *limits, prompt)
        start = drawn_matrix(stream, labels, is_open) if matrix is None else two_classes(matrix)
        goal, solution = _all_wanted(limits), min(_solutions(start, limits, keep), default=None)
        if solution is None:
            raise InputError(
                f"No matrix was found that has {goal} with keep={keep!r}. Relax the goal, or pass another matrix."
            )
        self._solution = ConfusionMatrix.from_counts(**dict(zip(CELLS, solution[1], strict=True)), labels=start.labels)
        kept = {"classes": " Keep the size of each actual class.", "total": " Keep the total.", None: ""}[keep]
        super().__init__(start, f"{prompt or ''} Edit the counts to reach {goal}.{kept}".strip(), layout=layout)

    def _lay_out(self, focus: Focus) -> Block:  # noqa: ARG002
        asking = Stack((Note(self._question, tone="verdict"), Check()))
        return Card("Exercise", "edit the matrix", (Reset(),), (Row((Matrix(0), asking), (350, 330)),))

    def _give(self, answer: Any) -> dict[str, object]:
        self.counts = answer
        return {}

    def _judge(self, scene: Scene) -> Judgement:
        matrix, start, best = scene.matrix(0), scene.counted(0), self._solution
        counts = ", ".join(f"{cell.upper()} {format_count(count)}" for cell, count in counts_of(best).items())
        solution = [f"One way is {counts}.", *_proof(self._limits, best)]
        sizes = [np.asarray(each.counts).sum(axis=1 if self._keep == "classes" else None) for each in (start, matrix)]
        if self._keep and np.any(sizes[0] != sizes[1]):
            should, has = (" and ".join(map(format_count, np.ravel(each))) for each in sizes)
            what = "The actual classes" if self._keep == "classes" else "All the cells together"
            other = "the other cell of that actual class" if self._keep == "classes" else "another"
            hint = f"Whatever you take from one cell, add to {other}."
            return Judgement(False, f"{what} must hold {should} cases, but now hold {has}.", hint, solution)
        for limit in _unmet(self._limits, matrix):
            hint = f"{limit.metric.short_label} is {formula(limit.metric)}. Which must grow, and which shrink?"
            return Judgement(False, _shortfall(limit, matrix, self._limits), hint, solution)
        return Judgement(True, " ".join(_proof(self._limits, matrix)))


class _Aim(NamedTuple):
    objective: Metric | None
    limits: list[Limit]
    options: Mapping[str, Limits]

    def best(self, evaluation: Evaluation) -> float:
        return evaluation.best_threshold(self.objective or "youden", **self.options)  # type: ignore[arg-type]

    def reached(self, matrix: ConfusionMatrix, best: ConfusionMatrix) -> bool:
        tops = self.objective is None or math.isclose(
            matrix.metric(self.objective), best.metric(self.objective), abs_tol=1e-12
        )
        return tops and not _unmet(self.limits, matrix)


def _drawn_scores(stream: np.random.RandomState, labels: Sequence[Any] | None, aim: _Aim) -> Evaluation:
    """Scores in steps of 0.05, so that every threshold is easy to reach, for which 0.5 is not already the answer."""
    names = class_names(labels)
    for _ in range(_DRAWS):
        truth = np.repeat([0, 1], [stream.randint(60, 100), stream.randint(30, 50)])
        scores = np.round(20 * stream.beta(2 + 2.5 * truth, 4.5 - 2.5 * truth)) / 20
        with warnings.catch_warnings(action="ignore", category=EvaluationWarning):
            evaluation = evaluate([names[code] for code in truth], scores, pos_label=names[1], name="Exercise")
        with contextlib.suppress(InputError):
            if not aim.reached(evaluation.at(0.5), evaluation.at(aim.best(evaluation))):
                break
    return evaluation


def _total_cost(costs: Costs) -> Metric:
    if costs._per_row:
        raise InputError("An exercise takes one cost for each outcome, which a student can work with by hand.")
    terms = [f"{getattr(costs, cell):.12g} * {cell}" for cell in CELLS if getattr(costs, cell)]
    return Metric("total_cost", " + ".join(terms) or "0 * n", label="Total cost", greater_is_better=False)


class ThresholdExercise(Exercise):
    """Drag the threshold until it keeps some limits, and is the best by `objective` if there is one.

    Parameters
    ----------
    objective : str, Metric or Costs, optional
    at_least, at_most : mapping of metric to float, optional
        The limits, as in `at_least={"recall": 0.9}`. A goal that no threshold meets is refused.
    result : Evaluation, optional
        The scores. By default they are drawn from `seed`.
    labels, prompt, seed : optional
        As for `MetricExercise`.

    Examples
    --------
    >>> import evalwidgets as ew
    >>> scores = ew.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    >>> exercise = ew.ThresholdExercise(at_least={"recall": 1}, result=scores)
    >>> exercise.check(0.35)
    Right. Sensitivity = TP / (TP + FN) = 2 / (2 + 0) = 1.000.
    """

    def __init__(
        self,
        objective: str | Metric | Costs | None = None,
        *,
        at_least: Limits = None,
        at_most: Limits = None,
        result: Evaluation | None = None,
        labels: Sequence[Any] | None = None,
        prompt: str | None = None,
        seed: int | str = 0,
        layout: Any = None,
    ) -> None:
        if isinstance(objective, Costs):
            objective = _total_cost(objective)
        limits, metric = _limits(at_least, at_most), None if objective is None else find_metric(objective)
        if not limits and metric is None:
            raise InputError(
                "The exercise needs a goal. Pass an objective, or a limit such as at_least={'recall': 0.9}."
            )
        if not isinstance(result, Evaluation | None):
            raise InputError(f"result must be what evaluate gives, but is a {type(result).__name__}.")
        self._aim = _Aim(metric, limits, {"at_least": at_least, "at_most": at_most})
        result = result or _drawn_scores(generator(seed, "threshold", objective, *limits, prompt), labels, self._aim)
        self._best = self._aim.best(result)
        goal = _all_wanted(limits)
        if metric is not None:
            best = f"the {'highest' if metric.greater_is_better else 'lowest'} {spoken(metric)}"
            best += f" ({formula(metric)})" * (metric.key not in METRICS)
            goal = f"{best} that you can have with {goal}" if limits else best
        # The usual start for scores that are not probabilities, Youden's best, may be the answer.
        start = 0.5 if result.is_probability else float(result._sweep.thresholds[len(result._sweep) // 2])
        question = f"{prompt or ''} Move the threshold to reach {goal}.".strip()
        super().__init__(result, question, thresholds=start, layout=layout)

    def _lay_out(self, focus: Focus) -> Block:
        box = threshold_box(focus.first, f"Predict {shorten(focus.first.result.labels[1])} when score")
        answering = Row((Matrix(0, compact=True), Check()), (300, 380))
        return Card(
            "Exercise",
            "find the threshold",
            (box, Reset()),
            (Note(self._question, tone="verdict"), SECTIONS["roc"][1](focus), answering),
        )

    def _give(self, answer: Any) -> dict[str, object]:
        self.threshold = answer
        return {}

    def _judge(self, scene: Scene) -> Judgement:
        evaluation, (objective, limits, _) = scene.subject.models[0].evaluation, self._aim
        matrix, best, shown = scene.counted(0), evaluation.at(self._best), [objective] if objective else []
        if self._aim.reached(matrix, best):
            return Judgement(True, " ".join(_proof(limits, matrix, *shown)))
        if unmet := _unmet(limits, matrix):
            remark = _shortfall(unmet[0], matrix, limits)
        else:
            assert objective is not None
            kept = "That keeps the limit, but the" if limits else "The"
            remark = (
                f"{kept} {spoken(objective)} is {value_text(objective, matrix)}, and another threshold does better."
            )
        more = best.tp + best.fp > matrix.tp + matrix.fp
        move = "Lower" if more == evaluation.greater_is_positive else "Raise"
        effect = "more cases, which finds more positives" if more else "fewer cases, which means fewer false alarms"
        solution = [f"Flag scores {describe_rule(self._best, evaluation._sweep)}.", *_proof(limits, best, *shown)]
        return Judgement(False, remark, f"{move} the threshold. That flags {effect}.", solution)
