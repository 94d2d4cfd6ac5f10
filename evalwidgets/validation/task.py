"""The features and labels to learn from, and what a fitted estimator says about some of their rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evalwidgets.core.columns import Codes, Column, Indices, listing
from evalwidgets.core.errors import InputError
from evalwidgets.core.inputs import LabelRows, read_labels
from evalwidgets.core.labels import sorted_labels
from evalwidgets.core.source import Source, frame_columns
from evalwidgets.validation.fitting import derived_seed, read_seed, seeded_copy
from evalwidgets.validation.predicted import Outputs
from evalwidgets.validation.splits import Plan, plan_folds, plan_holdout, warned


def score_method(estimator: Any) -> str | None:
    """The method that gives an estimator's scores, or None if it gives only labels."""
    return next((name for name in ("predict_proba", "decision_function") if hasattr(estimator, name)), None)


class Examples(NamedTuple):
    """All that a worker needs. `y` holds the user's labels, so that options such as `class_weight` find them."""

    X: Any
    y: NDArray[Any]
    labels: tuple[Any, ...]

    def features(self, members: Indices | None) -> Any:
        """A copy of some rows of X, or of all, so that a step with `copy=False` cannot write into the user's own."""
        from sklearn.utils import _safe_indexing  # Documented and public, despite its name.

        return _safe_indexing(self.X, np.arange(len(self.y)) if members is None else members)

    def fit(self, estimator: Any, members: Indices | None) -> Any:
        """Fit an estimator of our own to some rows, or to all of them."""
        estimator.fit(self.features(members), self.y if members is None else self.y[members])
        return estimator

    def codes(self, labels: Any) -> Codes:
        """Labels as indices into the classes."""
        found, distinct = pd.factorize(np.ravel(labels), use_na_sentinel=False)
        places = {label: place for place, label in enumerate(self.labels)}
        if strange := [label for label in distinct.tolist() if label not in places]:
            raise InputError(f"It predicts {listing(strange, 3)}, but the classes are {listing(self.labels)}.")
        codes: Any = np.array([places[label] for label in distinct.tolist()], np.int8 if len(places) == 2 else np.intp)
        coded: Codes = codes[found]
        return coded

    def _scores(self, fitted: Any, method: str, features: Any) -> NDArray[Any]:
        given = np.asarray(getattr(fitted, method)(features))
        known = self.codes(getattr(fitted, "classes_", sorted_labels(self.labels)))
        if given.ndim == 1 and method == "decision_function":  # The margin of the second of two classes.
            given = np.column_stack([-given, given])
        if given.shape[1:] != (len(known),) or not np.all(given < np.inf):
            raise InputError(f"{method} must give a finite number for each row and class.")
        # A class that the training rows lacked is the least likely of all.
        lowest = 0 if method == "predict_proba" else -np.inf
        scores = np.full((len(given), len(self.labels)), lowest, np.result_type(given, np.float32))
        scores[:, known] = given
        if method == "predict_proba":  # Sums of votes can pass 1 by a rounding error.
            scores.clip(0, 1, out=scores)
        return scores[:, 1].copy() if len(self.labels) == 2 else scores

    def outputs(self, fitted: Any, members: Indices, *, scored: bool = True) -> Outputs:
        """The labels that a fitted estimator predicts for some rows, and its scores if it has any."""
        method = score_method(fitted) if scored else None
        scores = None if method is None else self._scores(fitted, method, self.features(members))
        return Outputs(self.codes(fitted.predict(self.features(members))), scores, method == "predict_proba")


def fit_all_rows(examples: Examples, estimator: Any, seed: int, params: Mapping[str, Any] | None = None) -> Any:
    """A copy of the estimator, trained on all rows with the run's seed for that."""
    return examples.fit(seeded_copy(estimator, derived_seed(seed, 0), params), None)


@dataclass(frozen=True, eq=False)
class Task:
    """Checked input, with the seed of the run."""

    examples: Examples
    rows: LabelRows
    groups: Any
    seed: int

    def folds(self, cv: Any, repeats: int = 1) -> Plan:
        """The folds that `cv` asks for."""
        given = self.examples.X, self.examples.y, self.groups
        plan = plan_folds(self.rows, cv, repeats, self.seed, given)
        warned(plan.doubts)
        return plan

    def holdout(self, test_size: float) -> Plan:
        """A single split."""
        plan = plan_holdout(self.rows, test_size, self.seed)
        warned(plan.doubts)
        return plan


def _features(X: Any, data: Any) -> Any:
    """X as something whose rows can be taken."""
    import narwhals
    from sklearn.utils import indexable

    if data is not None and isinstance(X, str | list | tuple | pd.Index) and all(isinstance(name, str) for name in X):
        source, names = Source.of(data), [X] if isinstance(X, str) else list(X)
        for name in names:
            source.read(name, "X")
        X = narwhals.from_native(data, eager_only=True)[X if isinstance(X, str) else names].to_native()
    if isinstance(X, str) or not (getattr(X, "shape", ()) or isinstance(X, list | tuple)):
        raise InputError(
            f"X must hold a row of features for each label, but is a {type(X).__name__}. Pass an array, a data frame, "
            "a sparse matrix, or column names with data=."
        )
    return indexable(X)[0]


def read_task(X: Any, y: Any, data: Any, pos_label: Any, groups: Any, random_state: Any) -> Task:
    """Check the input that every validation takes."""
    X, source = _features(X, data), Source.of(data)
    given = {name: source.read(value, name).single() for name, value in {"y": y, "groups": groups}.items()
             if name == "y" or value is not None}  # fmt: skip
    index = X.index if isinstance(X, pd.DataFrame | pd.Series) else None
    source.pairing([Column("X", range(X.shape[0] if hasattr(X, "shape") else len(X)), index=index), *given.values()])
    for column in given.values():
        if (gaps := column.gaps()).any():
            raise InputError(f"{column} has no value in {column.name_rows(gaps)}. Fill them in, or drop those rows.")
    rows = read_labels(y, {}, data=data, pos_label=pos_label, groups=groups)
    if rows.truth.min() == rows.truth.max():
        raise InputError(f"Every row of y is {rows.labels[rows.truth[0]]!r}. A classifier needs two classes or more.")
    if data is None and frame_columns(X):  # Then the rows behind a result are shown with their features.
        rows = replace(rows, source=replace(Source.of(X), length=len(rows.truth), index=index))
    labels = np.asarray(given["y"].values)
    if labels.dtype == object and not isinstance(rows.labels[0], str):  # scikit-learn refuses numbers held as objects.
        labels = np.array(rows.labels)[rows.truth]
    group_names = np.asarray(given["groups"].values) if "groups" in given else None
    return Task(Examples(X, labels, rows.labels), rows, group_names, read_seed(random_state))
