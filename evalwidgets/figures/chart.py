"""A frozen chart on a matplotlib Axes."""

from matplotlib.axes import Axes

from evalwidgets.charts.description import Chart
from evalwidgets.figures.frame import Frame
from evalwidgets.figures.labels import Labels
from evalwidgets.figures.marks import draw_mark


def draw_chart(chart: Chart, ax: Axes) -> None:
    """Draw a frozen chart on `ax`. Its labels are placed whenever it is drawn, clear of those of any earlier chart."""
    frame = Frame(chart, ax)
    labels = next((artist for artist in ax.artists if isinstance(artist, Labels)), None) or Labels(ax)
    for mark in chart.marks:
        labels.add(mark, draw_mark(mark, chart, ax, frame))
