"""The command line: `evalwidgets report` and `evalwidgets demo`."""

# Imports wait inside functions, so that --help and a mistyped flag answer at once.
import argparse
import io
import math
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from evalwidgets import __version__
from evalwidgets.core.errors import EvaluationWarning, InputError
from evalwidgets.files.flags import with_flags

_EXAMPLES = """\
examples:
  evalwidgets report test.csv --truth outcome --score risk --pos-label ill
  evalwidgets report test.xlsx --truth y --score old --score new -o report.html
  evalwidgets report test.csv --truth y --score risk --cost-fp 1 --cost-fn 5 --by site
  evalwidgets report test.csv --truth species --pred guess
  evalwidgets report test.csv --truth pet --score cat --score dog --score fish
  cat test.csv | evalwidgets report - --truth y --score risk --json
  evalwidgets demo
"""
_OUTPUT_HELP = "write a report; the suffix picks the format: .html, .pdf, .md, .tex, .xlsx, .csv or .json"


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if math.isnan(number):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 0.25")
    return number


def _add_report_arguments(report: argparse.ArgumentParser) -> None:
    report.add_argument("file", metavar="FILE", help="a CSV, TSV, xlsx or Parquet file; - for standard input")
    add = report.add_argument_group("columns").add_argument
    add("--truth", required=True, metavar="COL", help="the actual classes")
    several: dict[str, Any] = {"action": "append", "default": []}
    add("--score", **several, metavar="COL", help="a model's scores; repeat for each model, or for each class by name")
    add("--pred", **several, metavar="COL", help="a model's predicted classes; repeat for each model")
    add("--by", metavar="COL", help="also report on each subgroup")
    add("--weight", metavar="COL", help="how many times each row counts")

    add = report.add_argument_group("evaluation").add_argument
    add("--pos-label", metavar="X", help="the positive class; not needed for 0/1, yes/no or true/false")
    add("--threshold", type=_number, metavar="T", help="flag the scores at or above T")
    add("--lower-is-positive", action="store_true", help="flag the scores at or below the threshold")
    add("--cost-fp", type=_number, metavar="C", help="the cost of a false positive")
    add("--cost-fn", type=_number, metavar="C", help="the cost of a false negative")
    add("--drop-missing", action="store_true", help="leave out rows that lack a value, and say how many")

    add = report.add_argument_group("reading the file (seldom needed)").add_argument
    add("--sheet", metavar="NAME", help="the workbook's sheet")
    add("--na", action="append", metavar="TEXT", help="a further cell that means 'no value'; may be repeated")
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")
    add("--encoding", metavar="NAME", help="the encoding, if not UTF-8, UTF-16 or Windows-1252")

    add = report.add_argument_group("output (a summary by default)").add_argument
    add("-o", "--output", metavar="OUT", help=_OUTPUT_HELP)
    add("--json", action="store_true", help="print the results as JSON")


def _parser() -> argparse.ArgumentParser:
    style: dict[str, Any] = {"formatter_class": argparse.RawDescriptionHelpFormatter, "allow_abbrev": False}
    parser = argparse.ArgumentParser(
        "evalwidgets", description="Judge a classifier from a file of its predictions.", epilog=_EXAMPLES, **style
    )
    parser.add_argument("--version", action="version", version=f"evalwidgets {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")

    about = "evaluate the predictions in a file"
    usage = "evalwidgets report FILE --truth COL (--score COL | --pred COL)... [options]"
    report = commands.add_parser("report", help=about, usage=usage, epilog=_EXAMPLES, **style)
    _add_report_arguments(report)
    report.set_defaults(run=_report)

    demo = commands.add_parser("demo", help="write a report on the bundled example", **style)
    demo.add_argument(
        "-o", "--output", metavar="OUT", default="evalwidgets-demo.html", help=f"{_OUTPUT_HELP} (default: %(default)s)"
    )
    demo.set_defaults(run=_demo)
    return parser


def _check(flags: argparse.Namespace) -> None:
    """Refuse flags that do not go together, before a long file is read."""
    if not (flags.score or flags.pred):
        raise InputError("Name a model's column: --score for its scores, or --pred for its predicted classes.")
    named = [flags.truth, *flags.score, *flags.pred]
    if repeated := [name for name in named if named.count(name) > 1]:
        raise InputError(f"The column {repeated[0]!r} is named twice among --truth, --score and --pred.")
    if (flags.cost_fp is None) != (flags.cost_fn is None):
        raise InputError("Give both --cost-fp and --cost-fn.")
    if not flags.score and (flags.threshold is not None or flags.lower_is_positive):
        flag = "--lower-is-positive" if flags.lower_is_positive else "--threshold"
        raise InputError(f"{flag} needs scores, but --pred holds classes. Use --score, or leave it out.")
    if flags.output is not None:
        from evalwidgets.reports.save import check_destination

        source, report = Path(flags.file), check_destination(flags.output)
        if source.exists() and report.exists() and source.samefile(report):
            raise InputError(f"The report would overwrite the predictions in {flags.file!r}. Give -o another name.")


def _save(result: Any, path: str, **settings: Any) -> None:
    from evalwidgets.reports.save import save_report

    save_report(result, path, **settings)
    print(f"Wrote {path}", file=sys.stderr)


def _report(flags: argparse.Namespace) -> None:
    _check(flags)
    from evalwidgets.core.columns import listing
    from evalwidgets.core.costs import Costs
    from evalwidgets.files.models import evaluate_columns
    from evalwidgets.files.reader import read_predictions
    from evalwidgets.reports.summary import summary_json, summary_text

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
    if len(result.labels) > 2 and (flags.threshold is not None or costs is not None):
        needs = "--threshold needs" if costs is None else "--cost-fp and --cost-fn need"
        raise InputError(f"{needs} two classes, but there are {len(result.labels):,}: {listing(result.labels)}.")
    settings = {"threshold": flags.threshold, "by": flags.by, "costs": costs}
    if flags.output is not None:
        _save(result, flags.output, **settings)
    if flags.json:
        print(summary_json(result, **settings).rstrip("\n"))
    elif flags.output is None:
        paragraphs = summary_text(result, **settings).rstrip("\n").split("\n\n")
        print(*(with_flags(each) if each.startswith("Caution:") else each for each in paragraphs), sep="\n\n")


def _demo(flags: argparse.Namespace) -> None:
    from evalwidgets.core.comparison import compare
    from evalwidgets.teaching.examples import example_predictions

    result = compare("diagnosis", ["logistic", "naive_bayes"], data=example_predictions(), pos_label="malignant")
    _save(result, flags.output, title="Two models on the Wisconsin breast cancer data", by="nuclei")


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"warning: {with_flags(str(message))}", file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    flags = _parser().parse_args(arguments)
    try:
        with warnings.catch_warnings(action="default", category=EvaluationWarning):
            warnings.showwarning = _show_warning
            flags.run(flags)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python's last flush would complain.
        return 141
    except (InputError, OSError) as error:
        print(f"error: {with_flags(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
