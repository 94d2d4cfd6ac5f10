"""The artist that turns shapes into matplotlib's own, for whatever size its Axes has when it is drawn."""

import math
from typing import Any, cast

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Affine2DBase, Bbox, ScaledTranslation, Transform

from evalwidgets.figures.lettering import PT_PER_PX, PX_PER_INCH, outline, printable, text_style
from evalwidgets.figures.raster import outlining
from evalwidgets.figures.shapes import ALIGNED, Box, Label, Leader, Shape, paint

_BASELINE = 0.36  # Half the height of a digit, in ems.
_ROUNDED_CODES = [Path.MOVETO, *[Path.LINETO, Path.CURVE4, Path.CURVE4, Path.CURVE4] * 4, Path.CLOSEPOLY]


def size_px(ax: Axes) -> tuple[float, float]:
    """The width and height of `ax` in CSS pixels, rounded so that they do not depend on the resolution."""
    scale = PX_PER_INCH / ax.figure.dpi
    return max(round(ax.bbox.width * scale, 3), 1), max(round(ax.bbox.height * scale, 3), 1)


def from_px(ax: Axes) -> Transform:
    """The transform from CSS pixels, right and down from the top left of `ax`, to the display."""
    inches = Affine2D().scale(1 / PX_PER_INCH, -1 / PX_PER_INCH)
    return inches + ax.figure.dpi_scale_trans + ScaledTranslation(0, 1, cast(Affine2DBase, ax.transAxes))


class Sheet(Artist):
    """Shapes over an Axes, arranged afresh whenever its size or limits have changed."""

    zorder = 5

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self.ax = ax
        self._arranged_for: object = None
        self._shapes: list[Shape] = []
        self._artists: list[Artist] = []
        self.set_clip_on(False)
        ax.add_artist(self)

    def arrange(self, width: float, height: float) -> list[Shape]:
        """The shapes for an Axes of this size."""
        raise NotImplementedError

    def forget(self) -> None:
        """Have the shapes arranged again, because their content has changed."""
        self._arranged_for = None

    def shapes(self) -> list[Shape]:
        """The shapes for the Axes as it is now."""
        state = (size_px(self.ax), self.ax.viewLim.bounds, self.ax.get_xscale(), self.ax.get_yscale())
        if state != self._arranged_for:
            self._shapes, self._arranged_for = self.arrange(*state[0]), state
            self._artists = _artists(self._shapes, self.ax)
        return self._shapes

    def get_children(self) -> list[Artist]:
        """The artists of the shapes."""
        self.shapes()
        return self._artists

    def get_window_extent(self, renderer: RendererBase | None = None) -> Bbox:  # noqa: ARG002
        """The Axes' own extent."""
        return self.ax.bbox

    def draw(self, renderer: RendererBase) -> None:
        """Draw the shapes."""
        if self.get_visible():
            renderer = outlining(renderer)
            for artist in self.get_children():
                artist.draw(renderer)
        self.stale = False


def _artists(shapes: list[Shape], ax: Axes) -> list[Artist]:
    boxes = [shape for shape in shapes if isinstance(shape, Box)]
    colors = [to_rgba(paint(box.color), box.alpha) for box in boxes]
    artists: list[Artist] = [PathCollection([_rounded(box) for box in boxes], facecolors=colors, linewidths=0)]
    artists += [_hairline(shape) for shape in shapes if isinstance(shape, Leader)]
    labels = [shape for shape in shapes if isinstance(shape, Label) and shape.text]
    # A path effect would do for a halo, but would leave a PDF with no text to select or search.
    halos = PathCollection([_halo(label) for label in labels if label.halo], joinstyle="round", alpha=0.8)
    halos.set(facecolor="none", edgecolor=paint("paper"), linewidth=3 * PT_PER_PX, snap=False)
    artists += [halos, *map(_text, labels)]
    transform = from_px(ax)
    for artist in artists:
        artist.set_figure(ax.figure)
        artist.set_transform(transform)
    return artists


def _hairline(leader: Leader) -> Line2D:
    x, y = [leader.x, leader.x + leader.width], [leader.y, leader.y + leader.height]
    return Line2D(x, y, color=paint(leader.color), linewidth=0.7 * PT_PER_PX, linestyle="-", marker="")


def _text(label: Label) -> Text:
    text, drop = printable(label.text), _BASELINE * label.size
    x, y = (label.x + drop, label.y) if label.upright else (label.x, label.y + drop)
    style: dict[str, Any] = text_style(text, label.size, label.bold)
    style |= {"rotation": 90 * label.upright, "rotation_mode": "anchor", "horizontalalignment": label.align}
    return Text(x, y, text, color=paint(label.color), **style)


def _halo(label: Label) -> Path:
    path, width = outline(printable(label.text), label.bold)
    corners = np.subtract(path.vertices, (width * ALIGNED[label.align], _BASELINE))
    return Path(corners * (label.size, -label.size) + (label.x, label.y), path.codes)


def _rounded(box: Box) -> Path:
    left, top, right, bottom = box.x, box.y, box.x + box.width, box.y + box.height
    radius = min(box.radius, box.width / 2, box.height / 2)
    if radius <= 0:
        return Path([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], closed=True)
    pull = radius * (1 - 4 / 3 * math.tan(math.pi / 8))  # From a corner to the control points of its Bézier arc.
    arc = np.array([(-radius, 0), (-pull, 0), (0, pull), (0, radius)])
    points = [np.array([(left + radius, top)])]
    for corner in (right, top), (right, bottom), (left, bottom), (left, top):
        points.append(arc + corner)
        arc = arc @ [[0, 1], [-1, 0]]
    return Path(np.vstack([*points, points[0]]), _ROUNDED_CODES)
