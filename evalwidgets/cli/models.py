"""From a file's columns and a class typed as text to the result that fits them."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from evalwidgets.core.columns import Column, listing
from evalwidgets.core.errors import InputError
from evalwidgets.core.fitting import fitting_result
from evalwidgets.core.labels import found_labels, sorted_labels
from evalwidgets.files.header import clean, fold
from evalwidgets.files.numerals import read_number

MAX_MODELS = 50
_AGAINST_THE_REST = "to set one class against the rest, give --truth a column of yes and no"


def needs_two_classes(flag: str, classes: Sequence[Any]) -> InputError:
    """The refusal of a flag that has no meaning for these classes."""
    return InputError(
        f"{flag} needs two classes, but there are {len(classes):,}: {listing(classes)}. Leave it out, or correct any "
        f"misspelt class; {_AGAINST_THE_REST}."
    )


def _meaning(text: str) -> object:
    number = read_number(text, ".")
    return {"true": True, "false": False}.get(fold(text), fold(text)) if number is None else number


def _typed_label(text: str, classes: Sequence[Any]) -> Any:
    """The class that some typed text stands for: "1" is the number among numbers, and "true" the boolean.

    >>> _typed_label("1.0", [0, 1]), _typed_label("TRUE", [False, True]), _typed_label("ill", ["Ill", "Well"])
    (1, True, 'Ill')
    """
    if clean(text) in classes:
        return clean(text)
    if any(isinstance(label, str) for label in classes):
        alike = [label for label in classes if fold(label) == fold(text)]
        return alike[0] if len(alike) == 1 else text
    meaning = _meaning(text)
    return next((label for label in classes if label == meaning), text if isinstance(meaning, str) else meaning)


def _classes(frame: pd.DataFrame, name: str, argument: str) -> list[Any]:
    return found_labels(Column(argument, frame[name].drop_duplicates().dropna().to_numpy(), name))[1]


def _score_models(frame: pd.DataFrame, scores: Sequence[str], truth: str, classes: list[Any]) -> dict[str, Any]:
    """A model for each column, or one model if the columns are named after the classes."""
    named = [_typed_label(name, classes) for name in scores]
    lacking = [label for label in classes if label not in named]
    if len(classes) == 2 and not lacking and len(scores) > 2:
        raise InputError(
            f"The --score columns named after the classes {listing(classes)} are one model's probabilities, so the "
            "others could be more classes or more models. To compare models, leave out the negative class's column; "
            "for classes that no row has, give predicted classes with --pred."
        )
    if len(classes) > 1 and not lacking:
        return {"Model": frame[list(scores)].set_axis([str(label) for label in named], axis="columns")}
    if scores and len(classes) > 2:
        raise InputError(
            f"The --truth column {truth!r} has {len(classes):,} classes: {listing(classes)}. With more than two, "
            f"each needs a --score column named after it, but there is none for {listing(lacking, 3)}. Add them, "
            f"correct any misspelt class, or give predicted classes with --pred; {_AGAINST_THE_REST}."
        )
    return {name: name for name in scores}


def evaluate_columns(
    frame: pd.DataFrame,
    truth: str,
    scores: Sequence[str],
    predictions: Sequence[str],
    pos_label: str | None,
    options: Mapping[str, Any],
) -> Any:
    """The evaluation or comparison of the models in these columns."""
    classes = sorted_labels(_classes(frame, truth, "y_true"))
    scored = _score_models(frame, scores, truth, classes)
    if (count := len(scored) + len(predictions)) > MAX_MODELS:
        raise InputError(f"There are {count:,} models, and the limit is {MAX_MODELS}. Compare fewer at a time.")
    options = {**options, "data": frame}
    if "greater_is_positive" in options and len(classes) > 2:
        raise needs_two_classes("--lower-is-positive", classes)
    if pos_label is not None:
        predicted = [label for name in predictions for label in _classes(frame, name, "y_pred")]
        options["pos_label"] = _typed_label(pos_label, list(dict.fromkeys(classes + predicted)))
        if len(classes) > 2 and scores:
            raise needs_two_classes("--pos-label", classes)
    return fitting_result(truth, scored or None, {name: name for name in predictions} or None, options)
