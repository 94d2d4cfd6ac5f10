"""What every widget has: a view of a shared state, a picture and text for saved notebooks, and a clean end."""

from collections.abc import Mapping
from typing import Any, ClassVar, cast

import anywidget
import traitlets

from evalwidgets.core.errors import InputError
from evalwidgets.figures.page import png_size, render_png
from evalwidgets.panels.blocks import Block, Query
from evalwidgets.panels.freeze import freeze
from evalwidgets.panels.queries import answer, answer_to_wire, panel_to_wire
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.settings import DEFAULT_DISPLAY, Settings
from evalwidgets.panels.single import USUAL_METRICS
from evalwidgets.panels.subject import Model, Result, Subject
from evalwidgets.panels.text import to_text
from evalwidgets.panels.views import MetricNames, View, checked_display, read_metrics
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

    _usual_metrics: ClassVar[tuple[str, ...]] = USUAL_METRICS
    _kind: ClassVar[str] = "roc"

    _esm = synced(traitlets.Unicode(_LOADER))
    _state = synced(anywidget.WidgetTrait())
    _panel = synced(traitlets.Dict())
    _own_settings = synced(traitlets.List(list(DEFAULT_DISPLAY)))
    normalize = synced(traitlets.Any(None, help='Show shares: "true" (of each actual class), "pred", "all" or None.'))
    medical = synced(traitlets.Bool(help="Lay the matrix out with truth in columns and the positive class first."))
    metric = synced(traitlets.Any(None, help="The metric that is outlined and worked out, or None."))
    all_metrics = synced(traitlets.Bool(help="List every metric."))

    def __init__(
        self,
        result: Result | None,
        *,
        link: "ViewWidget | None",
        model: object = None,
        thresholds: object = None,
        metrics: MetricNames = None,
        **display: Any,
    ) -> None:
        state = None if link is None else _linked_state(link, result)
        subject = state.subject if state else Subject(cast(Result, result))
        self._models = self._pick(subject, model)
        moves = subject.read_thresholds(thresholds, self._models)
        self._keys, self._metrics = read_metrics(metrics, self._usual_metrics)
        own = {
            **DEFAULT_DISPLAY,
            **{name: checked_display(name, value, self._metrics) for name, value in display.items()},
        }
        start = state.start if state else subject.start(moves)
        shared = {**state.settings, **subject.moved(state.settings, moves)} if state else dict(start)
        # Whatever can be refused is refused before a connection opens, since an open widget is never collected.
        scene = Scene(subject, start, cast(Settings, shared | own), self._metrics)
        self._root = self._lay_out(scene)
        panel = panel_to_wire(self._root, scene)
        state = state or State(subject, start)
        state.change(shared)
        state.acquire()
        self._shared: State | None = state
        super().__init__(_state=state, _panel=panel, **own)
        self._announce()
        state.observe(self._announce, list(start))
        self.on_msg(self._reply)

    def _pick(self, subject: Subject, model: object) -> tuple[Model, ...]:
        """The models that this view is about."""
        return (subject.find(model),)

    def _lay_out(self, scene: Scene) -> Block:
        raise NotImplementedError

    @traitlets.validate("normalize", "metric")
    def _check(self, proposal: Any) -> Any:
        return checked_display(proposal.trait.name, proposal.value, self._metrics)

    def _open_state(self) -> State:
        if self._shared is None:
            raise InputError("This widget is closed, and has let go of its data. Make a new one.")
        return self._shared

    def _scene(self, instead: Mapping[str, object] | None = None) -> Scene:
        state = self._open_state()
        settings = {**state.settings, **{name: getattr(self, name) for name in DEFAULT_DISPLAY}, **(instead or {})}
        return Scene(state.subject, state.start, cast(Settings, settings), self._metrics)

    def _view(self) -> View:
        return View(self._scene(), self._models, self._keys, self._kind if self._models[0].scored else "matrix")

    def _still(self) -> Block:
        return freeze(self._root, self._scene())

    def _announce(self, _change: object = None) -> None:
        for trait in self.traits().values():
            if isinstance(trait, Derived):
                trait.announce(self)

    def _reply(self, _widget: object, question: dict[str, Any], _buffers: object) -> None:
        """Answer for the settings in the question, which the state may not have heard of yet."""
        asked, scene = question["query"], self._scene(question["settings"])
        query = Query(asked["name"], tuple(asked["models"]), tuple(asked["uses"]), tuple(asked["keys"]))
        self.send({"id": question["id"], "answer": answer_to_wire(query, scene, answer(query, scene))})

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
        if state is not None:
            self._shared = self._state = None
            del self._models, self._root
            self._panel = {}
            self.on_msg(self._reply, remove=True)
            self.layout.close()
            state.unobserve(self._announce, list(state.start))
            state.release()

    def __repr__(self) -> str:
        return f"{type(self).__name__} (closed)" if self._shared is None else to_text(self._still())

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The live view, with a picture and text for readers that cannot run it."""
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        png = render_png(self._still())
        return data | {"image/png": png}, metadata | {"image/png": {"width": png_size(png)[0]}}
