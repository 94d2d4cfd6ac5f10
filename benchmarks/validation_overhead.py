"""Time `cross_validate` against scikit-learn's on the same fits, and simulate the corrected test's false alarms.

python benchmarks/validation_overhead.py [time|level]
"""

import sys
from time import process_time

import numpy as np
from scipy import stats
from sklearn import model_selection
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_digits, make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import evalwidgets as ew

FOLDS = model_selection.StratifiedKFold(10, shuffle=True, random_state=0)
ROUNDS = 3
TRIALS = 200


def seconds(work):
    """The processor time of one call, which other programs disturb less than they do the clock."""
    start = process_time()
    work()
    return process_time() - start


def time_one(name, estimator, X, y):
    """Print the best of a few interleaved rounds. Both sides fit ten folds and then all rows."""

    def theirs(scoring):
        model_selection.cross_validate(estimator, X, y, cv=FOLDS, scoring=scoring)
        clone(estimator).fit(X, y)

    works = (
        lambda: ew.cross_validate(estimator, X, y, cv=FOLDS, metrics=["accuracy", "auc"]).folds,
        lambda: theirs(["accuracy", "roc_auc" if len(set(y)) == 2 else "roc_auc_ovr"]),
        lambda: ew.cross_validate(estimator, X, y, cv=FOLDS).folds,
        lambda: model_selection.cross_validate(estimator, X, y, cv=FOLDS),
    )
    ours, peer, default, plain = np.min([[seconds(work) for work in works] for _ in range(ROUNDS)], axis=0)
    print(f"| {name} | {ours:.3f} s | {peer:.3f} s | {ours / peer:.2f} | {default / plain:.2f} |", flush=True)


def time_all():
    """From fits that take a millisecond, where overhead shows most, to many rows."""
    cancer, many = load_breast_cancer(return_X_y=True), make_classification(100_000, random_state=0)
    print("| Model and rows | evalwidgets | scikit-learn | Ratio | Ratio of the defaults |\n|---|---|---|---|---|")
    time_one("Naive Bayes, 569", GaussianNB(), *cancer)
    time_one("Tree, 569", DecisionTreeClassifier(random_state=0), *cancer)
    time_one("Forest of 20, 569", RandomForestClassifier(20, random_state=0), *cancer)
    time_one("Tree, 1,797 in 10 classes", DecisionTreeClassifier(random_state=0), *load_digits(return_X_y=True))
    time_one("Scaled logistic regression, 100,000", make_pipeline(StandardScaler(), LogisticRegression()), *many)


def false_alarms():
    """Two rules that are equally good by symmetry: each takes the nearest class mean on one of two like features."""
    generator = np.random.default_rng(0)
    print("| Folds | Corrected | Plain paired t |\n|---|---|---|")
    for repeats in (1, 5):
        alarms = []
        for _ in range(TRIALS):
            y = np.arange(200) % 2
            X = generator.normal(size=(200, 2)) + y[:, None]
            splitter = model_selection.RepeatedStratifiedKFold(n_splits=10, n_repeats=repeats, random_state=0)
            parts = []
            for number, (train, test) in enumerate(splitter.split(X, y)):
                cut = X[train].mean(axis=0)  # The classes are equally large, so this lies midway between their means.
                parts.append(np.column_stack([y[test], X[test] > cut, np.full((len(test), 2), divmod(number, 10))]))
            truth, a, b, repeat, fold = np.vstack(parts).T
            result = ew.evaluate_folds(truth, y_pred={"A": a, "B": b}, folds=fold, repeats=repeat, metrics="accuracy")
            plain = stats.ttest_rel(*(result[name].folds["accuracy"] for name in result)).pvalue
            alarms.append((result.difference().p_value < 0.05, plain < 0.05))
        print("| 10 × {} | {:.1%} | {:.1%} |".format(repeats, *np.mean(alarms, axis=0)), flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        for part in sys.argv[1:] or ("time", "level"):
            {"time": time_all, "level": false_alarms}[part]()
