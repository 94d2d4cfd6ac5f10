"""A chart's marks as matplotlib artists, in data coordinates and without their words."""

from typing import Any, TypeAlias

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cbook import pts_to_prestep
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Transform
from numpy.typing import NDArray

from evalwidgets.charts.description import Axis, Band, Bars, Channel, Chart, Line, Mark, Point, Rule
from evalwidgets.figures.frame import HALO_RADIUS, Frame
from evalwidgets.figures.lettering import PT_PER_PX
from evalwidgets.figures.shapes import paint

Floats: TypeAlias = NDArray[np.float64]

_SUPPORT = {"linear": (-np.inf, np.inf), "log": (0, np.inf), "logit": (0, 1)}
_DASHES = (0, (4, 3))


def floats(channel: Channel | None) -> Floats:
    """A frozen channel's values."""
    return np.atleast_1d(np.asarray(() if channel is None else channel, dtype=np.float64))


def _limits(axis: Axis) -> list[float]:
    return sorted(axis.domain or ())


def _on_scale(channel: Channel, axis: Axis) -> Floats:
    """The values, with NaN for those that the scale puts infinitely far away."""
    values, (low, high) = floats(channel), _SUPPORT[axis.scale]
    return np.where((low < values) & (values < high), values, np.nan)


def _to_edge(channel: Channel, axis: Axis) -> Floats:
    """The values, with the edge of the chart for those that the scale puts infinitely far away."""
    values, (low, high), (first, last) = floats(channel), _SUPPORT[axis.scale], _limits(axis)
    return np.select([values <= low, values >= high], [first, last], values)


def _clamp(channel: Channel | None, axis: Axis) -> Floats:
    first, last = _limits(axis)
    return np.clip(floats(channel), first, last)


def _inside(channel: Channel | None, axis: Axis) -> NDArray[np.bool_]:
    return np.isclose(floats(channel), _clamp(channel, axis), rtol=1e-9, atol=1e-12 * (axis.scale == "linear"))


def _stroke(ax: Axes, x: Floats, y: Floats, color: str, width: float, **style: Any) -> Line2D:
    style = {"linestyle": "-", "marker": "", "solid_capstyle": "round", "solid_joinstyle": "round"} | style
    line = Line2D(x, y, color=paint(color), linewidth=width * PT_PER_PX, **style)
    ax.add_line(line)
    return line


def _segments(ax: Axes, x: list[Floats], y: list[Floats], color: str, width: float, **style: Any) -> Line2D:
    """Many short lines as one artist. Each has a corner for each array in `x` and `y`."""
    xs, ys = (np.column_stack([*corners, np.full(len(corners[0]), np.nan)]).ravel() for corners in (x, y))
    return _stroke(ax, xs, ys, color, width, **style)


def _line(mark: Line, chart: Chart, ax: Axes) -> list[Artist]:
    x, y = _to_edge(mark.x, chart.x), _on_scale(mark.y, chart.y)
    style: dict[str, Any] = {"drawstyle": "steps-pre" if mark.step else "default", "zorder": 2.2}
    if mark.style == "dashed":
        style |= {"linestyle": _DASHES, "zorder": 2}
    artists: list[Artist] = [_stroke(ax, x, y, mark.color, 2.2 if mark.style == "bold" else 1.1, **style)]
    if mark.fill:
        # The steps are spelt out, since `fill_between` would drop one that starts from an undefined height.
        across, up = pts_to_prestep(x, y) if mark.step else (x, y)
        artists.append(_shade(ax, across, _clamp(0.0, chart.y), up, mark.color, 0.08))
    return artists


def _shade(ax: Axes, x: Floats, low: Floats, high: Floats, color: str, alpha: float) -> Artist:
    return ax.fill_between(x, low, high, facecolor=paint(color), alpha=alpha, linewidth=0, zorder=1)


def _band(mark: Band, chart: Chart, ax: Axes) -> list[Artist]:
    x, low, high = _to_edge(mark.x, chart.x), _to_edge(mark.low, chart.y), _to_edge(mark.high, chart.y)
    return [_shade(ax, x, low, high, mark.color, 0.15)]


def _bars(mark: Bars, chart: Chart, ax: Axes) -> list[Artist]:
    x0, x1 = _clamp(mark.x0, chart.x), _clamp(mark.x1, chart.x)
    y0, y1 = _clamp(mark.y0, chart.y), _clamp(mark.y1, chart.y)
    corners = np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]]).transpose(2, 0, 1)
    corners = corners[(x0 != x1) & (y0 != y1) & np.isfinite(corners).all(axis=(1, 2))]
    if mark.wash:  # One path, so that no seams show where its rectangles meet.
        region = Path.make_compound_path_from_polys(corners)
        return [ax.add_artist(PathPatch(region, facecolor=paint(mark.color), alpha=0.2, linewidth=0, zorder=1))]
    bars = PolyCollection(list(corners), facecolors=paint(mark.color), linewidths=0, zorder=1.5)
    # Only the sides are drawn in paper, since an outline would hide a bar that is one pixel high.
    sides = PolyCollection([*corners[:, [0, 3]], *corners[:, [1, 2]]], closed=False, facecolors="none", zorder=1.6)
    sides.set(edgecolor=paint("paper"), linewidth=0.8 * PT_PER_PX)
    return [ax.add_collection(bars, autolim=False), ax.add_collection(sides, autolim=False)]


def _rule(mark: Rule, chart: Chart, ax: Axes) -> list[Artist]:
    vertical = mark.x is not None
    channel, axis = (mark.x, chart.x) if vertical else (mark.y, chart.y)
    places = _clamp(channel, axis)
    places = places[~np.isnan(places) if mark.handle else _inside(channel, axis)]
    along, across = [places, places], [np.zeros_like(places), np.ones_like(places)]
    transform: Transform = ax.get_xaxis_transform() if vertical else ax.get_yaxis_transform()
    style: dict[str, Any] = {"zorder": 2.5} if mark.handle else {"linestyle": _DASHES, "zorder": 2}
    x, y = (along, across) if vertical else (across, along)
    return [_segments(ax, x, y, mark.color, 1.6 if mark.handle else 1.1, transform=transform, **style)]


def _point(mark: Point, chart: Chart, ax: Axes) -> list[Artist]:
    across = _inside(mark.x, chart.x)
    shown = across & _inside(mark.y, chart.y)
    x, y = floats(mark.x)[shown], floats(mark.y)[shown]

    def dots(radius: float, face: str, edge: str, **style: Any) -> Line2D:
        style |= {"marker": "o", "markersize": 2 * radius * PT_PER_PX, "linestyle": "none"}
        return _stroke(ax, x, y, mark.color, 0, markerfacecolor=paint(face), markeredgecolor=paint(edge), **style)

    face, edge = ("paper", mark.color) if mark.hollow else (mark.color, "paper")
    radius, rim = (6, 1.8) if mark.handle else (2.6 if mark.small else 4, 1.6 if mark.hollow else 0.8)
    artists: list[Artist] = [dots(radius, face, edge, markeredgewidth=rim * PT_PER_PX, zorder=3.2 + mark.handle)]
    if mark.handle:
        artists.append(dots(HALO_RADIUS, mark.color, mark.color, markeredgewidth=0, alpha=0.16, zorder=3))
    if mark.low is not None and mark.high is not None:
        at, ends = floats(mark.x)[across], [_clamp(end, chart.y)[across] for end in (mark.low, mark.high)]
        caps: dict[str, Any] = {"marker": "_", "markersize": 7 * PT_PER_PX, "markeredgewidth": 1.3 * PT_PER_PX}
        artists.append(_segments(ax, [at, at], ends, mark.color, 1.3, alpha=0.75, zorder=2.6, **caps))
    if mark.guides:
        left, bottom = (np.full_like(x, limits[0]) for limits in (ax.get_xlim(), ax.get_ylim()))
        artists.append(_segments(ax, [left, x, x], [y, y, bottom], mark.color, 1, linestyle=(0, (2, 3)), zorder=2))
    return artists


def draw_mark(mark: Mark, chart: Chart, ax: Axes, frame: Frame) -> list[Artist]:
    """Add a mark's artists to `ax`, and return them with the one that its label names first."""
    match mark:
        case Line():
            artists = _line(mark, chart, ax)
        case Band():
            artists = _band(mark, chart, ax)
        case Bars():
            artists = _bars(mark, chart, ax)
        case Rule():
            artists = _rule(mark, chart, ax)
        case Point():
            artists = _point(mark, chart, ax)
        case _:
            artists = []
    for artist in artists:
        artist.set_in_layout(False)
        if isinstance(artist, Line2D):
            artist.set_clip_box(frame.dot_clip if artist.get_marker() else frame.line_clip)
    return artists
