"""`save_report`: any result or widget in a file whose suffix picks the format."""

import os
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from evalwidgets.core.costs import Costs
from evalwidgets.core.errors import InputError
from evalwidgets.panels.views import MetricNames
from evalwidgets.reports.html import to_html
from evalwidgets.reports.pdf import to_pdf
from evalwidgets.reports.printed import to_latex, to_markdown
from evalwidgets.reports.report import Report, prepare
from evalwidgets.reports.spreadsheets import to_csv, to_xlsx
from evalwidgets.reports.summary import to_json

FORMATS: dict[str, Callable[[Report], bytes]] = {
    ".html": to_html,
    ".htm": to_html,
    ".pdf": to_pdf,
    ".md": to_markdown,
    ".tex": to_latex,
    ".xlsx": to_xlsx,
    ".csv": to_csv,
    ".json": to_json,
}


def check_destination(path: object) -> Path:
    """The path of a report, refused before any work is done if it cannot be one."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must be a file name such as 'report.html', but is {path!r}.")
    path = Path(path).expanduser()
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"The suffix of {path.name!r} names no format. Use one of {', '.join(FORMATS)}.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {str(path.parent)!r} to save {path.name!r} in. Make it first.")
    if path.is_dir():
        raise InputError(f"{str(path)!r} is a folder. Name a file in it.")
    return path


def _replace(path: Path, content: bytes) -> None:
    """Write beside the file and then swap, so that a failure leaves what was there."""
    target = path.resolve()
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".evalwidgets-") as folder:
        draft = Path(folder, "report")
        draft.write_bytes(content)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def save_report(
    result: Any,
    path: str | os.PathLike[str],
    *,
    title: str | None = None,
    threshold: float | Mapping[str, float] | None = None,
    by: Any = None,
    costs: Costs | ArrayLike | None = None,
    prevalence: float | None = None,
    metrics: MetricNames = None,
    columns: Sequence[Any] | None = None,
) -> Path:
    """Save a report on any result, or on a widget as it stands.

    Parameters
    ----------
    result : result or widget
    path : str or path
        Its suffix picks the format: .html (live, and needs no network), .pdf, .md, .tex, .xlsx, .csv or .json.
    title : str, optional
        By default the models' names.
    threshold, by, costs, prevalence, metrics : optional
        As for `explore`. They take the place of a widget's own.
    columns : sequence of str, optional
        Columns of `data` to show for the most confident errors, in HTML and PDF only. Without them no row is listed.

    Returns
    -------
    pathlib.Path

    Examples
    --------
    >>> import tempfile
    >>> import evalwidgets as ew
    >>> ev = ew.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], name="forest")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     ew.save_report(ev, f"{folder}/report.md").read_text(encoding="utf-8").splitlines()[0]
    '# forest'
    """
    destination = check_destination(path)
    shown: dict[str, Any] = {
        "threshold": threshold,
        "by": by,
        "costs": costs,
        "prevalence": prevalence,
        "metrics": metrics,
    }
    write = FORMATS[destination.suffix.lower()]
    if columns is not None and write not in (to_html, to_pdf):
        raise InputError(
            f"columns lists rows in HTML and PDF, but a {destination.suffix} report holds none. "
            "Leave it out, and save the frame that the result's rows(...) gives."
        )
    _replace(destination, write(prepare(result, title=title, columns=columns, **shown)))
    return destination
