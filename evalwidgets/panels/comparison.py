"""The view that compares two models."""

from evalwidgets.charts.curves import roc_chart, shorten
from evalwidgets.panels.blocks import Block, Card, Match, Matrix, NeedsRows, Note, Plot, Query, Row, Stack
from evalwidgets.panels.notices import data_notes, describe_rows, reset_button, threshold_box, threshold_notes
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.subject import Model

USUAL_CONTRASTS = ("accuracy", "recall", "specificity", "precision")
MATCHES = (("recall", "sensitivity"), ("specificity", "specificity"), ("predicted_positive_rate", "number flagged"))


def comparison_view(scene: Scene, a: Model, b: Model, keys: tuple[str, ...]) -> Card:
    """The verdict first; then both curves, the differences at the two thresholds, and both matrices."""
    comparison, pair = scene.subject.comparison, (a.index, b.index)
    names = comparison.names[a.index], comparison.names[b.index]
    headline, detail = comparison._verdict(*names)
    controls: list[Block] = [threshold_box(model, shorten(model.name)) for model in (a, b) if model.scored]
    paired = NeedsRows(pair, Query("paired", pair, ("thresholds",), keys))
    matrices = Row(tuple(Stack((Matrix(model.index, compact=True),), model.name) for model in (a, b)), (270, 270))
    body: Block = paired
    if a.scored and b.scored:
        curves = Stack((Plot(roc_chart([a.series, b.series])), Note(comparison._dominance(*names))))
        body = Row((curves, paired), (300, 460))
        controls.append(Match(pair, MATCHES))
    return Card(
        f"{a.name} against {b.name}",
        f"the same {describe_rows(scene, a)}",
        (*controls, reset_button(scene)) if controls else (),
        (Note(detail, headline, "verdict"), *data_notes(scene), body, matrices, *threshold_notes(scene, [a, b])),
    )
