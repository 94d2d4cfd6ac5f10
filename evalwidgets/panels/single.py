"""Views of one model."""

from evalwidgets.charts.curves import roc_chart, shorten
from evalwidgets.charts.description import Value
from evalwidgets.charts.distributions import distribution_chart
from evalwidgets.panels.blocks import Block, Card, Figures, Matrix, Metrics, NeedsRows, Plot, Row
from evalwidgets.panels.notices import data_notes, describe_rows, reset_button, threshold_box, threshold_notes
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.subject import Model

USUAL_METRICS = ("accuracy", "recall", "specificity", "precision", "npv")


def _card(scene: Scene, model: Model, *body: Block) -> Card:
    """A model's heading and controls around a body. Cautions come and go, so they stand last and move nothing."""
    rule = f"Predict {shorten(model.result.labels[1])} when score"
    controls = [threshold_box(model, rule)] if model.scored else []
    children = (*data_notes(scene), *body, *threshold_notes(scene, [model]))
    return Card(model.name, describe_rows(scene, model), (*controls, reset_button(scene)), children)


def _beside_distributions(model: Model, left: Block) -> Row:
    return Row((left, NeedsRows((model.index,), Plot(distribution_chart(model.series)))), (290, 400))


def _matrix_row(model: Model, keys: tuple[str, ...]) -> Row:
    return Row((Matrix(model.index), Metrics(model.index, keys)), (350, 400))


def _readout(scene: Scene, model: Model, keys: tuple[str, ...]) -> Figures:
    """The metrics in one line, for a view that has no matrix."""
    metrics = [scene.metrics[key] for key in keys]
    return Figures(tuple((metric.short_label, (Value(metric, model.index),)) for metric in metrics))


def matrix_view(scene: Scene, model: Model, keys: tuple[str, ...]) -> Card:
    """The editable matrix beside its metrics."""
    return _card(scene, model, _matrix_row(model, keys))


def roc_view(scene: Scene, model: Model, keys: tuple[str, ...]) -> Card:
    """The ROC curve beside the score distributions."""
    return _card(
        scene, model, _beside_distributions(model, Plot(roc_chart([model.series]))), _readout(scene, model, keys)
    )
