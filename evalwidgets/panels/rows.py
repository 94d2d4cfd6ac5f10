"""The rows behind a cell of the matrix or a segment of the disagreement bar, a page at a time."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from evalwidgets.charts.curves import shorten
from evalwidgets.core.counted import CELL_PLACES
from evalwidgets.core.formatting import format_count, significant
from evalwidgets.panels.blocks import Block, Button, Changes, Column, Entry, Note, Query, Row, Stack, Table, Toolbar
from evalwidgets.panels.classes import cell_key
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
    if len(models) == 1 and scene.subject.has_many_classes:
        errors = scene.counted(indices[0])._real * (1 - np.eye(size := len(scene.subject.result.labels)))
        return Selection(part=cell_key(*divmod(int(errors.argmax()), size)), models=indices, page=0)
    return Selection(part="fn" if len(models) == 1 else "only_a", models=indices[:2], page=0)


def selected_cell(scene: Scene, selection: Selection) -> tuple[Any, Any]:
    """The actual and the predicted class of a selection in one model's matrix."""
    actual, predicted = CELL_PLACES.get(selection["part"]) or map(int, selection["part"].split())
    return scene.subject.result.labels[actual], scene.subject.result.labels[predicted]


def _source(scene: Scene, selection: Selection) -> tuple[Any, tuple[Any, ...], dict[str, Any]]:
    """The result that holds the rows, with the arguments that pick them out."""
    models = [scene.subject.models[index] for index in selection["models"]]
    if len(models) == 1 and not models[0].scored:
        return models[0].result, selected_cell(scene, selection), {}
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


def _paged(scene: Scene, selection: Selection, heading: str, page: int) -> tuple[Note, tuple[Block, ...]]:
    """One page of some rows, after a note with their count and the buttons for the other pages."""
    part, indices = selection["part"], selection["models"]
    result, arguments, options = _source(scene, selection)
    total, frame = result._page(*arguments, **options, start=page * PAGE_SIZE, size=PAGE_SIZE)
    if page and frame.empty:  # The threshold has moved, and this part has shrunk.
        page = max(total - 1, 0) // PAGE_SIZE
        _, frame = result._page(*arguments, **options, start=page * PAGE_SIZE, size=PAGE_SIZE)
    if not total:
        return Note("no rows.", f"{heading}:"), ()
    first, last = page * PAGE_SIZE + 1, page * PAGE_SIZE + len(frame)
    models = [scene.subject.models[index] for index in indices]
    ranked = any(model.scored for model in models) or (len(models) == 1 and models[0].scores is not None)
    place = (
        f"{format_count(first)} to {format_count(last)} of {format_count(total)}{', most confident first' * ranked}."
    )
    if frame.shape[1] > _MOST_COLUMNS:
        place += f" The first {_MOST_COLUMNS} of {frame.shape[1]} columns are shown."
    pager = (
        Button("Previous", listing(part, indices, page - 1) if page else {}),
        Button("Next", listing(part, indices, page + 1) if last < total else {}),
    )
    return Note(place, f"{heading}:", action=Toolbar(pager)), (frame_table(heading, frame),)


def _cell_beside_correct(scene: Scene, selection: Selection, owner: str) -> Block:
    """A cell of errors, beside the rows of the same class that were predicted rightly."""
    actual, predicted = selected_cell(scene, selection)
    page, heading = selection["page"], f"Actually {shorten(actual)}, predicted "
    note, table = _paged(scene, selection, f"{heading}{shorten(predicted)}{owner}", page)
    if actual == predicted:
        return Stack((note, *table))
    own = scene.subject.result.labels.index(actual)
    right_note, right_table = _paged(scene, {**selection, "part": cell_key(own, own)}, f"{heading}rightly", page)
    sides = Stack((replace(note, action=None), *table)), Stack((replace(right_note, action=None), *right_table))
    return Stack(
        (Note("The errors, beside correct rows of the same class.", action=note.action), Row(sides, (400, 400)))
    )


def rows_page(query: Query, scene: Scene) -> Block:
    """One page of the selected rows, between buttons for the other parts and for the other pages."""
    selection = current_selection(scene, [scene.subject.models[index] for index in query.models])
    part, indices = selection["part"], selection["models"]
    models = [scene.subject.models[index] for index in indices]
    is_one_of_several = len(models) == 1 < len(scene.subject.models)
    if len(models) == 1 and scene.subject.has_many_classes:
        return _cell_beside_correct(scene, selection, f" by {models[0].name}" * is_one_of_several)
    names = parts_of(models)
    parts = Toolbar(tuple(Button(name, listing(key, indices), key == part) for key, name in names.items()))
    heading = names[part] + f" of {models[0].name}" * is_one_of_several
    note, table = _paged(scene, selection, heading, selection["page"])
    return Stack((parts, note, *table))
