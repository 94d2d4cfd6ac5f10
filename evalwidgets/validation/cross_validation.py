"""One model judged in each of several folds, and on their predictions pooled."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from evalwidgets.core.columns import listing
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.errors import InputError
from evalwidgets.core.estimate import Estimate
from evalwidgets.core.folding import POOLED_ONLY, Folding, corrected_test
from evalwidgets.core.formatting import format_metric
from evalwidgets.core.steps import Steps
from evalwidgets.validation import fold_curves
from evalwidgets.validation.measures import Measure
from evalwidgets.validation.overfitting import gap_of_folds
from evalwidgets.validation.predicted import Outputs, Predicted, Result
from evalwidgets.validation.results import Validation

_BIASED_AUC = (
    "The AUC of leave-one-out is biased, usually too low: each row is scored by a model whose training lacked a row "
    "of its class. Use stratified folds for AUC."
)
_POOLED_SCORES = (
    "Pooled figures rank the scores of different fits together, so pooled AUC can differ from the fold mean."
)


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(Validation):
    """What `cross_validate` and `evaluate_folds` give: one model's results in each fold, and pooled.

    A fold mean averages one figure a fold. A pooled figure counts all out-of-fold predictions of a repeat together.

    Attributes
    ----------
    final_estimator
        A copy of the estimator, trained on all rows; None where nothing was fitted.

    Examples
    --------
    >>> import evalwidgets as ew
    >>> result = ew.evaluate_folds([0, 1, 0, 1], [0.1, 0.3, 0.6, 0.7], folds=[1, 1, 2, 2])
    >>> result.folds.auc.tolist(), result.out_of_fold.auc
    ([1.0, 1.0], 0.75)
    """

    def __repr__(self) -> str:
        lines = [f"{self.name}: {self._plan.title}"]
        for each in self._headline:
            mean = "" if self._plan.leave_one_out else f"fold mean {self._interval(each, 0.95)!r}, "
            lines.append(f"{each.label}: {mean}pooled {format_metric(self._pooled_value(each))}")
        return "\n".join((*lines, *self._gap_lines, *self.notes))

    @property
    def _doubts(self) -> tuple[str, ...]:
        return (_BIASED_AUC,) if self._plan.leave_one_out and self.has_scores else ()

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences that belong wherever these results are shown."""
        if self._plan.leave_one_out:
            return (POOLED_ONLY, *self._doubts, *super().notes)
        names = np.array([split.name for split in self._plan.splits], object)
        gaps = [(each, np.isnan(self._values(each))) for each in self._headline if not self._plan.doubts]
        undefined = (
            f"{each.label} is undefined in fold{'s' * (int(absent.sum()) > 1)} {listing(names[absent])}, "
            "which its fold mean leaves out."
            for each, absent in gaps
            if absent.any()
        )
        return (*undefined, *super().notes)

    def _folding(self, repeat: int) -> Folding:
        """What one repeat's pooled rows must say for themselves."""
        plan = self._plan
        of = f", repeat {repeat} of {plan.n_repeats}" if plan.n_repeats > 1 else ""
        origin = f"These are pooled out-of-fold predictions ({plan.kind}{of})."
        scores = self._doubts or (_POOLED_SCORES,) * self.has_scores
        return Folding((), plan.test_to_train, (origin, *scores, *plan.notes))

    @cached_property
    def _pooled(self) -> tuple[Predicted, ...]:
        """Each repeat's predictions, in the order of the rows."""
        pooled, splits = [], self._plan.splits
        for repeat in range(1, self._plan.n_repeats + 1):
            places = [place for place, split in enumerate(splits) if split.repeat == repeat]
            members = np.concatenate([splits[place].test for place in places])
            outputs, order = Outputs.joined([self._validated[place].outputs for place in places]), members.argsort()
            rows = replace(self._rows.subset(members[order]), folding=self._folding(repeat))
            pooled.append(Predicted(self.name, rows, outputs.take(order)))
        return tuple(pooled)

    def _pooled_value(self, measure: Measure) -> float:
        return float(pd.Series([measure.value(repeat) for repeat in self._pooled]).mean())

    @property
    def out_of_fold(self) -> Result:
        """The first repeat's predictions, pooled: a result that every widget takes."""
        return self._pooled[0].result

    @property
    def out_of_fold_repeats(self) -> tuple[Result, ...]:
        """The pooled predictions of each repeat. Repeats hold the same rows, so they are never pooled together."""
        return tuple(repeat.result for repeat in self._pooled)

    @property
    def matrix(self) -> ConfusionMatrix:
        """The matrix of the first repeat's out-of-fold labels."""
        return self._pooled[0].matrix

    def _interval(self, measure: Measure, level: float) -> Estimate:
        if self._plan.leave_one_out:
            return Estimate._without_interval(self._pooled_value(measure), POOLED_ONLY, level)
        found = corrected_test(self._values(measure), self._plan.test_to_train, level).difference
        low, high = np.clip([found.low, found.high], *measure.bounds).tolist()
        return replace(found, low=low, high=high)

    def _gap(self, measure: Measure, level: float) -> Estimate:
        training = self._values(measure, training=True)
        if self._plan.leave_one_out:
            gap = measure.sign * (pd.Series(training).mean() - self._pooled_value(measure))
            return Estimate._without_interval(float(gap), POOLED_ONLY, level)
        return gap_of_folds(training, self._values(measure), measure, self._plan.test_to_train, level)

    def summary(self) -> pd.DataFrame:
        """A row for each metric: `fold_mean`, its corrected interval `low` to `high`, the folds' `sd`, and `pooled`.

        With repeats, `pooled` is the mean of each repeat's pooled figure.

        >>> import evalwidgets as ew
        >>> summary = ew.evaluate_folds([0, 1, 0, 1], [0.1, 0.3, 0.6, 0.7], folds=[1, 1, 2, 2]).summary()
        >>> summary.loc["auc", ["fold_mean", "pooled"]].astype(float).tolist()
        [1.0, 0.75]
        """
        lines = {}
        for each in self._measures:
            found, mean, spread = self._interval(each, 0.95), np.nan, np.nan
            if not self._plan.leave_one_out:
                mean, spread = found.value, pd.Series(self._values(each)).replace([-np.inf, np.inf], np.nan).std()
            lines[each.key] = mean, found.low, found.high, spread, self._pooled_value(each), found.note
        columns = ["fold_mean", "low", "high", "sd", "pooled", "note"]
        return pd.DataFrame(list(lines.values()), index=pd.Index(list(lines), name="metric"), columns=columns)

    @cached_property
    def _by_name(self) -> dict[Hashable, Predicted]:
        return {split.name: fold for split, fold in zip(self._plan.splits, self._validated, strict=True)}

    def _fold(self, fold: Hashable) -> Predicted:
        if not isinstance(fold, Hashable) or fold not in self._by_name:
            raise InputError(f"There is no fold {fold!r}. The folds are {listing(self._by_name, 12)}.")
        return self._by_name[fold]

    def fold(self, fold: Hashable) -> Result:
        """The result on one fold's validation rows. `fold` is a label of `folds.index`, which starts at 1.

        >>> import evalwidgets as ew
        >>> ew.evaluate_folds([0, 1, 0, 1], [0.1, 0.3, 0.7, 0.6], folds=["a", "a", "b", "b"]).fold("b").auc
        0.0
        """
        return self._fold(fold).result

    def fold_matrix(self, fold: Hashable) -> ConfusionMatrix:
        """The matrix of one fold's predicted labels, from which its row of `folds` comes.

        >>> import evalwidgets as ew
        >>> ew.evaluate_folds([0, 1, 0, 1], [0.1, 0.3, 0.7, 0.6], folds=[1, 1, 2, 2]).fold_matrix(2).counts.tolist()
        [[0, 1], [0, 1]]
        """
        return self._fold(fold).matrix

    def _steps(self, label: Any) -> dict[Hashable, Steps]:
        if self._plan.leave_one_out:
            raise InputError(f"{POOLED_ONLY} Use out_of_fold.")
        return fold_curves.fold_steps(self._by_name, label)

    def roc_curves(self, label: Any = None) -> pd.DataFrame:
        """The corners of each fold's ROC curve: `fold`, `fpr` and `tpr`. A fold that lacks a class has none.

        With more than two classes, `label` names the one to set against the rest.

        >>> import evalwidgets as ew
        >>> ew.evaluate_folds([0, 1, 0, 1], [0.1, 0.3, 0.7, 0.6], folds=[1, 1, 2, 2]).roc_curves().tpr.tolist()
        [0.0, 1.0, 1.0, 0.0, 0.0, 1.0]
        """
        return fold_curves.corners(self._steps(label))

    def mean_roc(self, label: Any = None) -> pd.DataFrame:
        """The folds' mean `tpr` at each `fpr`, with their `sd`, and `low` to `high` one sd either side.

        That band shows the spread of the folds, and is no confidence interval. `label` is as in `roc_curves`.

        >>> import evalwidgets as ew
        >>> ew.evaluate_folds([0, 1, 0, 1], [0.1, 0.3, 0.7, 0.6], folds=[1, 1, 2, 2]).mean_roc().tpr[100].item()
        0.5
        """
        return fold_curves.mean_curve(self._steps(label))
