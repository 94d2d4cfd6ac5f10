"""Intervals from a confusion matrix."""

from collections.abc import Iterable
from functools import cache
from itertools import product

import numpy as np
from populations import CLASSES, ROWS, Classes, Classifier, Rows, listed
from sklearn.metrics import cohen_kappa_score, matthews_corrcoef, precision_recall_fscore_support
from study import Outcomes, Study, Trial, covers

import evalwidgets as ew

CLASSIFIERS = Classifier(0.7, 0.7), Classifier(0.9, 0.9), Classifier(0.6, 0.98)
REWEIGHTED = "precision", "npv", "accuracy", "f1", "mcc"


def _outcomes(matrix: ew.ConfusionMatrix, keys: Iterable[str], truth: dict[str, float]) -> Outcomes:
    return {
        key: covers(matrix.interval(key, beta=2) if key == "fbeta" else matrix.interval(key), truth[key])
        for key in keys
    }


def _metrics(design: Rows, classifier: Classifier) -> Trial:
    truth = classifier.metrics(design.prevalence)

    @cache
    def judged(tp: int, fp: int, fn: int, tn: int) -> Outcomes:
        return _outcomes(ew.ConfusionMatrix.from_counts(tp=tp, fp=fp, fn=fn, tn=tn), truth, truth)

    return lambda generator: judged(*generator.multinomial(design.size, classifier.shares(design.prevalence)))


def _reweighted(design: Classes, classifier: Classifier, prevalence: float) -> Trial:
    truth = classifier.metrics(prevalence)

    @cache
    def judged(tp: int, tn: int) -> Outcomes:
        matrix = ew.ConfusionMatrix.from_counts(tp=tp, fp=design.negatives - tn, fn=design.positives - tp, tn=tn)
        return _outcomes(matrix.at_prevalence(prevalence), REWEIGHTED, truth)

    return lambda generator: judged(*generator.binomial(design, classifier))


def _many_classes(size: int, classes: int, accuracy: float) -> Trial:
    sizes = 1 / np.arange(1, classes + 1)
    shares = (
        sizes[:, None] / sizes.sum() * np.where(np.eye(classes), accuracy, (1 - accuracy) / (classes - 1))
    ).ravel()
    cells = np.divmod(np.arange(classes**2), classes)
    truth: dict[tuple[str, str | None], float] = {
        ("mcc", None): matthews_corrcoef(*cells, sample_weight=shares),
        ("kappa", None): cohen_kappa_score(*cells, sample_weight=shares),
    }
    for average in ("macro", "weighted"):
        values = precision_recall_fscore_support(*cells, average=average, sample_weight=shares)
        truth |= {(key, average): value for key, value in zip(("precision", "recall", "f1"), values[:3], strict=True)}

    def trial(generator: np.random.Generator) -> Outcomes:
        matrix = ew.ConfusionMatrix(generator.multinomial(size, shares).reshape(classes, classes))
        return {
            f"{average or ''} {key}".strip(): covers(matrix.interval(key, average=average), value)
            for (key, average), value in truth.items()
        }

    return trial


STUDIES = {
    "metrics": Study(
        "Metrics of a two-class matrix",
        f"{listed(ROWS)}; models {listed(CLASSIFIERS)}. F-beta has β = 2.",
        1000,
        lambda: {f"{design}, model {model}": _metrics(design, model) for design, model in product(ROWS, CLASSIFIERS)},
    ),
    "prevalence": Study(
        "Metrics after `at_prevalence`",
        f"{listed(CLASSES)}; the same models; reweighted to 1% and to 30%.",
        4000,
        lambda: {
            f"{design}, model {model}, to {prevalence:.0%}": _reweighted(design, model, prevalence)
            for design, model, prevalence in product(CLASSES, CLASSIFIERS, (0.01, 0.3))
        },
    ),
    "classes": Study(
        "More than two classes",
        "60 and 500 rows; 3 and 8 classes, with shares in the ratio 1 : 1/2 : 1/3 …; accuracy 0.6 and 0.9.",
        500,
        lambda: {
            f"{size} rows, {classes} classes, accuracy {accuracy}": _many_classes(size, classes, accuracy)
            for size, classes, accuracy in product((60, 500), (3, 8), (0.6, 0.9))
        },
    ),
}
