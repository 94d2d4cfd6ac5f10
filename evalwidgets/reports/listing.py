"""The few rows that a report holds: none, or when columns are asked for, each model's most confident errors."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from evalwidgets.charts.description import Bars, Point
from evalwidgets.core.columns import listing as name_all
from evalwidgets.core.errors import InputError
from evalwidgets.core.formatting import format_count
from evalwidgets.panels.blocks import Block, Card, Note, Plot, Query, Row, Stack
from evalwidgets.panels.classes import cell_key
from evalwidgets.panels.rows import frame_table, parts_of, selected_rows
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.settings import Selection
from evalwidgets.panels.subject import Model

MOST_ROWS = 25
_COLUMN_WIDTH = 90


def without_dots(block: Block) -> Block:
    """A validation's view without the dots on its decision regions, which are rows' own features."""
    if isinstance(block, Card | Row):
        return replace(block, children=tuple(map(without_dots, block.children)))
    if isinstance(block, Plot) and any(isinstance(mark, Bars) and mark.wash for mark in block.chart.marks):
        return Plot(replace(block.chart, marks=tuple(m for m in block.chart.marks if not isinstance(m, Point))))
    return block


def _parts(scene: Scene, models: Sequence[Model]) -> dict[str, str]:
    """Two kinds of error, by key: misses and false alarms, the commonest confusions, or each model's own."""
    if len(models) == 1 and scene.subject.has_many_classes:
        matrix = scene.counted(models[0].index)
        pairs = matrix.most_confused(2)[["actual", "predicted"]].itertuples(index=False)
        return {cell_key(*map(matrix.labels.index, pair)): "Actually {}, predicted {}".format(*pair) for pair in pairs}
    names = parts_of(models)
    if len(models) == 1:
        return {part: names[part] for part in ("fn", "fp")}
    return {part: f"{names[part]} is right" for part in ("only_a", "only_b")}


def _rows(scene: Scene, part: str, models: Sequence[Model]) -> pd.DataFrame:
    return selected_rows(scene, Selection(part=part, models=[model.index for model in models], page=0))


def check_columns(scene: Scene, columns: Sequence[Any]) -> None:
    """Refuse columns that no listing could show."""
    models = scene.subject.models[:1]
    if not any(model.has_rows for model in models):
        raise InputError("columns: this result lists no rows. Leave it out, or report on the predictions themselves.")
    known = _rows(scene, cell_key(0, 1) if scene.subject.has_many_classes else "fn", models).columns
    for name in columns:
        if name not in known:
            raise InputError(f"columns: the data have no column {name!r}. They have {name_all(known, 20)}.")


def listing(query: Query, scene: Scene, columns: Sequence[Any]) -> Block:
    """One model's errors, or the rows on which two disagree, with the columns asked for and no others."""
    if not columns:
        return Note("This report holds no rows of the data.")
    models = [scene.subject.models[index] for index in query.models]
    ranked = any(model.scored for model in models) or (len(models) == 1 and models[0].scores is not None)
    tables = []
    for part, name in _parts(scene, models).items():
        rows = _rows(scene, part, models)
        shown = rows[list(columns)].head(MOST_ROWS).reset_index(drop=True)  # An index may identify people too.
        shown.index += 1
        extent = f"{MOST_ROWS} of {format_count(len(rows))}" if len(rows) > MOST_ROWS else f"all {len(rows)}"
        caption = Note(f"{extent}{', most confident first' * ranked}." if len(rows) else "none.", f"{name}:")
        tables.append(Stack((caption, *[frame_table(name, shown.rename_axis("No."))] * bool(len(rows)))))
    if not tables:
        return Note("No row is misclassified.")
    return Row(tuple(tables), (_COLUMN_WIDTH * max(len(columns) + 1, 3),) * len(tables))
