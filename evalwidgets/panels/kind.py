"""One chart or table with its numbers, for one model or for several."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from evalwidgets.panels.blocks import Block, Row, Stack
from evalwidgets.panels.sections import Focus
from evalwidgets.panels.subject import Model

Picture = Callable[[Focus], Block]
Numbers = Callable[[Focus], pd.DataFrame]


class Kind(NamedTuple):
    """How to draw something, and how to list it."""

    picture: Picture
    numbers: Numbers


def side_by_side(block: Callable[[Focus, Model], Block], width: int) -> Picture:
    """One model's block, or several under their names."""

    def picture(focus: Focus) -> Block:
        if focus.alone:
            return block(focus, focus.first)
        return Row(tuple(Stack((block(focus, m),), m.name) for m in focus.models), (width,) * len(focus.models))

    return picture


def each(frame: Callable[[Focus, Model], pd.DataFrame]) -> Numbers:
    """One model's frame, or several under their names."""

    def numbers(focus: Focus) -> pd.DataFrame:
        frames = {model.name: frame(focus, model) for model in focus.models}
        return frames[focus.first.name] if focus.alone else pd.concat(frames, names=["model"])

    return numbers
