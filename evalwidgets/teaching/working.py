"""Sums of cells in words, and a metric worked through, all from the metric table."""

import re
from collections.abc import Sequence

from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.formatting import format_count, format_metric
from evalwidgets.core.formula import CELLS, evaluate
from evalwidgets.core.metrics import Metric
from evalwidgets.panels.twins import CELL_NAMES
from evalwidgets.validation.measures import mid_sentence

_SUMS = {
    ("tp", "fp"): "the predicted positives",
    ("tp", "fn"): "the actual positives",
    ("fp", "tn"): "the actual negatives",
    ("fn", "tn"): "the predicted negatives",
    ("tp", "tn"): "the right answers",
    ("fp", "fn"): "the errors",
    CELLS: "all the cases",
}


def in_words(cells: Sequence[str]) -> str:
    """Some cells as a student would say them."""
    return _SUMS.get(tuple(cells)) or "the " + " and ".join(CELL_NAMES[cell].lower() for cell in cells)


def spoken(metric: Metric) -> str:
    """A metric's name in the middle of a sentence."""
    return mid_sentence(metric.short_label)


def value_text(metric: Metric, matrix: ConfusionMatrix) -> str:
    """A metric's value. A whole sum of counts, such as a total cost, has no decimals."""
    value = matrix.metric(metric)
    return format_count(value) if "/" not in metric.formula and value.is_integer() else format_metric(value)


def counts_of(matrix: ConfusionMatrix) -> dict[str, float]:
    """The four cells by name."""
    return {cell: getattr(matrix, cell) for cell in CELLS}


def _written(metric: Metric, matrix: ConfusionMatrix | None) -> str:
    def term(found: re.Match[str]) -> str:
        part = metric._term(found[0])
        if matrix is None:
            return str(part["label"])
        value = float(evaluate(part["tree"], counts_of(matrix)))
        return format_metric(value) if part["style"] == "metric" else format_count(value)

    text = re.sub(r"(?<![\w.])[A-Za-z_]\w*\b(?!\s*\()", term, metric.formula)
    return re.sub(r"\s*\*\*\s*", "^", text).replace("*", "×").replace(" - ", " − ").replace("sqrt", "√")


def formula(metric: Metric) -> str:
    """A metric's formula in symbols."""
    return _written(metric, None)


def worked(metric: Metric, matrix: ConfusionMatrix) -> str:
    """The formula, then with the numbers in, then the value."""
    steps = (metric.short_label, formula(metric), _written(metric, matrix), value_text(metric, matrix))
    return " = ".join(dict.fromkeys(steps)) + "."
