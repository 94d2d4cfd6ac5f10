"""One metric on training and validation rows, in every fold, at each of several settings."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from evalwidgets.core.columns import Floats, Indices, listing
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.errors import InputError
from evalwidgets.core.estimate import Estimate
from evalwidgets.core.folding import IGNORES_TRAINING
from evalwidgets.core.formatting import significant
from evalwidgets.core.inputs import LabelRows
from evalwidgets.core.source import Source
from evalwidgets.validation.fitting import Fit, derived_seed, model_name, seeded_copy
from evalwidgets.validation.measures import Measure
from evalwidgets.validation.overfitting import gap_of_folds
from evalwidgets.validation.predicted import Predicted
from evalwidgets.validation.splits import Plan
from evalwidgets.validation.task import Examples, Task, score_method

_REPEATED = "The counts are a mean over repeats, so they do not say how many rows an interval would rest on."


def shown(value: Any) -> str:
    """A parameter's value in a sentence."""
    return significant(value, 4) if isinstance(value, float) else repr(value)


def place_of(value: Any, values: Sequence[Any], name: str) -> int:
    """Where a value stands among those tried. A float may be given as it is printed."""
    exact = [place for place, each in enumerate(values) if np.array_equal(each, value)]
    if places := exact or [place for place, each in enumerate(values) if shown(each) == shown(value)]:
        return places[0]
    raise InputError(f"{name}={value!r} was not tried. The values are {listing(values, 12)}.")


def plain_values(argument: str, values: Any) -> tuple[Any, ...]:
    """The values to try, as Python's own numbers."""
    listed = list(values) if pd.api.types.is_list_like(values) and not isinstance(values, Mapping | set) else []
    if len(listed) < 2:
        raise InputError(f"{argument} must list two values or more, as in [1, 2, 4, 8], but is {values!r}.")
    return tuple(value.item() if isinstance(value, np.generic) else value for value in listed)


def settings_column(values: Sequence[Any], name: str) -> "pd.Series[Any]":
    """The values as a column, in which None stays None."""
    return pd.Series(list(values), name=name, dtype=None if all(isinstance(each, Real) for each in values) else object)


def growing_steps(last: int, count: int) -> list[int]:
    """Up to `count` whole numbers from 1 to `last`, ever further apart."""
    steps = [1]
    while steps[-1] < last:
        factor = (last / steps[-1]) ** (1 / (count - len(steps)))
        steps.append(max(steps[-1] + 1, round(steps[-1] * factor)))
    return steps


def check_scorable(estimator: Any, measure: Measure) -> None:
    """Refuse before any fit a measure that has no better side, or that needs scores which the estimator lacks."""
    measure.check_direction()
    if measure.metric is None and score_method(estimator) is None:
        raise InputError(
            f"{measure.key} needs scores, and {model_name(estimator)} has neither predict_proba nor "
            "decision_function. Choose a metric such as 'accuracy'."
        )


def bare(rows: LabelRows) -> LabelRows:
    """The truth alone, which is all that a worker needs to score a fit."""
    return LabelRows(rows.labels, rows.truth, {}, {}, None, None, 0, Source(), None)


class Setting(NamedTuple):
    """What varies along a curve: its words in an error, the parameters, and each fold's training rows if not all."""

    text: str
    params: Mapping[str, Any]
    trains: Sequence[Indices] | None = None


class Scored(NamedTuple):
    """One fit's outcome."""

    training: float
    validation: float
    counts: Floats


def _score(
    examples: Examples, rows: LabelRows, estimator: Any, measure: Measure | None, seed: int, params: Mapping[str, Any],
    train: Indices, test: Indices,
) -> Scored:  # fmt: skip
    fitted = examples.fit(seeded_copy(estimator, seed, params), train)

    def on(part: Indices) -> Predicted:
        return Predicted(
            "", rows.subset(part), examples.outputs(fitted, part, scored=bool(measure and not measure.metric))
        )

    held = on(test)
    values = (np.nan, np.nan) if measure is None else (measure.value(on(train)), measure.value(held))
    return Scored(*values, held.matrix._real)


def scoring_fits(
    task: Task, plan: Plan, estimator: Any, measure: Measure | None, settings: Sequence[Setting]
) -> list[Fit]:
    """A fit for each setting and fold. A fold keeps its seed at every setting, so that only the setting differs."""
    if measure is not None and plan.leave_one_out:
        raise InputError("A curve needs a score in each fold, which leave-one-out does not give. Pass cv=10.")
    score = partial(_score, task.examples, bare(task.rows), estimator, measure)
    whole_folds = [plan.train(split) for split in plan.splits]
    return [
        Fit(
            partial(score, derived_seed(task.seed, number), setting.params, train, split.test),
            f"{model_name(estimator)} failed with {setting.text} on {plan.where(split)}",
        )
        for setting in settings
        for number, (split, train) in enumerate(zip(plan.splits, setting.trains or whole_folds, strict=True), 1)
    ]


def pooled_matrices(plan: Plan, scored: Sequence[Scored]) -> tuple[ConfusionMatrix, ...]:
    """Each setting's out-of-fold matrix; with repeats, their mean."""
    why = _REPEATED if plan.n_repeats > 1 else plan.rows.no_intervals
    starts = range(0, len(scored), len(plan))
    totals = (np.sum([each.counts for each in scored[start : start + len(plan)]], axis=0) for start in starts)
    return tuple(
        ConfusionMatrix._of(total / plan.n_repeats, plan.rows.labels, why, caution=IGNORES_TRAINING) for total in totals
    )


@dataclass(frozen=True, eq=False)
class Trace:
    """A line for each setting and a column for each fold."""

    plan: Plan
    measure: Measure
    training: Floats
    validation: Floats
    matrices: tuple[ConfusionMatrix, ...]

    @classmethod
    def of(cls, plan: Plan, measure: Measure, scored: Sequence[Scored]) -> "Trace":
        """From the outcomes of `scoring_fits`."""
        values = np.array([each[:2] for each in scored]).reshape(-1, len(plan), 2)
        values[np.isinf(values)] = np.nan
        if np.isnan(values[..., 1]).all():
            raise InputError(f"{measure.key} is undefined in every fold. Use fewer folds, or another metric.")
        return cls(plan, measure, values[..., 0], values[..., 1], pooled_matrices(plan, scored))

    def means(self) -> pd.DataFrame:
        """At each setting: the fold means, their spread, and how many folds have a value."""
        training, validation = pd.DataFrame(self.training.T), pd.DataFrame(self.validation.T)
        # Repeats reuse the same rows, so they do not shrink the error below that of one round of folds.
        independent = validation.count().clip(upper=1 + 1 / self.plan.test_to_train)
        return pd.DataFrame(
            {
                "training": training.mean(),
                "training_sd": training.std(),
                "validation": validation.mean(),
                "validation_sd": validation.std(),
                "standard_error": validation.std() / np.sqrt(independent),
                "folds": validation.count(),
            }
        )

    def gap(self, place: int) -> Estimate:
        """How much better training is at one setting."""
        return gap_of_folds(self.training[place], self.validation[place], self.measure, self.plan.test_to_train, 0.95)

    @property
    def notes(self) -> tuple[str, ...]:
        """What is wrong with the folds, and where the measure is undefined."""
        gaps = int(np.isnan(self.validation).sum())
        undefined = f"{self.measure.label} is undefined in {gaps:,} fits, which count in no mean."
        return (*self.plan.notes, undefined) if gaps else self.plan.notes


@dataclass(frozen=True, eq=False, repr=False)
class Traced(ABC):
    """What the validation curve and the learning curve share."""

    name: str
    _trace: Trace

    @property
    @abstractmethod
    def _settings(self) -> "pd.Series[Any]": ...

    @cached_property
    def _means(self) -> pd.DataFrame:
        return self._trace.means()

    @property
    def _title(self) -> str:
        return self._trace.plan.title

    @property
    def metric(self) -> str:
        """The key of the metric that is scored."""
        return self._trace.measure.key

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each setting: fold-mean `training` and `validation`, their `_sd`, `standard_error` and `folds`."""
        return pd.concat([self._settings, self._means], axis=1).copy()

    @property
    def folds(self) -> pd.DataFrame:
        """A row for each setting and `fold`, with its `training` and `validation` score."""
        trace, settings = self._trace, self._settings
        frame = settings.repeat(len(trace.plan)).reset_index(drop=True).to_frame()
        names = np.tile(trace.plan.sizes.index, len(settings))
        return frame.assign(fold=names, training=trace.training.flatten(), validation=trace.validation.flatten())
