"""The few rows that a report holds when columns are asked for: each model's most confident errors."""

from collections.abc import Sequence
from typing import Any

from evalwidgets.core.columns import listing as name_all
from evalwidgets.core.errors import InputError
from evalwidgets.core.formatting import format_count
from evalwidgets.panels.blocks import Block, Note, Query, Stack
from evalwidgets.panels.rows import frame_table, parts_of, selected_rows
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.settings import Selection

MOST_ROWS = 25


def listing(query: Query, scene: Scene, columns: Sequence[Any]) -> Block:
    """One model's errors, or the rows on which two disagree, with the columns asked for and no others."""
    if not columns:
        return Note("This report holds no rows of the data.")
    models = [scene.subject.models[index] for index in query.models]
    names, tables = parts_of(models), []
    for part in ("fn", "fp") if len(models) == 1 else ("only_a", "only_b"):
        rows = selected_rows(scene, Selection(part=part, models=list(query.models), page=0))
        for name in columns:
            if name not in rows.columns:
                raise InputError(f"columns: the data have no column {name!r}. They have {name_all(rows.columns, 20)}.")
        shown = rows[list(columns)].head(MOST_ROWS).reset_index(drop=True)  # An index may identify people too.
        shown.index += 1
        extent = f"the {len(shown)} most confident of {format_count(len(rows))}." if len(rows) else "none."
        table = [frame_table(names[part], shown.rename_axis("Rank"))] * bool(len(rows))
        tables.append(Stack((Note(extent, f"{names[part]}:"), *table)))
    return Stack(tuple(tables))
