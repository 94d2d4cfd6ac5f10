"""Views of validation results. Every fold or setting is laid out in advance, so a drag never refits."""

from collections.abc import Callable, Mapping
from typing import Any

from evalwidgets.core.costs import Costs
from evalwidgets.core.errors import InputError
from evalwidgets.panels.settings import Shared
from evalwidgets.panels.stored import complexity, folds, holdout
from evalwidgets.panels.stored.story import Story, models_of
from evalwidgets.panels.subject import Model, Subject
from evalwidgets.validation.bagging import BaggingCurve
from evalwidgets.validation.cross_validation import CrossValidation
from evalwidgets.validation.curves import ValidationCurve
from evalwidgets.validation.learning import LearningCurve
from evalwidgets.validation.parameter_roc import ParameterROC
from evalwidgets.validation.results import Holdout
from evalwidgets.validation.rivals import ValidationComparison


def _rivals(result: ValidationComparison) -> Story:
    return STORED[type(models_of(result)[0])](result)


STORED: dict[type, Callable[[Any], Story]] = {
    BaggingCurve: complexity.bagging,
    CrossValidation: folds.story,
    Holdout: holdout.story,
    LearningCurve: complexity.learning,
    ParameterROC: complexity.parameter_roc,
    ValidationComparison: _rivals,
    ValidationCurve: complexity.overfitting,
}


class StoredSubject(Subject):
    """A validation result. It has no model with a threshold to move, only a choice among what was stored."""

    def __init__(self, result: Any) -> None:
        self.result, self.models, self.row_costs = result, (), {}
        self.story = STORED[type(result)](result)

    def find(self, name: object = None) -> Model:  # noqa: ARG002
        """Refuse: the models are in the result's parts."""
        raise InputError(
            f"A {type(self.result).__name__} has a widget of its own, which explore(result) gives. For this view, pass "
            "predictions from it, such as its .out_of_fold or .validation."
        )

    def adopt(self, costs: Costs) -> dict[str, float]:  # noqa: ARG002
        """Nothing here is priced."""
        return {}

    def start(self, chosen: Mapping[Model, Any], costs: object = None) -> Shared:
        """The settings, with the story's own first choice."""
        return {**super().start(chosen, costs), "choice": self.story.start}
