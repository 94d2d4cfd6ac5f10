import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as skm
from sklearn import model_selection as ms
from sklearn.naive_bayes import GaussianNB
from validation.samples import FOLDS, X3, X, y, y3

import evalwidgets as ew


@pytest.mark.parametrize(("features", "labels"), [(X, y), (X3, y3)])
def test_given_folds_give_the_same_results(features, labels):
    fitted = ew.cross_validate(GaussianNB(), features, labels, cv=FOLDS)
    scores = ms.cross_val_predict(GaussianNB(), features, labels, cv=FOLDS, method="predict_proba")
    names = [str(label) for label in range(scores.shape[1])]
    data = pd.DataFrame(scores, columns=names).assign(truth=labels, guess=scores.argmax(axis=1))
    data["fold"] = (fitted.membership() == "validation").idxmax(axis=1)
    for options in ({}, {"y_pred": "guess"}):
        result = ew.evaluate_folds("truth", names, folds="fold", data=data, **options)
        pd.testing.assert_frame_equal(result.folds, fitted.folds)
        assert result.interval("auc").low == pytest.approx(fitted.interval("auc").low)
        assert result.final_estimator is None


def test_given_folds_with_repeats_weights_direction_and_gaps():
    data = pd.DataFrame(
        {"truth": y, "score": X[:, 0] - 2 * y, "fold": np.arange(200) % 2, "round": np.arange(200) // 100}
    )
    data["weight"] = np.arange(200) % 3 + 1
    data.loc[7, "fold"] = None
    options = {"folds": "fold", "repeats": "round", "sample_weight": "weight", "greater_is_positive": False}
    with pytest.raises(ew.InputError, match="row 7"):
        ew.evaluate_folds("truth", "score", data=data, **options)
    result = ew.evaluate_folds("truth", "score", data=data, missing="drop", threshold=0, **options)
    expected = [
        skm.roc_auc_score(part.truth, -part.score, sample_weight=part.weight)
        for _, part in data.groupby(["round", "fold"])
    ]
    assert result.folds["auc"].tolist() == pytest.approx(expected)
    assert result.folds["training_rows"].tolist() == [49, 50, 50, 50]
    assert (result.n_dropped, [each.n_rows for each in result.out_of_fold_repeats]) == (1, [99, 100])


def test_a_fold_that_lacks_a_class_is_not_scored_as_zero():
    with pytest.warns(ew.EvaluationWarning, match="fold 'c' lack a class"):
        result = ew.evaluate_folds([0, 1, 0, 1, 0, 0], [0.1, 0.9, 0.6, 0.7, 0.8, 0.2], folds=list("aabbcc"))
    lacking = result.folds.loc["c"]
    assert lacking[["precision", "f1", "recall", "mcc", "auc", "average_precision"]].isna().all()
    assert lacking[["accuracy", "specificity"]].tolist() == [0.5, 0.5]
    assert result.interval("precision").value == 0.75
    assert "2 of the 3 folds" in result.interval("precision").note
    assert set(result.roc_curves()["fold"]) == {"a", "b"}
