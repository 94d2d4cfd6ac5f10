"""Turns a live view into a still one, for renderers that know nothing of thresholds or formulas."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np

from evalwidgets.charts.description import CHANNELS, Channel, Chart, Mark, Phrase, Rule, tree_of
from evalwidgets.charts.ticks import fit
from evalwidgets.core.columns import Floats
from evalwidgets.core.formula import evaluate
from evalwidgets.core.metrics import Metric
from evalwidgets.panels import blocks, class_blocks, class_twins
from evalwidgets.panels.blocks import Block, Card, Entry, Note, Plot, Row, Stack, Table
from evalwidgets.panels.queries import answer
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.twins import describe_costs, icon_array, matrix_grid, metric_table

NOTHING = Stack(())

Ask = Callable[[blocks.Query, Scene], Block]

_TWINS: dict[type[Block], Callable[[Any, Scene], Block]] = {
    blocks.CostBoxes: lambda _, scene: Note(describe_costs(scene), "Costs:"),
    blocks.Figures: lambda block, scene: Note(" · ".join(f"{name}: {scene.words(text)}" for name, text in block.items)),
    blocks.Icons: icon_array,
    blocks.Matrix: matrix_grid,
    blocks.Metrics: metric_table,
    blocks.ThresholdBox: lambda block, _: Note((f"{block.label} ", Phrase("threshold", block.model))),
    class_blocks.ClassMap: class_twins.class_map,
    class_blocks.ClassMatrix: class_twins.matrix_grid,
    class_blocks.ClassTable: class_twins.class_table,
    class_blocks.CostMatrix: class_twins.cost_grid,
}


def _channels(mark: Mark) -> dict[str, Any]:
    return {
        each.name: value
        for each in fields(mark)
        if each.name in CHANNELS and (value := getattr(mark, each.name)) is not None
    }


def _values(channel: Channel, variables: Mapping[str, Floats]) -> Floats:
    if not isinstance(channel, str | Metric):
        return np.atleast_1d(channel)
    # A threshold may be infinite, which a formula would take for undefined.
    return variables["threshold"] if channel == "threshold" else np.atleast_1d(evaluate(tree_of(channel), variables))


def _freeze_mark(mark: Mark, scene: Scene) -> Mark:
    variables = {**({} if mark.model is None else scene.variables(mark.model, mark.at)), **mark.data}
    channels = {name: _values(channel, variables) for name, channel in _channels(mark).items()}
    shape = np.broadcast_shapes(*(np.shape(values) for values in (*channels.values(), *variables.values())))
    still: dict[str, Any] = {name: np.broadcast_to(values, shape).astype(float) for name, values in channels.items()}
    still |= {name: scene.words(getattr(mark, name)) for name in ("label", "detail") if hasattr(mark, name)}
    return replace(mark, **still)


def freeze_chart(chart: Chart, scene: Scene) -> Chart:
    """The chart with arrays for channels, strings for words, and both axes fitted."""
    marks = tuple(_freeze_mark(mark, scene) for mark in chart.marks if mark.only in (None, scene.settings["choice"]))

    def along(axis: str) -> Any:
        return np.concatenate(
            [[], *(v for mark in marks for name, v in _channels(mark).items() if CHANNELS[name] == axis)]
        )

    heights = along("y")
    heights = heights[np.isfinite(heights)]
    if chart.y.headroom:
        floor = heights.min(initial=0)
        rule = np.nanmin([mark.y for mark in marks if isinstance(mark, Rule) and mark.y is not None])
        heights = heights.clip(max=floor + chart.y.headroom * (rule - floor)) if rule > floor else heights
    return replace(chart, x=fit(chart.x, along("x")), y=fit(chart.y, heights), marks=marks)


def _freeze_all(children: Iterable[Block], scene: Scene, ask: Ask) -> tuple[Block, ...]:
    return tuple(still for child in children if (still := freeze(child, scene, ask)) != NOTHING)


def _stand_in(block: Block, scene: Scene) -> Block:
    """What takes a live block's place for now. A control has nothing in its place."""
    match block:
        case blocks.Chosen():
            return block.children[scene.settings["choice"]]
        case blocks.Tabs():
            return block.opened(scene.settings["tab"]).child
        case blocks.Toolbar():
            return Stack(block.children)
        case blocks.When() if scene.holds(block):
            return block.child
        case blocks.NeedsRows() if not any(scene.edited(model) for model in block.models):
            return block.child
    return _TWINS[type(block)](block, scene) if type(block) in _TWINS else NOTHING


def freeze(block: Block, scene: Scene, ask: Ask = answer) -> Block:
    """The block as it stands now, made of still blocks alone. Controls go, and thresholds join the subtitle."""
    match block:
        case class_blocks.ResizableCard() if scene.is_resized(block.model):
            return freeze(block.other, scene, ask)
        case class_blocks.AgainstRest():
            return freeze(block.child, class_twins.against_rest_scene(block.model, scene))
        case Card():
            rules = [note.text for note in _freeze_all(block.controls, scene, ask) if isinstance(note, Note)]
            subtitle = " · ".join(filter(None, [block.subtitle, *map(str, rules)]))
            return Card(block.title, subtitle, (), _freeze_all(block.children, scene, ask))
        case Stack():
            children = _freeze_all(block.children, scene, ask)
            return replace(block, children=children) if children else NOTHING
        case Row():
            return replace(block, children=tuple(freeze(child, scene, ask) for child in block.children))
        case Plot():
            return Plot(freeze_chart(block.chart, scene))
        case Note():
            note = Note(scene.words(block.text), scene.words(block.headline), block.tone)
            return note if note.text else NOTHING
        case Table():
            rows = tuple(
                tuple(replace(item, text=scene.words(item.text)) if isinstance(item, Entry) else item for item in row)
                for row in block.rows
            )
            return replace(block, rows=rows)
        case blocks.Shares() | blocks.Grid():
            return block
    return freeze(ask(block, scene) if isinstance(block, blocks.Query) else _stand_in(block, scene), scene, ask)
