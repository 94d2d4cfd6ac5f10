"""Two or more models on the same rows: which is better, and how sure that is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from evalwidgets.core import delong
from evalwidgets.core.bootstrap import RESAMPLES, Precision, Seed
from evalwidgets.core.columns import listing
from evalwidgets.core.costs import Costs
from evalwidgets.core.errors import InputError
from evalwidgets.core.estimate import SignificanceTest
from evalwidgets.core.folding import CORRECTED, POOLED_ONLY, corrected_test
from evalwidgets.core.formatting import format_metric, significant
from evalwidgets.core.inputs import read_rows
from evalwidgets.core.metrics import Metric, find_metric
from evalwidgets.core.models import Models, Thresholds, named_models
from evalwidgets.core.options import check_params, choice
from evalwidgets.core.significance import every_pair, untestable
from evalwidgets.core.verdict import Dominance, Verdict, dominance, verdict

_SUMMARY = ("accuracy", "recall", "specificity", "precision", "f1", "mcc")


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Models):
    """What `compare` gives. `cmp["A"]` is one model: an `Evaluation`, or a `ConfusionMatrix` for predicted labels.

    With more than two classes, a model with scores is a `MulticlassEvaluation`, and the verdict rests on accuracy.

    In every method, `a` and `b` default to the first two models and a difference is a − b. `thresholds` is
    `{name: value}` or a Series; one left out is 0.5 if the model's scores lie from 0 to 1, and Youden's best otherwise.

    Examples
    --------
    >>> import evalwidgets as ew
    >>> cmp = ew.compare([0, 0, 1, 1], {"A": [0.1, 0.4, 0.35, 0.8], "B": [0.1, 0.2, 0.3, 0.4]})
    >>> cmp["B"].auc, cmp.dominant()
    (1.0, 'B')
    """

    def __repr__(self) -> str:
        key = "AUC" if self.has_scores else "accuracy"
        values = {name: self._merit(name, None) for name in self.names}
        ranked = sorted(values, key=lambda name: -values[name])
        lines = [f"{len(self)} models on {self.n_rows:,} rows"]
        lines += [f"{name}: {key} {format_metric(values[name])}" for name in ranked]
        if self._rows.groups is None:  # Printing must stay quick, so it resamples nothing.
            lines.append(self.verdict(*ranked[:2]))
        return "\n".join((*lines, *self.notes))

    @cached_property
    def _auc_tests(self) -> dict[object, SignificanceTest]:
        return {}

    def _merit(self, name: str, thresholds: Thresholds) -> float:
        return self._scored(name).auc if self.has_scores else self._matrix(name, thresholds).metric("accuracy")

    def _with_caveat(self, test: SignificanceTest, pair: tuple[str, str], thresholds: Thresholds) -> SignificanceTest:
        return replace(test, note=f"{test.note} {self._caveat(pair, thresholds)}".strip())

    def _caveat(self, pair: tuple[str, str], thresholds: Thresholds) -> str:
        """Names each threshold that was left out and so was tuned on these rows."""
        given = self._given(thresholds)
        starts = {name: self._scored(name)._start for name in pair if name in self._evaluations and name not in given}
        tuned = [f"{name} ({significant(start.threshold, 6)})" for name, start in starts.items() if start.tuned]
        return f"The threshold was chosen on these rows for {' and '.join(tuned)}, which is optimistic." * bool(tuned)

    def _over_folds(self, test: Callable[["Comparison"], SignificanceTest], level: float) -> SignificanceTest:
        """For rows predicted out of fold: the corrected test of the difference that `test` finds in each fold."""
        folding = self._rows.folding
        assert folding is not None
        # Only each fold's difference is wanted, so its groups need no resampling.
        parts = [type(self)(replace(rows, groups=None, folding=None)) for rows in folding.folds or [self._rows]]
        gaps = np.array([test(part).difference.value for part in parts])
        if not folding.folds:
            return untestable(float(gaps[0]), CORRECTED, POOLED_ONLY, level)
        found = corrected_test(gaps, folding.test_to_train, level)
        return replace(found, note=f"The difference is a mean over folds, not pooled. {found.note}".strip())

    def auc_test(
        self,
        a: str | None = None,
        b: str | None = None,
        *,
        method: str = "auto",
        confidence_level: float = 0.95,
        n_resamples: int = RESAMPLES,
        random_state: Seed = 0,
    ) -> SignificanceTest:
        """The paired test of two AUCs.

        `method="auto"` is "delong" (as in pROC), or with `groups` a "bootstrap" of whole groups. Out-of-fold
        results get the corrected test over their folds. With more than two classes, the AUCs are `auc_ovr`.

        >>> import evalwidgets as ew
        >>> ew.compare([0, 0, 1, 1], {"A": [0.1, 0.4, 0.35, 0.8], "B": [0.1, 0.2, 0.3, 0.4]}).auc_test().p_value
        0.479...
        """
        pair, precision = self._pair(a, b), Precision(confidence_level, n_resamples, random_state)
        if self._rows.folding:
            choice("For out-of-fold results, which need the corrected test, method", method, ["auto"])
            return self._over_folds(lambda fold: fold.auc_test(*pair), precision.level)
        if self._multiclass:
            choice("With more than two classes, method", method, ["auto", "delong"])
            if unscored := [name for name in pair if name not in self._multiclass]:
                raise InputError(f"{unscored[0]!r} has predicted labels, and so no AUC. Compare it with mcnemar().")
            area, other = (self._multiclass[name]._area("ovr") for name in pair)
            return area.test(other, precision.level)
        key = pair, method, precision
        if not isinstance(random_state, int) or key not in self._auc_tests:
            first, second = (self._scored(name)._ranking for name in pair)
            self._auc_tests[key] = delong.auc_test(first, second, method, precision)
        return self._auc_tests[key]

    def mcnemar(
        self,
        a: str | None = None,
        b: str | None = None,
        *,
        thresholds: Thresholds = None,
        confidence_level: float = 0.95,
    ) -> SignificanceTest:
        """The exact test of two accuracies. Its statistic is the smaller count of rows that only one gets right.

        >>> import evalwidgets as ew
        >>> ew.compare([0, 1, 0, 1], y_pred={"A": [0, 1, 0, 1], "B": [0, 1, 1, 0]}).mcnemar().difference.value
        0.5
        """
        test = self._joint(a, b, thresholds).mcnemar(Precision(confidence_level).level)
        if self._rows.folding:
            why = "McNemar's test ignores variation in training. The difference in accuracy has the corrected test."
            test = untestable(test.difference.value, test.method, why, confidence_level)
        return self._with_caveat(test, self._pair(a, b), thresholds)

    def difference(
        self,
        metric: str | Metric | Costs,
        a: str | None = None,
        b: str | None = None,
        *,
        thresholds: Thresholds = None,
        confidence_level: float = 0.95,
        n_resamples: int = RESAMPLES,
        random_state: Seed = 0,
        **params: float,
    ) -> SignificanceTest:
        """The paired difference in a metric, in "auc", or for `Costs` in the mean cost a row.

        Shares of a fixed set of rows, such as accuracy, recall and specificity, get McNemar's exact test. Other
        metrics get an adjusted Wald test. Only `groups` are resampled. Out-of-fold results get the corrected test.

        >>> import evalwidgets as ew
        >>> cmp = ew.compare([0, 1, 0, 1], y_pred={"A": [0, 1, 0, 1], "B": [0, 1, 1, 0]})
        >>> cmp.difference(ew.Costs(fp=1, fn=5)).difference.value
        -1.5
        """
        precision = Precision(confidence_level, n_resamples, random_state)
        is_auc = isinstance(metric, str) and metric.lower() in ("auc", "roc_auc")
        if is_auc or isinstance(metric, Costs):
            check_params(params, (), "the AUC" if is_auc else "a cost")
        if is_auc:
            self._given(thresholds)  # They do not affect the AUC, but a misspelt name must not pass.
            return self.auc_test(
                a, b, confidence_level=precision.level, n_resamples=n_resamples, random_state=random_state
            )
        if self._rows.folding:
            cuts = {name: cut for name in self._pair(a, b) if (cut := self._threshold(name, thresholds)) is not None}
            options: dict[str, Any] = {"thresholds": cuts, **params}
            test = self._over_folds(lambda fold: fold.difference(metric, a, b, **options), precision.level)
        elif isinstance(metric, Costs):
            test = self._joint(a, b, thresholds).cost_difference(metric, precision)
        else:
            test = self._joint(a, b, thresholds).difference(find_metric(metric)._with(params), precision)
        return self._with_caveat(test, self._pair(a, b), thresholds)

    def _curves(self, a: str | None, b: str | None) -> Dominance:
        a, b = self._pair(a, b)
        return dominance(a, b, self._scored(a)._ranking.steps, self._scored(b)._ranking.steps)

    def dominant(self, a: str | None = None, b: str | None = None) -> str | None:
        """The model whose ROC curve is above the other's and nowhere below; None if they cross or coincide.

        >>> import evalwidgets as ew
        >>> ew.compare([1, 0, 0, 1], {"A": [4, 3, 2, 1], "B": [3, 4, 1, 2]}).dominant() is None
        True
        """
        return self._curves(a, b).leader

    def _dominance(self, a: str | None = None, b: str | None = None) -> str:
        return self._curves(a, b).sentence

    def pairwise(
        self, metric: str | Metric | Costs | None = None, *, thresholds: Thresholds = None, **options: Any
    ) -> pd.DataFrame:
        """`difference` for every pair, with p-values adjusted for their number; of AUC, or accuracy for labels.

        Returns
        -------
        DataFrame
            `a`, `b`, `difference`, `low`, `high` (for that pair alone), `p_value`, `p_holm`, `method` and `note`.

        Examples
        --------
        >>> import evalwidgets as ew
        >>> cmp = ew.compare([0, 1] * 4, y_pred={"A": [0, 1] * 4, "B": [1, 0] * 4, "C": [0, 0] * 4})
        >>> cmp.pairwise().p_holm.round(3).tolist()
        [0.023, 0.25, 0.25]
        """
        metric = ("auc" if self.has_scores else "accuracy") if metric is None else metric
        return every_pair(self.names, lambda a, b: self.difference(metric, a, b, thresholds=thresholds, **options))

    def _verdict(self, a: str | None = None, b: str | None = None, *, thresholds: Thresholds = None) -> Verdict:
        a, b = self._pair(a, b)
        test = self.difference("auc" if self.has_scores else "accuracy", a, b, thresholds=thresholds)
        p_value, n_pairs, apart = test.p_value, 1, False
        if len(self) > 2 and a != b:
            pairs = self.pairwise(thresholds=thresholds)
            p_value, n_pairs = pairs["p_holm"][pairs["a"].isin((a, b)) & pairs["b"].isin((a, b))].item(), len(pairs)
        if self.has_scores and pd.isna(p_value) and not self._rows.folding:
            first, second = self._scored(a).auc_interval(), self._scored(b).auc_interval()
            apart = first.low > second.high or second.low > first.high
        headline, detail = verdict(a, b, test, p_value, n_pairs, ranks=self.has_scores, apart=apart)
        caveat = "" if self.has_scores else self._caveat((a, b), thresholds)
        return Verdict(headline, detail if caveat in detail else f"{detail} {caveat}")

    def verdict(self, a: str | None = None, b: str | None = None, *, thresholds: Thresholds = None) -> str:
        """Which model is better, in words: by AUC, or by accuracy if some model has only predicted labels.

        With three models or more, it rests on the p-value adjusted for all pairs.

        >>> import evalwidgets as ew
        >>> ew.compare([0, 1] * 4, y_pred={"A": [0, 1] * 4, "B": [1, 0] * 4}).verdict()
        'A is right more often than B. Its accuracy is higher by 1.000 (95% interval ...; exact McNemar p = 0.0078).'
        """
        return " ".join(self._verdict(a, b, thresholds=thresholds))

    def summary(self, *, thresholds: Thresholds = None) -> pd.DataFrame:
        """A row for each model, best first: by AUC, or by accuracy if some model has only predicted labels.

        `tuned` marks a threshold that was left out and chosen on these rows, which makes its metrics optimistic.

        >>> import evalwidgets as ew
        >>> ew.compare([0, 0, 1, 1], {"A": [0.1, 0.4, 0.35, 0.8], "B": [0.1, 0.2, 0.3, 0.4]}).summary().auc.to_dict()
        {'B': 1.0, 'A': 0.75}
        """
        lines: dict[str, dict[str, Any]] = {name: {} for name in self.names}
        for name, line in lines.items():
            if evaluation := self._evaluations.get(name):
                auc = evaluation.auc_interval()
                line.update(auc=auc.value, auc_low=auc.low, auc_high=auc.high)
                line.update(average_precision=evaluation.average_precision)
                line.update(threshold=self._threshold(name, thresholds))
            if many := self._multiclass.get(name):
                line.update(auc_ovr=many.auc_ovr, auc_ovo=many.auc_ovo)
                line.update(log_loss=many.log_loss if many.is_probability else np.nan)
            if self._evaluations:
                line["tuned"] = bool(self._caveat((name, name), thresholds))
            matrix = self._matrix(name, thresholds)
            line.update(
                {key: matrix.metric(key) for key in (_SUMMARY if len(self.labels) == 2 else ("accuracy", "mcc"))}
            )
        frame = pd.DataFrame(list(lines.values()), index=pd.Index(self.names, name="model"))
        return frame.sort_values("auc" if self.has_scores else "accuracy", ascending=False, kind="stable")


def compare(
    y_true: Any,
    y_score: Any = None,
    *,
    y_pred: Any = None,
    data: Any = None,
    labels: Any = None,
    pos_label: Any = None,
    sample_weight: Any = None,
    greater_is_positive: bool | Mapping[str, bool] = True,
    groups: Any = None,
    missing: str = "raise",
    bins: int | None = None,
) -> Comparison:
    """Compare two or more models on the same rows.

    Parameters
    ----------
    y_true : array-like or column name
    y_score, y_pred : mapping of name to values, list of column names, or data frame
        The models that give scores, and those that give only predicted labels. With more than two classes, a model's
        scores are a column for each class, as in `evaluate_multiclass`.
    labels : sequence, optional
        The classes and their order; by default those found, sorted.
    greater_is_positive : bool, or mapping of name to bool
        False where lower scores mean the positive class.
    data, pos_label, sample_weight, groups, missing, bins
        As in `evaluate`. A row that any model lacks is dropped for all.

    Examples
    --------
    >>> import evalwidgets as ew
    >>> ew.compare([0, 0, 1, 1], {"A": [0.1, 0.4, 0.35, 0.8], "B": [0.1, 0.2, 0.3, 0.4]})
    2 models on 4 rows
    B: AUC 1.000
    A: AUC 0.750
    Cannot tell whether B or A ranks better. The AUC of B is higher by 0.250 on these rows (...). Either could ...
    """
    scored, labelled = named_models("y_score", y_score), named_models("y_pred", y_pred)
    names = [name for name, _ in scored + labelled]
    if len(names) < 2:
        raise InputError(
            f"compare needs two models or more in y_score or y_pred, but has {len(names)}. For one, use evaluate."
        )
    if len(set(names)) < len(names):
        raise InputError(f"Two models share a name among {listing(names)}. Name them apart, as in {{'A': …, 'B': …}}.")
    options = {"data": data, "pos_label": pos_label, "sample_weight": sample_weight, "groups": groups}
    options |= {"labels": labels, "greater_is_positive": greater_is_positive, "missing": missing, "bins": bins}
    comparison = Comparison(read_rows(y_true, dict(scored), dict(labelled), classes="any", **options))
    comparison._warn()
    return comparison
