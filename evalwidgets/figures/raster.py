"""Pixels, with text drawn from remembered outlines.

Agg's own text is slower, and hinting changes its width by several percent, which would undo a close layout.
"""

from typing import Any, cast

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.transforms import Affine2D
from PIL import Image

from evalwidgets.charts.theme import PALETTE
from evalwidgets.figures.lettering import outline

_COLORS = 96
_THEME = np.rint([np.multiply(to_rgb(day), 255) for day, _ in PALETTE.values()])
_ASCENT, _DESCENT = 0.76, 0.21


class _Outlining:
    def __init__(self, renderer: RendererAgg) -> None:
        self._agg = renderer

    def __getattr__(self, name: str) -> Any:
        return getattr(self._agg, name)

    def get_text_width_height_descent(self, text: str, font: FontProperties, *_: object, **__: object) -> Any:
        em = self._agg.dpi / 72 * font.get_size_in_points()
        return em * outline(text, font.get_weight() == "bold")[1], em * (_ASCENT + _DESCENT), em * _DESCENT

    def draw_text(
        self, gc: GraphicsContextBase, x: float, y: float, text: str, font: FontProperties, angle: float, **_: object
    ) -> None:
        # A baseline between two rows of pixels would blur every letter.
        x, y = (round(x), self._agg.height - y) if angle else (x, round(self._agg.height - y))
        place = Affine2D().scale(self._agg.dpi / 72 * font.get_size_in_points()).rotate_deg(angle).translate(x, y)
        gc.set_linewidth(0)
        gc.set_snap(False)
        self.draw_path(gc, outline(text, font.get_weight() == "bold")[0], place, gc.get_rgb())


def outlining(renderer: RendererBase) -> RendererBase:
    """A renderer for text in the style of `text_style`. Vector formats keep real text."""
    return cast(RendererBase, _Outlining(renderer)) if isinstance(renderer, RendererAgg) else renderer


def rasterize(figure: Figure) -> Image.Image:
    """A palette image of a figure whose text all has the style of `text_style`."""
    agg: Any = RendererAgg  # It has no annotations.
    renderer = agg(*np.rint(figure.bbox.size).astype(int), figure.dpi)
    figure.draw(outlining(renderer))
    picture = Image.fromarray(np.asarray(renderer.buffer_rgba())).convert("RGB")
    picture = picture.quantize(_COLORS, Image.Quantize.FASTOCTREE)
    # Quantizing averages near neighbours, which would leave the paper a shade off white.
    palette = np.reshape(picture.getpalette() or [], (-1, 3))
    misses = np.abs(palette[:, None] - _THEME).max(axis=2)
    palette = np.where(misses.min(axis=1, keepdims=True) <= 3, _THEME[misses.argmin(axis=1)], palette)
    picture.putpalette(palette.astype(np.uint8).tobytes())
    return picture
