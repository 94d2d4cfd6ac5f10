"""Data, folds and a model that the validation tests share."""

from sklearn import model_selection as ms
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import make_classification
from sklearn.naive_bayes import GaussianNB

X, y = make_classification(200, 6, flip_y=0.2, weights=[0.6], random_state=0)
X3, y3 = make_classification(240, 6, n_informative=4, n_classes=3, flip_y=0.1, random_state=0)
FOLDS = ms.StratifiedKFold(5, shuffle=True, random_state=1)


class LabelsOnly(ClassifierMixin, BaseEstimator):
    def __init__(self, breaks_without=None):
        self.breaks_without = breaks_without

    def fit(self, X, y):
        if self.breaks_without is not None and self.breaks_without not in X[:, 0]:
            raise ArithmeticError("no luck")
        self.model_ = GaussianNB().fit(X, y)
        self.classes_ = self.model_.classes_
        return self

    def predict(self, X):
        return self.model_.predict(X)
