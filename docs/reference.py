"""Rewrite reference.md from the docstrings: `python docs/reference.py`."""

import inspect
import re
from pathlib import Path

import evalwidgets as ew

PAGE = Path(__file__).with_name("reference.md")
SECTIONS = {
    "core": "Results",
    "validation": "Validation",
    "widgets": "Widgets",
    "teaching": "Teaching",
    "figures": "Figures, reports and files",
    "reports": "Figures, reports and files",
    "files": "Figures, reports and files",
}
OPENING = """# Reference

Every public name in `evalwidgets`. `help(ew.explore)`, and likewise for any other, gives its parameters and an example.
Options are keyword-only, and an unknown one is an error. `python docs/reference.py` writes this page."""


def _summary(thing: object) -> str:
    return " ".join((getattr(thing, "__doc__", None) or "").strip().split("\n\n")[0].split())


def _signature(function: object) -> str:
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values() if each.name != "self"]
    return re.sub(r"<.*?>", "…", str(signature.replace(parameters=bare, return_annotation=signature.empty)))


def _members(cls: type) -> list[str]:
    """What the package's own classes add, without what ipywidgets and Python bring."""
    owners = [owner for owner in cls.__mro__ if owner.__module__.startswith("evalwidgets.")]
    names = {name for owner in owners for name in (*vars(owner), *inspect.get_annotations(owner))}
    return [
        f"`{name}{_signature(member) if inspect.isfunction(member) or inspect.ismethod(member) else ''}`"
        for name in sorted(names)
        if not name.startswith("_")
        for member in [getattr(cls, name, None)]
    ]


def _entry(name: str) -> str:
    thing = getattr(ew, name)
    built_by_users = inspect.isfunction(thing) or name.endswith(("Widget", "Exercise", "Matrix", "Metric", "Costs"))
    parts = [f"### `{name}`", f"`{name}{_signature(thing)}`" if built_by_users else "", _summary(thing)]
    if inspect.isclass(thing) and (members := _members(thing)):
        parts.append(f"Has {', '.join(members)}.")
    return "\n\n".join(filter(None, parts))


def page() -> str:
    """The whole page."""
    entries: dict[str, list[str]] = {title: [] for title in SECTIONS.values()}
    for name in sorted(ew.__all__, key=str.casefold):
        entries[SECTIONS[getattr(ew, name).__module__.split(".")[1]]].append(_entry(name))
    return (
        "\n\n".join([OPENING, *(text for title, found in entries.items() for text in (f"## {title}", *found))]) + "\n"
    )


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
