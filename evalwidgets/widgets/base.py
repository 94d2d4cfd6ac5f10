"""What every widget has: a view of a shared state, a picture and text for saved notebooks, and a clean end."""

import threading
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, cast

import anywidget
import ipywidgets
import pandas as pd
import traitlets
from numpy.typing import ArrayLike

from evalwidgets.core.bootstrap import WATCHER
from evalwidgets.core.costs import Costs
from evalwidgets.core.errors import InputError
from evalwidgets.core.options import choice
from evalwidgets.figures.page import png_size, render_png
from evalwidgets.panels.blocks import Block, Note, Query
from evalwidgets.panels.freeze import freeze
from evalwidgets.panels.kinds import kinds_of
from evalwidgets.panels.queries import answer, answer_to_wire, panel_to_wire
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.sections import Focus
from evalwidgets.panels.settings import DEFAULT_DISPLAY, Settings
from evalwidgets.panels.subject import Model, Result, Subject
from evalwidgets.panels.text import to_text
from evalwidgets.panels.tuning import refined
from evalwidgets.panels.views import MetricNames, View, checked_display, read_metrics, subject_of
from evalwidgets.widgets.derived import Derived
from evalwidgets.widgets.state import State, synced

_LOADER = """export default {
  async render({ model, el, host, signal }) {
    const state = model.get("_state");
    const { exports } = await host.getWidget(state);
    exports.show(el, await host.getModel(state), model, signal);
  },
};
"""


def _linked_state(link: object, result: object) -> State:
    if not isinstance(link, ViewWidget):
        raise InputError(f"link must be another evalwidgets widget, but is {type(link).__name__}.")
    state = link._open_state()
    if result is not None and result is not state.subject.result:
        raise InputError(
            "A linked widget shows the data of the widget that it links to. Pass link or a result, not both."
        )
    return state


class ViewWidget(anywidget.AnyWidget):
    """One view of a state that other widgets may share."""

    _kind: ClassVar[str] = "roc"

    _esm = synced(traitlets.Unicode(_LOADER))
    _state = synced(anywidget.WidgetTrait())
    _panel = synced(traitlets.Dict())
    _own_settings = synced(traitlets.Dict({name: name for name in DEFAULT_DISPLAY} | {"goal": "_goal"}))
    normalize = synced(traitlets.Any(None, help='Show shares: "true" (of each actual class), "pred", "all" or None.'))
    medical = synced(traitlets.Bool(help="Lay the matrix out with truth in columns and the positive class first."))
    metric = synced(traitlets.Any(None, help="The metric that is outlined and worked out, or None."))
    all_metrics = synced(traitlets.Bool(help="List every metric."))
    tab = synced(traitlets.Unicode(None, allow_none=True, help='The open tab. "rows" lists rows in any widget.'))
    pair = synced(traitlets.Any(None, help="The names of models A and B, in a view of several."))
    subset = synced(traitlets.Any(None, help="Of more than two classes, those to show; None for the usual choice."))
    order = synced(traitlets.Any(None, help='Order the classes by "labels" or by "confusion".'))
    against_rest = synced(traitlets.Any(None, help="The class that is set against the rest."))
    _goal = synced(traitlets.Dict(dict(DEFAULT_DISPLAY["goal"])))

    def __init__(
        self,
        result: object,
        *,
        link: "ViewWidget | None",
        model: object = None,
        thresholds: object = None,
        metrics: MetricNames = None,
        costs: Costs | ArrayLike | None = None,
        prevalence: float | None = None,
        by: Any = None,
        layout: Any = None,
        **display: Any,
    ) -> None:
        state = None if link is None else _linked_state(link, result)
        subject = state.subject if state else subject_of(result)
        self._models, self._by = self._pick(subject, model), by
        self._keys, self._metrics = read_metrics(metrics, display.get("metric"))
        shared = state.settings if state else None
        display = {
            name: checked_display(name, value, subject, self._metrics, shared) for name, value in display.items()
        }
        moves = subject.read_thresholds(thresholds, self._models)
        start = state.start if state else subject.start(moves, costs)
        changes = subject.moved(state.settings if state else start, moves)
        if prevalence is not None:
            changes["prevalence"] = subject.reweighting(prevalence, state.settings if state else start)
        # Whatever can be refused is refused before a connection opens, since an open widget is never collected.
        settings = {**(state.settings if state else start), **changes, **DEFAULT_DISPLAY, **display}
        scene = Scene(subject, start, cast(Settings, settings), self._metrics, by)
        if by is not None:
            subject.check_subgroups(by)
        self._root = self._lay_out(Focus(scene, self._models, self._keys))
        if state and costs is not None:
            state.set_costs(costs)
            scene = replace(
                scene, settings=cast(Settings, settings | {"costs": state.costs, "class_costs": state.class_costs})
            )
            changes |= subject.moved(state.settings, moves)
        panel = panel_to_wire(self._root, scene)
        self._owns_layout = not isinstance(layout, ipywidgets.Layout)
        display["layout"] = self.traits()["layout"].validate(self, {} if layout is None else layout)
        state = state or State(subject, start)
        state.change(changes)
        state.acquire()
        self._shared: State | None = state
        super().__init__(_state=state, _panel=panel, **display)
        self._announce()
        state.observe(self._follow, traitlets.All)
        self.observe(self._announce, "pair")
        self.on_msg(self._reply)

    def _pick(self, subject: Subject, model: object) -> tuple[Model, ...]:
        """The models that this view is about."""
        return (subject.find(model),)

    def _lay_out(self, focus: Focus) -> Block:
        raise NotImplementedError

    @traitlets.validate("normalize", "metric", "pair", "tab", "subset", "order", "against_rest")
    def _check(self, proposal: Any) -> Any:
        name, state = proposal.trait.name, self._open_state()
        if name in ("subset", "against_rest") and name in self._property_lock:
            return proposal.value  # The page may name a class that it has added before the state hears of it.
        return checked_display(name, proposal.value, state.subject, self._metrics, state.settings)

    def _open_state(self) -> State:
        if self._shared is None:
            raise InputError("This widget is closed, and has let go of its data. Make a new one.")
        return self._shared

    def _scene(self, instead: Mapping[str, object] | None = None) -> Scene:
        state = self._open_state()
        own = {name: getattr(self, trait) for name, trait in self._own_settings.items()}
        settings = cast(Settings, {**state.settings, **own, **(instead or {})})
        return Scene(state.subject, state.start, settings, self._metrics, self._by)

    def _focus(self) -> Focus:
        return Focus(self._scene(), self._models, self._keys)

    def _view(self) -> View:
        focus = self._focus()
        needs_scores = self._kind == "roc" and not all(model.scored for model in focus.models)
        return View(focus, "matrix" if needs_scores else self._kind)

    def _still(self) -> Block:
        return freeze(self._root, self._scene())

    def _follow(self, change: Any) -> None:
        """Keep up with the state. The browser's choice among a thinned sweep's thresholds is made exact here."""
        subject = self._open_state().subject
        if self._models and self._models[0] not in subject.models:  # Other data have taken the place of the old.
            self._models = tuple(subject.models[model.index] for model in self._models)
            self._root = self._lay_out(Focus(self._scene(), self._models, self._keys))
            self._panel = panel_to_wire(self._root, self._scene())
        if change.name == "tuned":
            self._open_state().change(refined(self._scene()))
        self._announce()

    def _announce(self, _change: object = None) -> None:
        for trait in self._derived().values():
            trait.announce(self)

    def _derived(self) -> dict[str, Derived[Any]]:
        return {name: trait for name, trait in self.traits().items() if isinstance(trait, Derived)}

    def _answer(self, query: Query, scene: Scene) -> Block:
        return answer(query, scene)

    def _reply(self, _widget: object, question: dict[str, Any], _buffers: object) -> None:
        """Answer for the settings in the question, which the state may not have heard of yet."""
        asked, scene = question["query"], self._scene(question["settings"])
        query = Query(asked["name"], tuple(asked["models"]), tuple(asked["uses"]), tuple(asked["keys"]))
        stopped = Note("Python stopped before it had an answer.", tone="caution")
        block: Block = stopped
        # A host may send widgets' messages to a subshell, whose thread no interrupt reaches.
        how_to_stop = " Interrupt the kernel to stop it." * (threading.current_thread() is threading.main_thread())
        watching = WATCHER.set(lambda words: self.send({"id": question["id"], "progress": words + how_to_stop}))
        try:
            block = self._answer(query, scene)
        finally:  # After an interrupt too, the page must not wait for ever.
            WATCHER.reset(watching)
            wire = answer_to_wire(query, scene, block) | {"stopped": block is stopped}
            self.send({"id": question["id"], "answer": wire})

    @property
    def result(self) -> Result:
        """The result that the widget shows."""
        return self._open_state().subject.result

    def to_frame(self, kind: str | None = None) -> pd.DataFrame:
        """The numbers behind the widget's main chart as it stands, or behind any `kind` that `plot` takes.

        >>> import evalwidgets as ew
        >>> ew.ROCWidget.from_predictions([0, 1], [0.2, 0.9]).to_frame()[["threshold", "fpr", "recall"]]
           threshold  fpr  recall
        0        inf  0.0     0.0
        1        0.9  0.0     1.0
        2        0.2  1.0     1.0
        """
        focus, usual = self._view()
        kinds = kinds_of(focus)
        return kinds[choice("kind", kind or usual, kinds)].numbers(focus)

    def reset(self) -> None:
        """Undo every edit and return to the starting thresholds, as the Reset button does.

        >>> import evalwidgets as ew
        >>> roc = ew.ROCWidget.from_predictions([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
        >>> roc.threshold = 0.3
        >>> roc.reset()
        >>> roc.threshold
        0.5
        """
        state = self._open_state()
        state.change(state.start)

    def close(self) -> None:
        """Remove the widget from the page. Its data are freed once no open widget links to them.

        >>> import evalwidgets as ew
        >>> roc = ew.ROCWidget.from_predictions([0, 1], [0.2, 0.9])
        >>> roc.close()
        >>> roc
        ROCWidget (closed)
        """
        state = vars(self).get("_shared")
        super().close()
        self.__dict__.pop("_repr_mimebundle_", None)  # ipywidgets leaves None here, which IPython would try to call.
        if state is not None:
            self._shared = self._state = None
            del self._models, self._root, self._by
            for name in self._derived():
                self._trait_values.pop(name, None)
            self._panel = {}
            self.on_msg(self._reply, remove=True)
            if self._owns_layout:
                self.layout.close()
            state.unobserve(self._follow, traitlets.All)
            state.release()

    def __repr__(self) -> str:
        return f"{type(self).__name__} (closed)" if self._shared is None else to_text(self._still())

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The live view, with a picture and text for readers that cannot run it."""
        if self._shared is None:
            return {"text/plain": repr(self)}, {}
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        png = render_png(self._still())
        return data | {"image/png": png}, metadata | {"image/png": {"width": png_size(png)[0]}}
