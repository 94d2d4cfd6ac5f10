"""What `report` and `demo` do."""

import argparse
import sys
from typing import Any

from evalwidgets.cli.models import evaluate_columns, needs_two_classes
from evalwidgets.cli.rewording import with_flags
from evalwidgets.core.comparison import compare
from evalwidgets.core.costs import Costs
from evalwidgets.files.reader import read_predictions
from evalwidgets.reports.save import save_report
from evalwidgets.reports.summary import summary_json, summary_text


def _save(result: Any, path: str, **settings: Any) -> None:
    save_report(result, path, **settings)
    print(f"Wrote {path}", file=sys.stderr)


def _report(flags: argparse.Namespace) -> None:
    costs = None if flags.cost_fp is None else Costs(fp=flags.cost_fp, fn=flags.cost_fn)
    numbers = [name for name in (*flags.score, flags.weight) if name is not None]
    labels = [name for name in (flags.truth, *flags.pred, flags.by) if name is not None]
    frame = read_predictions(
        sys.stdin.buffer if flags.file == "-" else flags.file,
        labels + numbers,
        sheet=flags.sheet,
        numbers=numbers,
        labels=labels,
        na_values=flags.na,
        decimal=flags.decimal,
        encoding=flags.encoding,
    )
    options = {"sample_weight": flags.weight, "missing": "drop" if flags.drop_missing else "raise"}
    if flags.lower_is_positive:
        options["greater_is_positive"] = False
    result = evaluate_columns(frame, flags.truth, flags.score, flags.pred, flags.pos_label, options)
    for flag, value in {"--threshold": flags.threshold, "--cost-fp": costs, "--by": flags.by}.items():
        if value is not None and len(result.labels) > 2:
            raise needs_two_classes(flag, result.labels)
    settings = {"threshold": flags.threshold, "by": flags.by, "costs": costs}
    if flags.output is not None:
        _save(result, flags.output, **settings)
    if flags.json:
        print(summary_json(result, **settings).rstrip("\n"))
    elif flags.output is None:
        print(summary_text(result, reword=with_flags, **settings))


def _demo(flags: argparse.Namespace) -> None:
    from evalwidgets.teaching.examples import example_predictions

    result = compare("diagnosis", ["logistic", "naive_bayes"], data=example_predictions(), pos_label="malignant")
    _save(result, flags.output, title="Two models on the Wisconsin breast cancer data", by="nuclei")


COMMANDS = {"report": _report, "demo": _demo}
