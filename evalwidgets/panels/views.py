"""A view ready to show: a scene, and the blocks that lay it out."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, cast, runtime_checkable

import pandas as pd
from numpy.typing import ArrayLike

from evalwidgets.core.costs import Costs
from evalwidgets.core.errors import InputError
from evalwidgets.core.metrics import METRICS, Metric, find_metric
from evalwidgets.core.options import choice
from evalwidgets.panels.class_cards import CLASS_TABS
from evalwidgets.panels.classes import MOST_FOCUSED
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.sections import SECTIONS, Focus
from evalwidgets.panels.settings import DEFAULT_DISPLAY, Settings, Shared
from evalwidgets.panels.stored import STORED, StoredSubject
from evalwidgets.panels.subject import Subject

MetricNames = Iterable[str | Metric] | str | Metric | None


def read_metrics(names: MetricNames, chosen: str | Metric | None = None) -> tuple[tuple[str, ...], dict[str, Metric]]:
    """The keys that the user asked for, and every metric that a view knows: the table's, and the user's own."""
    asked = [find_metric(name) for name in ([names] if isinstance(names, str | Metric) else names or ())]
    named = asked if chosen is None else [*asked, find_metric(chosen)]
    known = dict(METRICS) | {metric.key: metric for metric in named}
    for metric in named:
        if metric.key == "cost":
            raise InputError("The key 'cost' stands for the costs that you set. Give your metric another key.")
        if known[metric.key] != metric:
            raise InputError(f"Two different metrics have the key {metric.key!r}. Give each its own.")
    return tuple(dict.fromkeys(metric.key for metric in asked)), known


def _class_names(name: str, value: Any, subject: Subject, settings: Shared | None) -> str | tuple[str, ...]:
    labels = list(value) if name == "subset" and pd.api.types.is_list_like(value) else [value]
    if name == "subset" and not 0 < len(labels) <= MOST_FOCUSED:
        raise InputError(f"subset must list 1 to {MOST_FOCUSED} classes or be None, but lists {len(labels):,}.")
    classes = subject.many_classes(settings)
    if classes is None:
        raise InputError(f"{name} chooses among more than two classes, but there are only two.")
    names = tuple(classes.names[place] for place in classes.find(name, labels))
    return names if name == "subset" else names[0]


def checked_display(
    name: str, value: Any, subject: Subject, metrics: Mapping[str, Metric], settings: Shared | None = None
) -> Any:
    """One of a view's own settings, as it is stored."""
    if name == "normalize" and value is not None:
        return choice(name, value, ("true", "pred", "all"))
    if name in ("medical", "all_metrics") and not isinstance(value, bool):
        raise InputError(f"{name} must be True or False, but is {value!r}.")
    if name == "tab" and value is not None:
        return choice(name, value, [*SECTIONS, "differences", *CLASS_TABS])
    if name == "order" and value is not None:
        return choice(name, value, ("labels", "confusion"))
    if name in ("subset", "against_rest") and value is not None:
        return _class_names(name, value, subject, settings)
    if name == "pair" and value is not None:
        if isinstance(value, str) or not isinstance(value, Sequence) or len(value) != 2 or value[0] in (None, value[1]):
            raise InputError(f"pair must name two different models, as in ('A', 'B'), but is {value!r}.")
        return tuple(None if each is None else subject.find(each).name for each in value)
    if name == "metric" and value is not None:
        key = value if isinstance(value, str) and value in metrics else find_metric(value).key
        if key not in metrics:
            raise InputError(f"This view does not know the metric {key!r}. Pass it in metrics= when making the view.")
        return key
    return value


class View(NamedTuple):
    """What is being looked at, and the kind of chart that stands for it."""

    focus: Focus
    kind: str


@runtime_checkable
class Viewable(Protocol):
    """A widget, as the layers below the widgets see it."""

    def _view(self) -> View: ...


def subject_of(result: Any) -> Subject:
    """Any result as the subject of a view."""
    return StoredSubject(result) if type(result) in STORED else Subject(result)


def _fresh_view(subject: Subject) -> View:
    start = subject.start({})
    scene = Scene(subject, start, cast(Settings, {**start, **DEFAULT_DISPLAY}), METRICS)
    if isinstance(subject, StoredSubject):
        return View(Focus(scene, (), ()), subject.story.kind)
    return View(Focus(scene, subject.models, ()), "roc" if all(m.scored for m in subject.models) else "matrix")


def view_of(
    source: Any,
    *,
    model: object = None,
    threshold: object = None,
    metrics: MetricNames = None,
    costs: Costs | ArrayLike | None = None,
    prevalence: float | None = None,
    by: Any = None,
    **display: Any,
) -> View:
    """A widget's view as it stands, or a result's first view, with whatever is not None put in place."""
    focus, kind = source._view() if isinstance(source, Viewable) else _fresh_view(subject_of(source))
    scene = focus.scene
    subject = scene.subject if costs is None else Subject(scene.subject.result)  # A widget keeps its own costs.
    models = tuple(subject.models[index] for index in focus.indices) if model is None else (subject.find(model),)
    keys, own = read_metrics(metrics)
    known = {**scene.metrics, **own}
    changes = {
        name: checked_display(name, value, subject, known, scene.settings)
        for name, value in display.items()
        if value is not None
    }
    changes |= subject.moved(scene.settings, subject.read_thresholds(threshold, models))
    if costs is not None:
        changes |= subject.priced(costs, scene.settings)
    if prevalence is not None:
        changes["prevalence"] = subject.reweighting(prevalence, scene.settings)
    settings = cast(Settings, {**scene.settings, **changes})
    scene = Scene(subject, scene.start, settings, known, scene.by if by is None else by)
    return View(Focus(scene, models, keys or focus.keys), kind)
