"""Tables for people to read, in "estimate (interval)" form: Markdown and LaTeX."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from evalwidgets.core.formatting import format_count, format_metric, format_p, format_range
from evalwidgets.reports.report import Report
from evalwidgets.reports.sheets import Sheet, sheets

_COUNTS = {"count", "rows", "positives", "tp", "fp", "fn", "tn"}
_HEADINGS = {
    "p_value": "p",
    "p_holm": "p (Holm)",
    "auc": "AUC",
    "f1": "F1",
    "mcc": "MCC",
    "npv": "NPV",
    "a": "A",
    "b": "B",
}
_HEADINGS |= {"tp": "TP", "fp": "FP", "fn": "FN", "tn": "TN", "difference": "A − B"}
_ESTIMATES = ("difference", "fold_mean", "validation", "value")


class Printed(NamedTuple):
    """A table as text: its headings, its lines, how many columns name a line, and its footnotes."""

    title: str
    headings: list[str]
    lines: list[list[str]]
    n_names: int
    notes: list[str]


def _text(column: str, value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, int | float):
        return "" if value is None else str(value)
    if column in ("p_value", "p_holm"):
        return "" if pd.isna(value) else format_p(value).removeprefix("p ").removeprefix("= ")
    return format_count(value) if column in _COUNTS or isinstance(value, int) else format_metric(value)


def _merged(frame: pd.DataFrame) -> pd.DataFrame:
    """Each column as text, with its interval's two ends in brackets after it."""
    frame = frame.drop(columns=["method", "note", "threshold"], errors="ignore").reset_index(drop=True)
    text = pd.DataFrame({name: [_text(name, value) for value in frame[name].tolist()] for name in frame.columns})
    owners = {name: f"{name}_" for name in frame.columns if f"{name}_low" in frame}
    if "low" in frame:
        owners[
            next((name for name in _ESTIMATES if name in frame), frame.columns[list(frame.columns).index("low") - 1])
        ] = ""
    for name, prefix in owners.items():
        spans = map(format_range, frame[f"{prefix}low"], frame[f"{prefix}high"])
        text[name] = [f"{value} ({span})" if span else value for value, span in zip(text[name], spans, strict=True)]
        text = text.drop(columns=[f"{prefix}low", f"{prefix}high"])
    return text


def printed(sheet: Sheet) -> Printed:
    """A sheet as text."""
    frame, text = sheet.frame, _merged(sheet.frame)
    if "model" in text and sheet.across != "model" and text["model"].nunique() == 1:
        text = text.drop(columns="model")
    headings = [_HEADINGS.get(name, str(name).replace("_", " ").capitalize()) for name in text.columns]
    n_names = next((place for place, name in enumerate(text.columns) if pd.api.types.is_numeric_dtype(frame[name])), 1)
    lines = text.to_numpy().tolist()
    if sheet.across:
        names = [name for name in text.columns[:-1] if name != sheet.across]
        spread: dict[tuple[str, ...], dict[str, str]] = {}
        for line in text.to_dict("records"):
            spread.setdefault(tuple(line[name] for name in names), {})[line[sheet.across]] = line[text.columns[-1]]
        across = list(dict.fromkeys(text[sheet.across]))
        lead = "" if sheet.across == "model" else f"{sheet.across.capitalize()} "
        headings, n_names = [name.capitalize() for name in names] + [lead + each for each in across], len(names)
        lines = [[*name, *(found.get(each, "") for each in across)] for name, found in spread.items()]
    notes = [note for note in dict.fromkeys(frame.get("note", [])) if isinstance(note, str) and note]
    return Printed(sheet.title, headings, lines, max(n_names, 1), notes)


def _escaper(replacements: dict[str, str]) -> Callable[[object], str]:
    table = str.maketrans(replacements)
    return lambda text: re.sub(r"[\s\x00-\x1f\x7f]+", " ", str(text)).translate(table)


_markdown_characters = _escaper(
    {mark: f"\\{mark}" for mark in "\\`*_[]|#$~"} | {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
)
_latex = _escaper(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # After a line's end, these would be read as its options.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", '"': r"\textquotedbl{}", "`": r"\textasciigrave{}", "-": "-{}"}
    | {"−": "$-$", "≥": r"$\geq$", "≤": r"$\leq$", "∞": r"$\infty$", "β": r"$\beta$"}
)


def _markdown(text: object) -> str:
    """At the start of a line, a few more things would begin a list or a rule."""
    return re.sub(r"^( ?\d*)([-+=.)])(?=\s|$|[-=])", r"\1\\\2", _markdown_characters(text))


def _markdown_table(table: Printed) -> str:
    rule = ["---"] * table.n_names + ["---:"] * (len(table.headings) - table.n_names)
    lines = [
        map(_markdown_characters, table.headings),
        rule,
        *(map(_markdown_characters, line) for line in table.lines),
    ]
    body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return "\n\n".join([f"## {table.title}", body, *map(_markdown, table.notes)])


def to_markdown(report: Report) -> bytes:
    """The findings, the tables, the cautions and the methods."""
    findings = (
        f"**{_markdown(note.headline)}** " * bool(note.headline) + _markdown(note.text) for note in report.findings
    )
    lists = {"Cautions": report.cautions, "Methods": report.methods}
    parts = [
        f"# {_markdown(report.title)}",
        _markdown(report.subtitle),
        *findings,
        *(_markdown_table(printed(sheet)) for sheet in sheets(report)),
        *(
            f"## {title}\n\n" + "\n".join(f"- {_markdown(item)}" for item in items)
            for title, items in lists.items()
            if items
        ),
    ]
    return ("\n\n".join(filter(None, parts)) + "\n").encode()


def _latex_table(table: Printed, caption: str) -> str:
    heading, *lines = (" & ".join(map(_latex, line)) + r" \\" for line in (table.headings, *table.lines))
    alignment = "l" * table.n_names + "r" * (len(table.headings) - table.n_names)
    rules = [r"\toprule", heading, r"\midrule", *lines, r"\bottomrule"]
    tabular = [rf"\begin{{tabular}}{{{alignment}}}", *rules, r"\end{tabular}"]
    text = _latex(" ".join([f"{table.title}: {caption}", *table.notes]))
    return "\n".join([r"\begin{table}[htbp]", r"\centering\small", rf"\caption{{{text}}}", *tabular, r"\end{table}"])


def to_latex(report: Report) -> bytes:
    """Tables to include in a document. The first one's caption carries the cautions."""
    caption = f"{report.title} ({report.subtitle})." if report.subtitle else f"{report.title}."
    first, *others = map(printed, sheets(report))
    tables = [_latex_table(first, " ".join([caption, "95% intervals are in brackets.", *report.cautions]))]
    tables += [_latex_table(table, caption) for table in others]
    return "\n\n".join([r"% Needs \usepackage{booktabs} and \usepackage[T1]{fontenc}.", *tables, ""]).encode()
