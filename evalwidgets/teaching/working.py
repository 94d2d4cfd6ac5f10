"""Sums of cells in words, and a metric worked through, all from the metric table."""

import re
from collections.abc import Sequence

from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.formatting import format_count, format_metric
from evalwidgets.core.formula import CELLS, evaluate
from evalwidgets.core.metrics import Metric
from evalwidgets.panels.twins import CELL_NAMES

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
    name = metric.short_label
    return name if re.match(r"[A-Z][A-Z\d-]|Youden|Cohen|Jaccard|Matthews", name) else name[0].lower() + name[1:]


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
    steps = (metric.short_label, formula(metric), _written(metric, matrix), format_metric(matrix.metric(metric)))
    return " = ".join(dict.fromkeys(steps)) + "."
