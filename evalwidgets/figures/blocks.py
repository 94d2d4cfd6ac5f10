"""A still block inside one matplotlib Axes."""

from functools import partial

from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.transforms import Bbox

from evalwidgets.figures.chart import draw_chart
from evalwidgets.figures.frame import plotting_area
from evalwidgets.figures.layout import lay_out, natural_width
from evalwidgets.figures.lettering import PX_PER_INCH
from evalwidgets.figures.shapes import Shape, Slot
from evalwidgets.figures.sheet import Sheet, from_px
from evalwidgets.panels.blocks import Block, Plot

_FIGURE_MARGIN = 10


def draw_block(block: Block, ax: Axes) -> None:
    """Draw a still block in `ax`. It reflows to the Axes' width, and is set smaller if it is then too tall."""
    if isinstance(block, Plot):
        draw_chart(block.chart, ax)
    else:
        fill_axes(block, ax)


def block_size(block: Block) -> tuple[float, float]:
    """The width and height in inches of a figure that suits `block`, under a tight or constrained layout."""
    width = natural_width(block)
    return (width + _FIGURE_MARGIN) / PX_PER_INCH, (lay_out(block, width).height + _FIGURE_MARGIN) / PX_PER_INCH


def fill_axes(block: Block, ax: Axes) -> None:
    """Use `ax` as blank paper for `block`, with an inset Axes for each chart."""
    ax.set_axis_off()
    sheet = _BlockSheet(block, ax)
    for index, slot in enumerate(sheet.slots()):
        inset = ax.inset_axes((0, 0, 1, 1), zorder=sheet.zorder + 1)
        inset.set_axes_locator(partial(sheet.locate, index))
        # Its margins are within the sheet already.
        inset.set_in_layout(False)
        draw_chart(slot.chart, inset)
        inset.set_box_aspect(None)


class _BlockSheet(Sheet):
    def __init__(self, block: Block, ax: Axes) -> None:
        super().__init__(ax)
        self._block = block

    def arrange(self, width: float, height: float) -> list[Shape]:
        scale = 1.0
        while (drawing := lay_out(self._block, width / scale, height / scale)).height * scale > height + 0.5:
            scale *= 0.95
        return drawing.scaled(scale).shapes

    def slots(self) -> list[Slot]:
        return [shape for shape in self.shapes() if isinstance(shape, Slot)]

    def locate(self, index: int, _inset: Axes, _renderer: RendererBase) -> Bbox:
        """Where a chart's Axes belongs, as a share of the figure."""
        slot = self.slots()[index]
        area = plotting_area(slot.chart, slot)
        box = Bbox.from_bounds(area.x, area.y + area.height, area.width, -area.height)
        return box.transformed(from_px(self.ax) - self.ax.figure.transSubfigure)
