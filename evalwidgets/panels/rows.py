"""The rows behind a cell of the matrix or a segment of the disagreement bar, a page at a time."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from evalwidgets.charts.curves import shorten
from evalwidgets.core.formatting import format_count, significant
from evalwidgets.panels.blocks import Block, Button, Changes, Column, Entry, Note, Query, Stack, Table, Toolbar
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.settings import Selection
from evalwidgets.panels.subject import Model
from evalwidgets.panels.twins import CELL_NAMES

PAGE_SIZE = 10
_MOST_COLUMNS = 30


def parts_of(models: Sequence[Model]) -> dict[str, str]:
    """The cells of one model, or who is right of two, by key."""
    if len(models) == 1:
        return CELL_NAMES
    only_a, only_b = (f"Only {shorten(model.name, 16)}" for model in models)
    return {"both": "Both right", "only_a": only_a, "only_b": only_b, "neither": "Neither"}


def listing(part: str, models: Sequence[int], page: int = 0) -> Changes:
    """The changes that bring some rows into view."""
    return {"selection": Selection(part=part, models=list(models), page=page), "tab": "rows"}


def current_selection(scene: Scene, models: Sequence[Model]) -> Selection:
    """What was clicked, if it is about these models; until then one model's misses, or what only A gets right."""
    selection, indices = scene.settings["selection"], [model.index for model in models]
    if selection is not None and set(selection["models"]) <= set(indices):
        return selection
    return Selection(part="fn" if len(models) == 1 else "only_a", models=indices[:2], page=0)


def _source(scene: Scene, selection: Selection) -> tuple[Any, tuple[str, ...], dict[str, Any]]:
    """The result that holds the rows, with the arguments that pick them out."""
    models = [scene.subject.models[index] for index in selection["models"]]
    if len(models) == 1:
        return models[0].evaluation, (selection["part"],), {"threshold": scene.threshold(models[0].index)}
    names = (selection["part"], *(model.name for model in models))
    return scene.subject.comparison, names, {"thresholds": scene.thresholds(models)}


def selected_rows(scene: Scene, selection: Selection) -> pd.DataFrame:
    """All the rows of a selection."""
    result, arguments, options = _source(scene, selection)
    rows: pd.DataFrame = result.rows(*arguments, **options)
    return rows


def _text(value: Any) -> str:
    if pd.isna(value) is True:
        return ""
    return significant(value, 6) if isinstance(value, float) else shorten(value, 60)


def frame_table(title: str, frame: pd.DataFrame) -> Table:
    """A few of the user's rows, under their own index."""
    frame = frame.iloc[:, :_MOST_COLUMNS]
    columns = [
        Column(shorten(name), "right" if pd.api.types.is_numeric_dtype(kind) else "left")
        for name, kind in frame.dtypes.items()
    ]
    rows = ((Entry(_text(name), "muted"), *(Entry(_text(value)) for value in row)) for name, *row in frame.itertuples())
    return Table(title, (Column(shorten(frame.index.name or "Row"), "left"), *columns), tuple(rows))


def rows_page(query: Query, scene: Scene) -> Block:
    """One page of the selected rows, between buttons for the other parts and for the other pages."""
    selection = current_selection(scene, [scene.subject.models[index] for index in query.models])
    part, indices = selection["part"], selection["models"]
    models = [scene.subject.models[index] for index in indices]
    result, arguments, options = _source(scene, selection)
    page = selection["page"]
    total, frame = result._page(*arguments, **options, start=page * PAGE_SIZE, size=PAGE_SIZE)
    if page and frame.empty:  # The threshold has moved, and this part has shrunk.
        page = max(total - 1, 0) // PAGE_SIZE
        _, frame = result._page(*arguments, **options, start=page * PAGE_SIZE, size=PAGE_SIZE)
    names = parts_of(models)
    parts = Toolbar(tuple(Button(name, listing(key, indices), key == part) for key, name in names.items()))
    owner = f" of {models[0].name}" if len(models) == 1 < len(scene.subject.models) else ""
    heading = f"{names[part]}{owner}:"
    if not total:
        return Stack((parts, Note("no rows.", heading)))
    first, last = page * PAGE_SIZE + 1, page * PAGE_SIZE + len(frame)
    place = f"{format_count(first)} to {format_count(last)} of {format_count(total)}, most confident first."
    if frame.shape[1] > _MOST_COLUMNS:
        place += f" The first {_MOST_COLUMNS} of {frame.shape[1]} columns are shown."
    pager = (
        Button("Previous", listing(part, indices, page - 1) if page else {}),
        Button("Next", listing(part, indices, page + 1) if last < total else {}),
    )
    return Stack((parts, Note(place, heading, action=Toolbar(pager)), frame_table(names[part], frame)))
