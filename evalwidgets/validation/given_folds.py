"""Cross-validation results from predictions that were made elsewhere and carry their fold."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np

from evalwidgets.core.columns import Indices
from evalwidgets.core.errors import InputError
from evalwidgets.core.evaluation import Evaluation
from evalwidgets.core.fitting import _models
from evalwidgets.core.formatting import significant
from evalwidgets.core.inputs import LabelRows, read_rows
from evalwidgets.core.multiclass import MulticlassEvaluation
from evalwidgets.core.ranking import Ranking
from evalwidgets.validation.cross_validation import CrossValidation
from evalwidgets.validation.measures import read_measures
from evalwidgets.validation.predicted import Outputs, Predicted
from evalwidgets.validation.rivals import ValidationComparison
from evalwidgets.validation.splits import Plan, Split, warned
from evalwidgets.validation.validate import Metrics, checked_measures, gathered

_ASSUMED = "Each fold's model is taken to have trained on the other folds of its repeat."
_STRADDLING = "Some groups have rows in several folds, so the models may have trained on the groups that judge them."


def _with_folds(rows: LabelRows, given: dict[str, Any], missing: str) -> LabelRows:
    """The rows that have a fold and a repeat."""
    for argument, values in given.items():
        column = rows.source.read_kept(values, argument)
        if not (gaps := column.gaps()).any():
            continue
        if missing != "drop" or gaps.all():
            raise InputError(
                f"{column} has no value in {column.name_rows(gaps)}. Fill them in, or pass missing='drop' to leave "
                "those rows out."
            )
        rows = replace(rows.subset(np.flatnonzero(~gaps)), n_dropped=rows.n_dropped + int(gaps.sum()))
    return rows


def _parts(rows: LabelRows, values: Any, argument: str, within: Indices) -> dict[Hashable, Indices]:
    """The rows with each value, in sorted order."""
    codes, names = rows.source.read_kept(values, argument).take(within).factorize(sort=True)
    members = np.split(within[codes.argsort(kind="stable")], np.bincount(codes).cumsum()[:-1])
    return dict(zip(names.tolist(), members, strict=True))


def _plan(rows: LabelRows, folds: Any, repeats: Any) -> Plan:
    everything, splits = np.arange(len(rows.truth)), []
    rounds = {None: everything} if repeats is None else _parts(rows, repeats, "repeats", everything)
    for number, (repeat, members) in enumerate(rounds.items(), 1):
        parts = _parts(rows, folds, "folds", members)
        if len(parts) < 2:
            where = "" if repeats is None else f" in repeat {repeat!r}"
            raise InputError(
                f"folds has a single value{where}, and needs two or more. For one set of rows, use evaluate."
            )
        splits += [
            Split(name, number, test, None)
            if repeats is None
            else Split(f"{repeat}/{name}", number, test, np.setdiff1d(members, test))
            for name, test in parts.items()
        ]
    return Plan(rows, tuple(splits), f"{len(splits):,} given folds" + f" in {len(rounds)} repeats" * (len(rounds) > 1))


def _outputs(rows: LabelRows, name: str, threshold: float | None) -> tuple[Outputs, tuple[str, ...]]:
    """A model's outputs on all rows, and what to say of them."""
    codes, scores = rows.predictions.get(name), rows.scores.get(name)
    if many := rows.class_scores.get(name):
        outputs = Outputs(rows.predictions[name], many.values, not many.not_probabilities)
        return outputs, warned(MulticlassEvaluation(name, rows)._doubts)
    if scores is None:
        return Outputs(rows.predictions[name], None, False), ()
    evaluation, notes = Evaluation(name, Ranking(rows, scores)), []
    if codes is None:
        cut = evaluation._or_start(threshold)
        codes = scores.flagged(cut).view(np.int8)
        tuned = ", which was chosen on these rows and so is optimistic" * (
            threshold is None and evaluation._start.tuned
        )
        notes.append(f"Labels are predicted at the threshold {significant(cut, 6)}{tuned}.")
    outputs = Outputs(codes, scores.values.astype(scores.dtype), evaluation.is_probability, scores.greater_is_positive)
    return outputs, (*notes, *warned(evaluation._doubts))


def evaluate_folds(
    y_true: Any,
    y_score: Any = None,
    *,
    y_pred: Any = None,
    folds: Any,
    repeats: Any = None,
    threshold: float | None = None,
    metrics: Metrics = None,
    name: str | None = None,
    data: Any = None,
    labels: Any = None,
    pos_label: Any = None,
    sample_weight: Any = None,
    greater_is_positive: Any = True,
    groups: Any = None,
    missing: str = "raise",
) -> CrossValidation | ValidationComparison:
    """What `cross_validate` gives, from out-of-fold predictions that already exist.

    Parameters
    ----------
    y_score, y_pred : array-like, column name, or mapping of name to either
        Scores (with more than two classes, a column a class), predicted labels, or both for the same model.
        Several named models give a `ValidationComparison`.
    folds : array-like or column name
        The fold in which each row was predicted.
    repeats : array-like or column name, optional
        Each row's repeat, where the rows of repeated cross-validation are stacked.
    threshold : float, optional
        Turns two-class scores into labels where there is no `y_pred`. The default is as in `Evaluation`.
    metrics
        As in `cross_validate`.
    labels : sequence, optional
        The classes and their order.
    y_true, name, data, pos_label, sample_weight, greater_is_positive, groups, missing
        As in `evaluate`.

    Examples
    --------
    >>> import evalwidgets as ew
    >>> ew.evaluate_folds([0, 1, 0, 1], y_pred=[0, 1, 1, 1], folds=["a", "a", "b", "b"]).folds.accuracy.to_dict()
    {'a': 1.0, 'b': 0.5}
    """
    scored, labelled = (_models(*given, y_true, data) for given in (("y_score", y_score), ("y_pred", y_pred)))
    if not (scored or labelled):
        raise InputError("There are no predictions. Pass y_score, y_pred or both.")
    column = y_score if scored else y_pred
    own = name or (column if isinstance(column, str) else "Model")
    scores, predictions = ({str(each or own): values for each, values in side} for side in (scored, labelled))
    options = {"data": data, "labels": labels, "pos_label": pos_label, "sample_weight": sample_weight, "groups": groups}
    options |= {"greater_is_positive": greater_is_positive, "missing": missing}
    rows = read_rows(y_true, scores, predictions, classes="any", **options)
    if threshold is not None and not set(rows.scores) - set(predictions):
        raise InputError("threshold applies only to two-class scores that come without y_pred. Leave it out.")
    rows = _with_folds(rows, {"folds": folds} | ({} if repeats is None else {"repeats": repeats}), missing)
    plan = _plan(replace(rows, scores={}, class_scores={}, predictions={}), folds, repeats)
    straddling = (_STRADDLING,) * (plan.straddling() is not None)
    warned((*plan.doubts, *straddling))
    asked, models = read_measures(metrics, len(rows.labels)), []
    for each in scores | predictions:
        outputs, notes = _outputs(rows, each, threshold)
        parts = tuple(Predicted(each, plan.rows.subset(split.test), outputs.take(split.test)) for split in plan.splits)
        notes = (*notes, *straddling, _ASSUMED)
        models.append(CrossValidation(each, None, plan, parts, (), checked_measures(asked, parts), notes))
    result: CrossValidation | ValidationComparison = gathered(models, len(models) > 1, asked)
    return result
