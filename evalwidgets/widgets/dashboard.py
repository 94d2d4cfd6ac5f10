"""The dashboard: every view of one model or several, in one widget."""

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from evalwidgets.core.columns import listing
from evalwidgets.core.costs import Costs
from evalwidgets.core.errors import InputError
from evalwidgets.panels.blocks import Block, Query, Tabs, walk
from evalwidgets.panels.cards import dashboard_card
from evalwidgets.panels.class_kinds import CLASS_KINDS
from evalwidgets.panels.kinds import KINDS
from evalwidgets.panels.sections import Focus
from evalwidgets.panels.subject import Result
from evalwidgets.panels.views import MetricNames, View
from evalwidgets.widgets.base import ViewWidget
from evalwidgets.widgets.comparison import SeveralModelsWidget
from evalwidgets.widgets.single import ModelWidget


class DashboardWidget(SeveralModelsWidget, ModelWidget):
    """Every view of a result under tabs, all following one threshold a model. `explore` makes one.

    Parameters
    ----------
    result : Evaluation, Comparison or ConfusionMatrix, optional
        What to show, unless `link` is given.
    link : widget, optional
        Another widget whose data and settings this one shares.
    threshold, by, costs, prevalence, metrics, tab, pair : optional
        As for `explore`.

    Attributes
    ----------
    threshold, matrix, counts, edited
        Those of the one model, or of model A.
    thresholds, matrices : dict
        Those of every model.
    costs, prevalence, tab, pair, selection
        Read them, set them or `observe` them.
    rows : DataFrame
        The rows that are listed.

    Examples
    --------
    >>> import evalwidgets as ew
    >>> dashboard = ew.DashboardWidget(ew.evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]), tab="gains")
    >>> dashboard.to_frame().lift.max().item()
    2.0
    """

    def __init__(
        self,
        result: Result | None = None,
        *,
        link: ViewWidget | None = None,
        threshold: float | Mapping[str, float] | None = None,
        by: Any = None,
        costs: Costs | ArrayLike | None = None,
        prevalence: float | None = None,
        metrics: MetricNames = None,
        tab: str | None = None,
        pair: Sequence[str | None] | None = None,
        layout: Any = None,
    ) -> None:
        decision: dict[str, Any] = {"thresholds": threshold, "costs": costs, "prevalence": prevalence}
        super().__init__(result, link=link, layout=layout, by=by, metrics=metrics, tab=tab, pair=pair, **decision)

    def _lay_out(self, focus: Focus) -> Block:
        tab, shown = focus.scene.settings["tab"], Focus(focus.scene, focus.scene.pair, focus.keys)
        if tab is not None:
            tabs = (each.key for block in walk(dashboard_card(shown)) if isinstance(block, Tabs) for each in block.tabs)
            offered = list(dict.fromkeys(tabs))
            if tab not in offered:
                cure = "Pass by= too." if tab == "subgroups" else f"The tabs are {listing(offered, 20)}."
                raise InputError(f"There is no tab {tab!r} for this input. {cure}")
        return Query("dashboard", (), ("pair",), focus.keys)

    def _view(self) -> View:
        focus, usual = super()._view()
        if focus.scene.has_many_classes(focus.first.index):
            return View(focus, self.tab if self.tab in CLASS_KINDS else usual)
        return View(focus, self.tab if self.tab in KINDS and usual != "matrix" else usual)
