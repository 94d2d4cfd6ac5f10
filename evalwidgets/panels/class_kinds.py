"""Each chart or table of more than two classes on its own, with its numbers as a frame."""

import pandas as pd

from evalwidgets.panels import class_cards
from evalwidgets.panels.cards import dashboard_card
from evalwidgets.panels.class_blocks import ClassTable
from evalwidgets.panels.kind import Kind, each, side_by_side
from evalwidgets.panels.rows import current_selection, selected_rows
from evalwidgets.panels.sections import Focus
from evalwidgets.panels.subject import Model


def _per_class(focus: Focus, model: Model) -> pd.DataFrame:
    scene = focus.scene
    source = model.scores if model.scores and not scene.edited(model.index) else scene.matrix(model.index)
    return source.per_class(*(scene.metrics[key] for key in class_cards.per_class_keys(focus)))


def _against_rest(focus: Focus, model: Model) -> pd.DataFrame:
    matrix = focus.scene.matrix(model.index)
    return matrix.one_vs_rest(matrix.labels[focus.scene.chosen_class(model.index)]).metrics()


def _curves(_focus: Focus, model: Model) -> pd.DataFrame:
    scores = model.multiclass
    curves = {label: scores.one_vs_rest(label).curve("fpr", "recall") for label in scores.labels}
    stacked: pd.DataFrame = pd.concat(curves, names=["class"])
    return stacked


def _cell_costs(focus: Focus, model: Model) -> pd.DataFrame:
    classes = focus.scene.classes(model.index)
    costs: pd.DataFrame = classes.matrix.to_frame() * classes.costs(focus.scene.settings["class_costs"])
    return costs


_METRICS = each(lambda focus, m: focus.scene.matrix(m.index).metrics(*(focus.scene.metrics[k] for k in focus.keys)))

CLASS_KINDS: dict[str, Kind] = {
    "matrix": Kind(
        side_by_side(lambda _, m: class_cards.class_matrix(m), 340),
        each(lambda focus, m: focus.scene.matrix(m.index).to_frame(normalize=focus.scene.settings["normalize"])),
    ),
    "metrics": Kind(side_by_side(class_cards.overall, 400), _METRICS),
    "classes": Kind(
        side_by_side(lambda focus, m: ClassTable(m.index, "classes", class_cards.per_class_keys(focus)), 400),
        each(_per_class),
    ),
    "most_confused": Kind(
        side_by_side(lambda _, m: ClassTable(m.index, "pairs"), 300),
        each(lambda focus, m: focus.scene.matrix(m.index).most_confused()),
    ),
    "one_vs_rest": Kind(side_by_side(class_cards.against_rest, 700), each(_against_rest)),
    "roc": Kind(side_by_side(lambda _, m: class_cards.curves(m), 340), each(_curves)),
    "cost": Kind(class_cards.costs, each(_cell_costs)),
    "rows": Kind(
        class_cards.rows, lambda focus: selected_rows(focus.scene, current_selection(focus.scene, focus.models))
    ),
    "differences": Kind(
        lambda focus: class_cards.differences(focus.two), lambda focus: focus.scene.subject.comparison.pairwise()
    ),
    "dashboard": Kind(lambda focus: dashboard_card(focus if focus.alone else focus.two), _METRICS),
}
