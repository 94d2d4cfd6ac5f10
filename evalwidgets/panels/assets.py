"""The built front end, as text to hand to a notebook or write into a page."""

from functools import cache
from importlib.resources import files

from evalwidgets.charts.theme import css_variables


@cache
def _read(name: str) -> str:
    return files("evalwidgets").joinpath("static", name).read_text(encoding="utf-8")


def script(host: str) -> str:
    """The bundle for a kind of host."""
    return _read(f"{host}.js")


def stylesheet(*, page: bool = False) -> str:
    """The palette and the rules that use it; with `page`, those of a report's page too."""
    return css_variables() + _read("style.css") + (_read("page.css") if page else "")
