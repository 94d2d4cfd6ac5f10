"""What every widget lets Python read and set about the decision: costs, prevalence, rows and tuning."""

from typing import Any

import pandas as pd

from evalwidgets.core.costs import Costs
from evalwidgets.core.errors import InputError
from evalwidgets.core.metrics import Metric
from evalwidgets.core.options import choice
from evalwidgets.core.thresholds import Limits
from evalwidgets.core.tuning import TunedThreshold
from evalwidgets.panels.classes import cell_key
from evalwidgets.panels.rows import current_selection, parts_of, selected_cell, selected_rows
from evalwidgets.panels.settings import Selection
from evalwidgets.panels.subject import Model
from evalwidgets.panels.tuning import Bound, as_goal, tuned_to, tuning_figures
from evalwidgets.widgets.base import ViewWidget
from evalwidgets.widgets.derived import Derived


def _tuned(model: Model, aim: Any, options: dict[str, Any]) -> TunedThreshold:
    try:
        return model.evaluation.tune_threshold(aim, **options)
    except InputError as refusal:
        raise InputError(f"{model.name}: {refusal}") from None


class DecisionWidget(ViewWidget):
    """A view whose numbers follow the costs and the prevalence."""

    def _costs(self) -> Costs | list[list[float]]:
        """The cost of each outcome; with more than two classes, a row for each actual class."""
        scene = self._scene()
        classes = scene.subject.many_classes(scene.settings)
        return scene.costs if classes is None else classes.costs(scene.settings["class_costs"]).tolist()

    def _set_costs(self, costs: Any) -> None:
        self._open_state().set_costs(costs)

    def _prevalence(self) -> float | None:
        """The share of positives that the counts are rescaled to; None for the rows' own."""
        return self._scene().settings["prevalence"]

    def _set_prevalence(self, prevalence: Any) -> None:
        state = self._open_state()
        state.prevalence = state.subject.reweighting(prevalence, state.settings)

    def _selection(self) -> str | tuple[Any, Any]:
        """The rows listed: "tp", "fp", "fn" or "tn"; of two models also "both", "only_a", "only_b" or "neither".

        With more than two classes, a cell is its (actual, predicted) classes.
        """
        focus = self._focus()
        selection = current_selection(focus.scene, focus.models)
        is_cell = focus.scene.subject.has_many_classes and len(selection["models"]) == 1
        return selected_cell(focus.scene, selection) if is_cell else selection["part"]

    def _set_selection(self, part: Any) -> None:
        models = self._focus().models
        classes = self._open_state().subject.many_classes()
        if classes is None:
            choice("selection", part, {**parts_of(models[:1]), **parts_of(models)})
        elif isinstance(part, tuple | list) and len(part) == 2:
            part = cell_key(*classes.find("selection", part))
        elif len(models) == 1:
            raise InputError(f"selection must be (actual, predicted), as in {classes.matrix.labels[:2]}, not {part!r}.")
        else:
            choice("Unless it is (actual, predicted), selection", part, parts_of(models))
        owners = models if part in parts_of(models) else models[:1]
        self._open_state().selection = Selection(part=part, models=[model.index for model in owners], page=0)

    costs = Derived(_costs, _set_costs)
    prevalence = Derived(_prevalence, _set_prevalence)
    selection = Derived(_selection, _set_selection)

    @property
    def rows(self) -> pd.DataFrame:
        """The rows in the cell or segment that was clicked, at the current threshold, most confident first.

        >>> import evalwidgets as ew
        >>> roc = ew.ROCWidget.from_predictions([0, 0, 1, 1], [0.1, 0.6, 0.35, 0.8])
        >>> roc.selection = "fp"
        >>> roc.rows.index.tolist()
        [1]
        """
        focus = self._focus()
        return selected_rows(focus.scene, current_selection(focus.scene, focus.models))

    def choose_threshold(
        self, objective: str | Metric = "youden", *, at_least: Limits = None, at_most: Limits = None, **options: Any
    ) -> pd.DataFrame:
        """Move each model's marker to its best threshold, and say how well that holds up.

        Parameters
        ----------
        objective : str or Metric
            A metric, or "cost" for the widget's costs. The widget's prevalence applies.
        at_least, at_most : mapping of metric to float, optional
            Limits to keep, as in `{"specificity": 0.9}`.
        **options
            As for `Evaluation.tune_threshold`.

        Returns
        -------
        DataFrame
            A row a model: its `threshold`, the bootstrap range of that (`low`, `high`), and the objective on the
            `same_rows`, which is optimistic, and `out_of_fold`. A cost is the mean a row.

        Examples
        --------
        >>> import evalwidgets as ew
        >>> roc = ew.ROCWidget.from_predictions([0, 0, 0, 1, 0, 1] * 5, [1, 2, 3, 4, 5, 6] * 5)
        >>> roc.choose_threshold("recall", at_least={"specificity": 0.9}).same_rows.item(), roc.threshold
        (0.5, 6.0)
        """
        scene = self._scene()
        aim = scene.costs if objective == "cost" else scene.metrics.get(str(objective), objective)
        limits: dict[Bound, Limits] = {"at_least": at_least, "at_most": at_most}
        same_goal = options.keys() <= {"cv", "confidence_level", "n_resamples", "random_state"}
        options = {"at_least": at_least, "at_most": at_most, "prevalence": scene.settings["prevalence"], **options}
        models = [model for model in self._models if model.scored] or self._models
        results = {model: _tuned(model, aim, options) for model in models}
        if same_goal and (goal := as_goal(aim, limits, scene)):
            self._goal = dict(goal)  # The Threshold tab then judges this choice, and not an earlier one.
        self._open_state().change(tuned_to(scene, {model: tuned.threshold for model, tuned in results.items()}))
        return pd.DataFrame(
            [(tuned.threshold, tuned.low, tuned.high, *tuning_figures(tuned, aim)) for tuned in results.values()],
            index=pd.Index([model.name for model in results], name="model"),
            columns=["threshold", "low", "high", "same_rows", "out_of_fold"],
        )
