"""Rewrite the glossary in metrics.md from the metric table: `python docs/glossary.py`."""

import math
import re
from pathlib import Path

import evalwidgets as ew
from evalwidgets.core.formatting import fixed, format_metric
from evalwidgets.core.metrics import METRICS
from evalwidgets.core.templates import fill

PAGE = Path(__file__).with_name("metrics.md")
EXAMPLE = ew.ConfusionMatrix.from_counts(tp=200, fp=134, fn=77, tn=589, labels=("healthy", "ill"))


def _row(metric: ew.Metric) -> list[str]:
    low, high = metric.bounds
    span = f"{fixed(low, 0)} or more" if high == math.inf else f"{fixed(low, 0)} to {fixed(high, 0)}"
    return [
        metric.label,
        ", ".join([f"**`{metric.key}`**", *(f"`{alias}`" for alias in metric.aliases)]),
        f"`{metric.formula}`",
        span + {True: ", higher is better", False: ", lower is better", None: ""}[metric.greater_is_better],
        f"{format_metric(EXAMPLE.metric(metric))}: {fill(metric._template, EXAMPLE._four.counts, EXAMPLE.labels)}",
    ]


def refreshed(page: str) -> str:
    """The page with the current table between its markers."""
    rows = [["Metric", "Key and aliases", "Formula", "Range", "Example"], ["---"] * 5, *map(_row, METRICS.values())]
    before, start, _, end, after = re.split(r"(<!-- .*glossary.* -->)", page)
    return "\n".join([before + start, "", *(f"| {' | '.join(row)} |" for row in rows), "", end + after])


if __name__ == "__main__":
    PAGE.write_text(refreshed(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
