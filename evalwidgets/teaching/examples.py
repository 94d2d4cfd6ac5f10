"""Real predictions to try things on, with no download."""

from functools import cache

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

# With all 30 features both models are nearly perfect, which leaves no trade-off to look at.
_FEATURES = ["mean texture", "mean smoothness", "mean compactness", "mean symmetry", "mean fractal dimension"]


@cache
def _predictions() -> pd.DataFrame:
    tumours = load_breast_cancer(as_frame=True)
    diagnosis = tumours.target_names[tumours.target]
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    models = {
        "logistic": make_pipeline(StandardScaler(), LogisticRegression(solver="newton-cholesky", tol=1e-10)),
        "naive_bayes": GaussianNB(),
    }
    scores = {
        # Rounding hides the last digits, which differ between machines.
        name: cross_val_predict(model, tumours.data[_FEATURES], diagnosis, cv=folds, method="predict_proba")[
            :, 1
        ].round(4)
        for name, model in models.items()
    }
    radius = tumours.data["mean radius"]
    return pd.DataFrame(
        {"diagnosis": diagnosis, **scores, "nuclei": np.where(radius > radius.median(), "large", "small")}
    )


def example_predictions() -> pd.DataFrame:
    """Two models' out-of-fold predictions for 569 breast tumours.

    The data are the Breast Cancer Wisconsin (Diagnostic) set by William H. Wolberg, W. Nick Street and Olvi L.
    Mangasarian, which scikit-learn bundles from the UCI Machine Learning Repository. Both models see five features of
    the cell nuclei's texture and shape, and each row is predicted in 10-fold cross-validation. They are for teaching,
    not for diagnosis.

    Returns
    -------
    pandas.DataFrame
        `diagnosis` is "benign" or "malignant". `logistic` and `naive_bayes` are each model's probability of
        "malignant". `nuclei` is a subgroup: "large" where their mean radius is above the median, else "small".

    Examples
    --------
    >>> import evalwidgets as ew
    >>> tumours = ew.example_predictions()
    >>> round(ew.evaluate("diagnosis", "logistic", data=tumours, pos_label="malignant").auc, 2)
    0.96
    """
    return _predictions().copy()
