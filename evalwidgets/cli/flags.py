"""The flags of each command, and which of them go together."""

import argparse
import math
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn

from evalwidgets import __version__
from evalwidgets.core.errors import InputError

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


class _Once(argparse.Action):
    """Refuses a second value, where argparse would silently keep the last."""

    def __call__(
        self, parser: argparse.ArgumentParser, flags: argparse.Namespace, value: Any, flag: str | None = None
    ) -> None:
        if getattr(flags, self.dest) is not self.default:
            parser.error(f"{flag} is given twice, but takes one value for the whole report. Run it once for each.")
        setattr(flags, self.dest, value)


class _Command(argparse.ArgumentParser):
    """A command's parser, whose errors name a cure."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, _Once)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        flags, unknown = super().parse_known_args(args, namespace)
        if unknown and not unknown[0].startswith("-"):
            self.error(f"{unknown[0]!r} follows no flag. Repeat a flag for each value, and quote a name with spaces.")
        if unknown:
            flag = unknown[0].partition("=")[0]
            close = get_close_matches(flag, self._option_string_actions, n=1, cutoff=0.7)
            self.error(f"There is no flag {flag}. " + (f"Did you mean {close[0]}?" if close else "--help lists them."))
        return flags, unknown

    def error(self, message: str) -> NoReturn:
        if message.endswith("expected one argument"):
            message += ". Join a value that starts with a dash to its flag, as in --threshold=-1e-3."
        super().error(message)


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
    commands = parser.add_subparsers(
        title="commands", required=True, metavar="COMMAND", dest="command", parser_class=_Command
    )

    about = "evaluate the predictions in a file"
    usage = "evalwidgets report FILE --truth COL (--score COL | --pred COL)... [options]"
    _add_report_arguments(commands.add_parser("report", help=about, usage=usage, epilog=_EXAMPLES, **style))

    demo = commands.add_parser("demo", help="write a report on the bundled example", **style)
    demo.add_argument(
        "-o", "--output", metavar="OUT", default="evalwidgets-demo.html", help=f"{_OUTPUT_HELP} (default: %(default)s)"
    )
    return parser


def _check_report(flags: argparse.Namespace) -> None:
    """Refuse flags that do not go together, before a long file is read."""
    if not (flags.score or flags.pred):
        raise InputError("Name a model's column: --score for its scores, or --pred for its predicted classes.")
    named = [flags.truth, *flags.score, *flags.pred]
    if repeated := [name for name in named if named.count(name) > 1]:
        raise InputError(f"The column {repeated[0]!r} is named twice among --truth, --score and --pred. Name it once.")
    if (flags.cost_fp is None) != (flags.cost_fn is None):
        raise InputError("Give both --cost-fp and --cost-fn.")
    if math.isinf(flags.cost_fp or 0) or math.isinf(flags.cost_fn or 0):
        raise InputError(
            "--cost-fp and --cost-fn must be finite. For an error to avoid at any price, give a large cost."
        )
    of_scores = {
        "--threshold": flags.threshold,
        "--lower-is-positive": flags.lower_is_positive or None,
        "--by": flags.by,
    }
    for flag, value in of_scores.items():
        if value is not None and not flags.score:
            raise InputError(f"{flag} needs scores, but --pred holds classes. Use --score, or leave it out.")
    if flags.output is not None:
        from evalwidgets.reports.save import check_destination

        source, report = Path(flags.file), check_destination(flags.output)
        if source.exists() and report.exists() and source.samefile(report):
            raise InputError(f"The report would overwrite the predictions in {flags.file!r}. Give -o another name.")


def read_flags(arguments: Sequence[str] | None) -> argparse.Namespace:
    """The command and its flags."""
    flags = _parser().parse_args(arguments)
    if flags.command == "report":
        _check_report(flags)
    return flags
