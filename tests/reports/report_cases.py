"""Small results and widgets of every kind, each with the options for its report, and ways to read a report back."""

import base64
import gzip
import json
import re
import warnings

import numpy as np
import pandas as pd
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

import evalwidgets as ew


def patients(rows=60):
    """Two classes with three models' scores, and three classes with two models' probabilities."""
    rng = np.random.default_rng(0)
    y, kind = np.arange(rows) % 3 == 0, np.arange(rows) % 3
    frame = pd.DataFrame({"y": y.astype(int), "kind": np.array(list("abc"))[kind]})
    for name, strength in {"weak": 0.3, "fair": 1.2, "strong": 2.5}.items():
        frame[name] = 1 / (1 + np.exp(strength / 2 - strength * y - rng.normal(size=rows)))
    for prefix in ("", "other_"):
        odds = np.exp(rng.normal(size=(rows, 3)) + np.eye(3)[kind])
        frame[[prefix + name for name in "abc"]] = odds / odds.sum(axis=1, keepdims=True)
    return frame.assign(
        marker=100 * frame["fair"],
        said=(frame["fair"] >= 0.5).astype(int),
        other_said=(frame["weak"] >= 0.5).astype(int),
        guess=frame[list("abc")].idxmax(axis=1),
        site=np.where(np.arange(rows) < 8, "north", "south"),
        visit=np.arange(rows) // 2,
        weight=1 + np.arange(rows) % 4,
        amount=rng.integers(1, 50, rows).astype(float),
        record=[f"secret-{row}" for row in range(rows)],
    ).set_axis([f"hidden-{row}" for row in range(rows)])


DATA = patients()
X, TREE = DATA[["weak", "fair"]], DecisionTreeClassifier(max_depth=2)


def one(score="fair", data=DATA, **options):
    return ew.evaluate("y", score, data=data, **options)


def several(*scores, **options):
    return ew.compare("y", list(scores) or None, data=DATA, **options)


def classes():
    return ew.evaluate_multiclass("kind", list("abc"), data=DATA)


def quietly(make):
    with warnings.catch_warnings(action="ignore", category=ew.EvaluationWarning):
        return make()


def changed(widget, **state):
    for name, value in state.items():
        setattr(widget, name, value)
    return widget


def _rival_classes():
    other = DATA[[f"other_{name}" for name in "abc"]].set_axis(list("abc"), axis=1)
    return ew.compare("kind", {"first": DATA[list("abc")], "second": other}, data=DATA)


CASES = {
    "one model": lambda: (one(), {"by": "site", "costs": ew.Costs(fp=1, fn=5)}),
    "tuned scores": lambda: (one("marker"), {"prevalence": 0.01, "costs": ew.Costs(fp=2, fn="amount")}),
    "lower is positive": lambda: (one(-DATA["marker"], greater_is_positive=False), {"metrics": ["f1", "mcc"]}),
    "groups": lambda: (one(groups="visit"), {}),
    "weights": lambda: (one(sample_weight=DATA["weight"] / 3), {}),
    "dropped rows": lambda: (quietly(lambda: one(DATA["fair"].mask(DATA["visit"] == 3), missing="drop")), {}),
    "one class": lambda: (quietly(lambda: one(data=DATA[DATA["y"] == 0])), {"costs": ew.Costs(fp=1, fn=5)}),
    "flag nobody": lambda: (one(), {"threshold": np.inf}),
    "two models": lambda: (several("weak", "marker"), {"by": "site", "costs": ew.Costs(fp=1, fn="amount")}),
    "three models": lambda: (several("weak", "fair", "strong"), {}),
    "scores and labels": lambda: (several("fair", y_pred=["other_said"]), {}),
    "two sets of labels": lambda: (several(y_pred=["said", "other_said"]), {"costs": ew.Costs(fp=1, fn=5)}),
    "hard labels": lambda: (ew.ConfusionMatrix.from_predictions("y", "said", data=DATA), {"prevalence": 0.1}),
    "typed counts": lambda: (ew.ConfusionMatrix.from_counts(tp=4, fn=1, fp=9, tn=986), {}),
    "no counts": lambda: (ew.ConfusionMatrix.from_counts(tp=0, fn=0, fp=0, tn=0), {"costs": ew.Costs(fp=1, fn=5)}),
    "edited matrix": lambda: (changed(ew.ConfusionMatrixWidget(one()), counts=[[30, 10], [5, 15]]), {}),
    "one of several": lambda: (ew.ROCWidget(link=ew.ComparisonWidget(several("weak", "fair")), model="fair"), {}),
    "class labels": lambda: (ew.ConfusionMatrix.from_predictions("kind", "guess", data=DATA), {}),
    "class probabilities": lambda: (classes(), {"costs": [[0, 1, 9], [1, 0, 1], [1, 1, 0]]}),
    "two models of classes": lambda: (_rival_classes(), {}),
    "class added": lambda: (changed(ew.ConfusionMatrixWidget([[5, 1], [2, 7]]), counts=np.eye(3) + 1), {}),
    "many classes": lambda: (ew.ConfusionMatrix(3 * np.eye(40) + np.eye(40, k=1)), {}),
    "holdout": lambda: (ew.holdout(TREE, X, DATA["y"]), {}),
    "holdouts": lambda: (ew.holdout({"tree": TREE, "bayes": GaussianNB()}, X, DATA["y"]), {}),
    "folds": lambda: (ew.cross_validate(TREE, X, DATA["y"], cv=3), {}),
    "folds of classes": lambda: (ew.evaluate_folds("kind", list("abc"), folds=np.arange(60) // 20, data=DATA), {}),
    "rivals": lambda: (ew.cross_validate({"tree": TREE, "bayes": GaussianNB()}, X, DATA["y"], cv=3), {}),
    "leave one out": lambda: (quietly(lambda: ew.cross_validate(GaussianNB(), X[:12], DATA["y"][:12], cv="loo")), {}),
    "pruning": lambda: (ew.pruning_curve(TREE, X, DATA["y"], cv=3, max_values=3), {}),
    "depths": lambda: (
        ew.validation_curve(TREE, X, DATA["y"], param_name="max_depth", param_range=[1, 3, None], cv=3),
        {},
    ),
    "learning": lambda: (ew.learning_curve(TREE, X, DATA["y"], cv=3, train_sizes=[20, 40]), {}),
    "bagging": lambda: (ew.bagging_curve(TREE, X, DATA["y"], n_estimators=[1, 3], repeats=2), {}),
    "parameter ROC": lambda: (
        ew.parameter_roc(TREE, X, DATA["y"], param_name="max_depth", param_range=[1, 2], cv=3),
        {},
    ),
}


def strict_json(text):
    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


def payload(page):
    """The text that a page's script unpacks."""
    (packed,) = re.findall(r'<script id="saved"[^>]*>([^<]*)</script>', page)
    return gzip.decompress(base64.b64decode(packed)).decode()
