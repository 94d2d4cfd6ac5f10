"""A view ready to show: a scene, and the blocks that lay it out."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol, cast, runtime_checkable

from evalwidgets.core.errors import InputError
from evalwidgets.core.metrics import METRICS, Metric, find_metric
from evalwidgets.core.options import choice
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.settings import DEFAULT_DISPLAY, Settings
from evalwidgets.panels.single import USUAL_METRICS
from evalwidgets.panels.subject import Model, Subject

MetricNames = Iterable[str | Metric] | str | Metric | None


def read_metrics(names: MetricNames, usual: tuple[str, ...]) -> tuple[tuple[str, ...], dict[str, Metric]]:
    """The keys that a view shows at first, and every metric that it knows: the table's, and the user's own."""
    asked = [find_metric(name) for name in ([names] if isinstance(names, str | Metric) else names or usual)]
    known = dict(METRICS) | {metric.key: metric for metric in asked}
    for metric in asked:
        if known[metric.key] != metric:
            raise InputError(f"Two different metrics have the key {metric.key!r}. Give each its own.")
    return tuple(dict.fromkeys(metric.key for metric in asked)), known


def checked_display(name: str, value: Any, metrics: Mapping[str, Metric]) -> Any:
    """One of a view's own settings, as it is stored."""
    if name == "normalize" and value is not None:
        return choice(name, value, ("true", "pred", "all"))
    if name == "metric" and value is not None:
        key = value if isinstance(value, str) and value in metrics else find_metric(value).key
        if key not in metrics:
            raise InputError(f"This view does not know the metric {key!r}. Pass it in metrics= when making the view.")
        return key
    return value


@dataclass(frozen=True)
class View:
    """What is being looked at: which models of a scene, by which metrics, and the chart that stands for it."""

    scene: Scene
    models: tuple[Model, ...]
    keys: tuple[str, ...]
    kind: str


@runtime_checkable
class Viewable(Protocol):
    """A widget, as the layers below the widgets see it."""

    def _view(self) -> View: ...


def _fresh_view(subject: Subject) -> View:
    start = subject.start({})
    scene = Scene(subject, start, cast(Settings, {**start, **DEFAULT_DISPLAY}), METRICS)
    return View(scene, subject.models, USUAL_METRICS, "roc" if all(m.scored for m in subject.models) else "matrix")


def view_of(
    source: Any, *, model: object = None, threshold: object = None, metrics: MetricNames = None, **display: Any
) -> View:
    """A widget's view as it stands, or a result's first view, with whatever is not None put in place."""
    view = source._view() if isinstance(source, Viewable) else _fresh_view(Subject(source))
    scene, subject = view.scene, view.scene.subject
    models = view.models if model is None else (subject.find(model),)
    keys, known = (view.keys, {}) if metrics is None else read_metrics(metrics, ())
    known = {**scene.metrics, **known}
    changes = {name: checked_display(name, value, known) for name, value in display.items() if value is not None}
    moved = subject.moved(scene.settings, subject.read_thresholds(threshold, models))
    settings = cast(Settings, {**scene.settings, **moved, **changes})
    return View(replace(scene, settings=settings, metrics=known), models, keys, view.kind)
