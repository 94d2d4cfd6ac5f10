"""A view's tabs as sections of a page: nothing twice, nothing that only refuses, and no chart on its own."""

from collections.abc import Iterable
from dataclasses import replace

from evalwidgets.panels.blocks import Block, Note, Plot, Row, Stack, Table
from evalwidgets.panels.freeze import NOTHING
from evalwidgets.panels.text import to_text

_CHART_OF_THREE = 240
_NEARLY_SQUARE = 0.95  # Below 1, a chart fills its room, so that neighbours are equally tall.


def _leaves(block: Block) -> list[Block]:
    return [leaf for child in block.children for leaf in _leaves(child)] if isinstance(block, Stack | Row) else [block]


def _key(block: Block) -> tuple[str, str]:
    if isinstance(block, Note):
        return "", f"{block.headline} {block.text}".strip()
    title = block.chart.title if isinstance(block, Plot) else block.title if isinstance(block, Table) else ""
    return title, to_text(block)


def _without(block: Block, seen: set[tuple[str, str]]) -> Block:
    if not isinstance(block, Stack | Row):
        return NOTHING if _key(block) in seen else block
    kept = {place: own for place, child in enumerate(block.children) if (own := _without(child, seen)) != NOTHING}
    children = tuple(kept.values())
    if not children or (len(children) == 1 and not (isinstance(block, Stack) and block.heading)):
        return next(iter(children), NOTHING)
    if isinstance(block, Row):
        return Row(children, tuple(block.widths[place] for place in kept))
    return replace(block, children=children)


def _lines(block: Block) -> list[Block]:
    """A block as a plain list. A page is narrow, so a row at the foot of a column goes under all the columns."""
    if isinstance(block, Stack) and not block.heading:
        return [line for child in block.children for line in _lines(child)]
    if isinstance(block, Stack):
        return [replace(block, children=tuple(_lines(Stack(block.children))))]
    if isinstance(block, Row):
        *upper, foot = _lines(block.children[-1])
        if upper and isinstance(foot, Row):
            return [replace(block, children=(*block.children[:-1], Stack(tuple(upper)))), foot]
    return [block]


def _joined(first: Stack, second: Stack) -> Stack | None:
    """A section that is one chart, set in front of the two charts that open the next."""
    chart, row = first.children[0], second.children[0]
    parts = (chart, *row.children) if isinstance(row, Row) else ()
    charts = tuple(Plot(replace(each.chart, aspect=_NEARLY_SQUARE)) for each in parts if isinstance(each, Plot))
    if len(first.children) > 1 or not len(charts) == len(parts) == 3:
        return None
    heading = f"{first.heading} and {second.heading.lower()}"
    return Stack((Row(charts, (_CHART_OF_THREE,) * 3), *second.children[1:]), heading)


def sections(bodies: Iterable[tuple[str, Block]], said: Iterable[str]) -> list[Stack]:
    """Still bodies under their headings, without what an earlier one shows or what is `said` elsewhere."""
    found: list[Stack] = []
    seen = {("", text) for text in said}
    for heading, body in bodies:
        fresh = _without(body, seen)
        seen |= set(map(_key, _leaves(body)))
        if all(isinstance(leaf, Note) and leaf.tone == "caution" for leaf in _leaves(fresh)):
            continue
        section = Stack(tuple(_lines(fresh)), heading)
        if found and (joined := _joined(found[-1], section)):
            found[-1] = joined
        else:
            found.append(section)
    return found
