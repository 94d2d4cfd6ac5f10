"""The pieces that a view is made of.

Still blocks can be drawn by any renderer. Live blocks are the browser's to draw; `freeze` turns them into still ones
for figures, text and pages without scripts.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, Literal, TypeAlias

from evalwidgets.charts.description import Chart, Words
from evalwidgets.panels.settings import WireNumber

Changes: TypeAlias = Mapping[str, object]


@dataclass(frozen=True)
class Block:
    """Any piece of a view."""


# Still blocks


@dataclass(frozen=True)
class Card(Block):
    """A whole view: a heading, its controls and its body."""

    title: str
    subtitle: str
    controls: tuple[Block, ...]
    children: tuple[Block, ...]


@dataclass(frozen=True)
class Stack(Block):
    """Blocks one above another, under an optional heading."""

    children: tuple[Block, ...]
    heading: str = ""
    color: str = "ink"


@dataclass(frozen=True)
class Row(Block):
    """Blocks side by side in proportion to `widths`, which are also the fewest pixels each needs before they stack."""

    children: tuple[Block, ...]
    widths: tuple[int, ...]


@dataclass(frozen=True)
class Plot(Block):
    """A chart."""

    chart: Chart


@dataclass(frozen=True)
class Note(Block):
    """A sentence or two, after a bold headline. One whose text is empty is left out."""

    text: Words
    headline: Words = ""
    tone: Literal["plain", "verdict", "caution"] = "plain"
    action: Block | None = None


@dataclass(frozen=True)
class Entry:
    """Words in a table."""

    text: Words
    color: str = "ink"
    bold: bool = False


@dataclass(frozen=True)
class Whisker:
    """A dot and its interval in a table, on a track from `domain[0]` to `domain[1]` with a tick at `reference`.

    Any of the four numbers may be NaN, and is then not drawn.
    """

    value: float
    low: float
    high: float
    domain: tuple[float, float]
    reference: float
    color: str = "model-0"


@dataclass(frozen=True)
class Column:
    """A table's column. An `optional` one is dropped where the page is narrow."""

    heading: str
    align: Literal["left", "right", "track"] = "right"
    color: str = "muted"
    optional: bool = False


@dataclass(frozen=True)
class Table(Block):
    """Rows of entries. The first column names the row."""

    title: str
    columns: tuple[Column, ...]
    rows: tuple[tuple[Entry | Whisker, ...], ...]


@dataclass(frozen=True)
class Segment:
    """One part of a `Shares` bar. Clicking it makes the `changes` to the settings."""

    label: str
    count: float
    color: str
    changes: Changes = field(default_factory=dict)


@dataclass(frozen=True)
class Shares(Block):
    """One bar, split in proportion to counts."""

    segments: tuple[Segment, ...]


@dataclass(frozen=True)
class Tile:
    """One cell of a `Grid`."""

    text: str
    caption: str
    color: str
    strength: float = 1.0  # How much of the colour shows.


@dataclass(frozen=True)
class Grid(Block):
    """A confusion matrix as it is printed: headings, coloured tiles and margins."""

    row_headings: tuple[str, ...]
    column_headings: tuple[str, ...]
    tiles: tuple[tuple[Tile, ...], ...]
    row_totals: tuple[str, ...]
    column_totals: tuple[str, ...]
    total: str


# Live blocks


@dataclass(frozen=True)
class Matrix(Block):
    """A model's 2×2 matrix. Unless it is `compact`, its cells can be edited and it has a toolbar.

    A `resizable` one can gain, lose and rename classes.
    """

    model: int
    compact: bool = False
    lists_rows: bool = False
    resizable: bool = False


@dataclass(frozen=True)
class Metrics(Block):
    """A model's metrics with intervals and baselines: `keys` at first, all on request, and the chosen one worked."""

    model: int
    keys: tuple[str, ...]


@dataclass(frozen=True)
class Figures(Block):
    """A few headline numbers in a line, each under its name."""

    items: tuple[tuple[str, Words], ...]


@dataclass(frozen=True)
class When(Block):
    """A block that shows only while a condition holds for a model.

    "tuned": the threshold was chosen on these rows. "trivial": the starting threshold flags nobody or everybody.
    "listing": the user has asked to see rows. "priced_by_row": a cost is a value a row.
    """

    condition: Literal["edited", "tuned", "trivial", "reweighted", "listing", "priced_by_row"]
    model: int
    child: Block


@dataclass(frozen=True)
class NeedsRows(Block):
    """A block that an edited matrix of one of `models` would contradict, and so hides."""

    models: tuple[int, ...]
    child: Block


@dataclass(frozen=True)
class Query(Block):
    """A block that Python builds from the rows, for the settings named in `uses`. It is dimmed while out of date."""

    name: str
    models: tuple[int, ...]
    uses: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()


@dataclass(frozen=True)
class Button(Block):
    """A button that makes `changes` to the settings. With none to make, it is disabled."""

    label: str
    changes: Changes
    pressed: bool | None = None


@dataclass(frozen=True)
class Reset(Block):
    """A button that returns to where the shared settings began."""


@dataclass(frozen=True)
class Toolbar(Block):
    """Controls in a line."""

    children: tuple[Block, ...]


@dataclass(frozen=True)
class Retune(Block):
    """A button that moves one model to a threshold which was chosen on these rows."""

    model: int
    label: str
    threshold: WireNumber


@dataclass(frozen=True)
class ThresholdBox(Block):
    """A box in which to type a model's threshold."""

    model: int
    label: str


@dataclass(frozen=True)
class Match(Block):
    """A menu that moves one model's threshold until it matches the other's on a metric."""

    models: tuple[int, int]
    options: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Tab:
    """One of several bodies, of which only the open one is worked out."""

    key: str
    label: str
    child: Block


@dataclass(frozen=True)
class Tabs(Block):
    """The tab that the `tab` setting names, or the first."""

    tabs: tuple[Tab, ...]

    def opened(self, key: str | None) -> Tab:
        """The tab on show."""
        return next((tab for tab in self.tabs if tab.key == key), self.tabs[0])


@dataclass(frozen=True)
class BestBy(Block):
    """A menu that moves the models' thresholds to their best by one of `objectives`: metric keys or "cost".

    The `full` form also takes a constraint.
    """

    models: tuple[int, ...]
    objectives: tuple[str, ...]
    full: bool = False


@dataclass(frozen=True)
class CostBoxes(Block):
    """A box for the cost of each outcome."""


@dataclass(frozen=True)
class PrevalenceControl(Block):
    """A slider and a box that set the prevalence, which starts as a model's own."""

    model: int


@dataclass(frozen=True)
class Icons(Block):
    """A model's outcomes among 1,000 cases, a square each."""

    model: int


@dataclass(frozen=True)
class PairPicker(Block):
    """Menus that choose models A and B. If B is `optional`, A can be seen alone."""

    optional: bool


@dataclass(frozen=True)
class MetricPicker(Block):
    """A menu that sets the chosen metric, for a view with no list of them."""


@dataclass(frozen=True)
class Chosen(Block):
    """The child that the view's choice picks, such as one fold's matrix."""

    children: tuple[Block, ...]


@dataclass(frozen=True)
class ChoiceMenu(Block):
    """A menu that sets the view's choice."""

    label: str
    options: tuple[str, ...]


@dataclass(frozen=True)
class Slider(Block):
    """A slider for one of a view's own numbers, which moves between `stops`."""

    key: str
    label: str
    stops: tuple[float, ...]
    percent: bool = False


@dataclass(frozen=True)
class Check(Block):
    """A button that asks Python to judge the settings, or with a `box` label the entry typed there, and its reply."""

    box: str = ""


def walk(part: object) -> Iterator[Any]:
    """A block and everything in it, but for a chart's marks."""
    yield part
    if isinstance(part, tuple):
        for each in part:
            yield from walk(each)
    elif is_dataclass(part) and not isinstance(part, Plot):
        yield from walk(tuple(getattr(part, each.name) for each in fields(part)))
