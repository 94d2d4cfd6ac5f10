"""A report as one HTML file: the live view, over still figures and tables for print and for scripts turned off."""

import base64
import gzip
import json
import math
from dataclasses import replace
from itertools import permutations
from typing import Any, cast

import jinja2
from markupsafe import Markup

from evalwidgets import __version__
from evalwidgets.core.formatting import format_count
from evalwidgets.figures.page import png_size, render_png
from evalwidgets.panels.assets import script, stylesheet
from evalwidgets.panels.blocks import Block, Plot, Query, Whisker, walk
from evalwidgets.panels.queries import answer_to_wire
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.settings import Settings
from evalwidgets.panels.text import to_text
from evalwidgets.panels.wire import to_wire
from evalwidgets.reports.report import Report

_ALL_PAIRS_UP_TO = 3
_NARROW_CHART, _SQUARE_CHART, _WIDE_CHART = 280, 340, 460


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _scenes(report: Report) -> list[Scene]:
    """The saved pair of models, then the others that a reader can switch to."""
    scene = report.scene
    names = [model.name for model in scene.subject.models]
    pairs: list[Any] = [(name, None) for name in names] if len(names) > 1 else []
    pairs += [
        pair for pair in permutations(names, 2) if len(names) <= _ALL_PAIRS_UP_TO or pair[0] == scene.pair[0].name
    ]
    return [scene, *(replace(scene, settings=cast(Settings, {**scene.settings, "pair": pair})) for pair in pairs)]


def _answers(report: Report) -> list[dict[str, Any]]:
    """The answer to every query in every tab, since there will be no Python to ask."""
    found: dict[int, dict[str, Any]] = {}

    def gather(block: Block, scene: Scene) -> None:
        for query in (each for each in walk(block) if isinstance(each, Query)):
            built = report.answer(query, scene)
            if id(built) not in found:
                found[id(built)] = answer_to_wire(query, scene, built)
                gather(built, scene)

    for scene in _scenes(report):
        gather(report.root, scene)
    return list(found.values())


def _packed(report: Report) -> str:
    """`Saved` in `frontend/src/report.ts`. As base64 it holds no character that could end its element."""
    scene = report.scene
    metrics = [metric._to_json() for metric in scene.metrics.values()]
    saved = {
        "subject": scene.subject.to_wire(scene.start),
        "view": {"root": to_wire(report.root), "metrics": metrics, "answers": _answers(report)},
        "settings": scene.settings,
    }
    text = json.dumps(saved, separators=(",", ":"), allow_nan=False, default=_base64)
    return _base64(gzip.compress(text.encode(), mtime=0))


def _picture(plot: Plot, of_three: bool = False) -> dict[str, Any]:
    png = render_png(plot, _NARROW_CHART if of_three else _SQUARE_CHART if plot.chart.aspect >= 1 else _WIDE_CHART)
    width, height = png_size(png)
    words = to_text(plot) or plot.chart.title
    return {"src": f"data:image/png;base64,{_base64(png)}", "width": width, "height": height, "alt": words}


def _along(whisker: Whisker) -> dict[str, float]:
    """Where a whisker's parts lie, in percent of its track."""
    start, stop = whisker.domain
    parts = {name: getattr(whisker, name) for name in ("value", "low", "high", "reference")}
    return {
        name: round(100 * min(max((at - start) / (stop - start), 0), 1), 1)
        for name, at in parts.items()
        if math.isfinite(at)
    }


def to_html(report: Report) -> bytes:
    """A page that needs no network and no Python."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("evalwidgets.reports", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "picture": _picture,
        "along": _along,
        "amount": format_count,
        "kind": lambda x: type(x).__name__,
    }
    code = {"script": Markup(script("report")), "stylesheet": Markup(stylesheet(page=True))}
    return (
        templates.get_template("page.html")
        .render(report=report, saved=_packed(report), version=__version__, **code)
        .encode()
    )
