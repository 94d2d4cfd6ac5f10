"""Whole views of more than two classes."""

from evalwidgets.charts.description import Phrase
from evalwidgets.charts.theme import model_color
from evalwidgets.core.averaging import WHOLE_MATRIX
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.core.formatting import format_count
from evalwidgets.panels.blocks import Block, Card, Matrix, Metrics, NeedsRows, Note, Query, Reset, Row, Stack, Tab, Tabs
from evalwidgets.panels.class_blocks import AgainstRest, ClassMap, ClassMatrix, ClassTable, CostMatrix, ResizableCard
from evalwidgets.panels.classes import MOST_MAPPED, MOST_SHOWN, USUAL_FOCUS
from evalwidgets.panels.notices import data_notes, what_if
from evalwidgets.panels.sections import USUAL_METRICS, Focus
from evalwidgets.panels.subject import Model

CLASS_TABS = ("classes", "one_vs_rest")
OVERALL = ("accuracy", "balanced_accuracy", "f1", "kappa", "mcc", "majority_baseline", "random_baseline")
_PER_CLASS = ("precision", "recall", "specificity", "f1")
_IN_FOCUS = ("subset", "order")


def _grid_width(model: Model) -> int:
    size = len(model.result.labels)
    return max(340, 130 + 30 * (size if size <= MOST_SHOWN else USUAL_FOCUS + 2))


def per_class_keys(focus: Focus) -> tuple[str, ...]:
    """The metrics to list for each class."""
    return tuple(key for key in focus.keys if key not in WHOLE_MATRIX) or _PER_CLASS


def overall(focus: Focus, model: Model) -> Block:
    """The metrics of the whole matrix."""
    return ClassTable(model.index, "overall", tuple(key for key in focus.keys if key in WHOLE_MATRIX) or OVERALL)


def class_matrix(model: Model) -> Block:
    """The matrix, beside its miniature if it has one."""
    grid = ClassMatrix(model.index, lists_rows=model.has_rows)
    if MOST_SHOWN < len(model.result.labels) <= MOST_MAPPED:
        return Row((grid, ClassMap(model.index)), (_grid_width(model), 340))
    return grid


def against_rest(focus: Focus, model: Model) -> Block:
    """One class as a two-class problem."""
    matrix, metrics = Matrix(0, compact=True), Metrics(0, focus.keys or USUAL_METRICS)
    if model.scores is None:
        return AgainstRest(model.index, Row((matrix, metrics), (300, 400)))
    curve = NeedsRows((model.index,), Query("chosen_curve", (model.index,), ("against_rest", *_IN_FOCUS)))
    return Row((AgainstRest(model.index, Stack((matrix, metrics))), curve), (420, 340))


def curves(model: Model) -> Block:
    """The ROC curves against the rest."""
    return Query("class_curves", (model.index,), _IN_FOCUS)


def _named(focus: Focus, model: Model, *blocks: Block) -> Block:
    return Stack(blocks, "" if focus.alone else model.name, model_color(model.index))


def _scores(focus: Focus) -> Block:
    parts = {model: (curves(model), Query("score_figures", (model.index,))) for model in focus.models}
    if focus.alone:
        return NeedsRows(focus.indices, Row(parts[focus.first], (340, 440)))
    return NeedsRows(focus.indices, Row(tuple(_named(focus, model, *parts[model]) for model in parts), (380, 380)))


def costs(focus: Focus) -> Block:
    """The cost matrix, beside what each model's errors cost and what deciding by expected cost would save."""

    def outcome(model: Model) -> Block:
        saving = NeedsRows((model.index,), Query("least_cost", (model.index,), ("class_costs",)))
        return _named(focus, model, ClassTable(model.index, "cost"), *([saving] if model.scores else []))

    outcomes = Stack(tuple(map(outcome, focus.models)))
    return Row((CostMatrix(focus.first.index), outcomes), (_grid_width(focus.first), 400))


def rows(focus: Focus) -> Block:
    """The rows of whatever was clicked."""
    return NeedsRows(focus.indices, Query("rows", focus.indices, ("selection",)))


def differences(focus: Focus) -> Block:
    """Two models' differences overall, and class by class."""
    parts = Query("paired", focus.indices), Query("paired_classes", focus.indices, _IN_FOCUS)
    return NeedsRows(focus.indices, Row(parts, (400, 440)))


def _tabs(focus: Focus, *first: Tab) -> Tabs:
    tabs = list(first)
    if all(model.scores for model in focus.models):
        tabs.append(Tab("roc", "ROC", _scores(focus)))
    tabs.append(Tab("cost", "Cost", costs(focus)))
    if focus.first.has_rows:
        tabs.append(Tab("rows", "Rows", rows(focus)))
    return Tabs(tuple(tabs))


def _card(focus: Focus, *body: Block) -> Card:
    result, notes = focus.scene.subject.result, []
    for model in focus.models:
        owner = "" if focus.alone else f"{model.name}:"
        notes += [*what_if(model, owner), Note((Phrase("baseline_warning", model.index),), owner, "caution")]
    subtitle = ""  # A lone matrix has its totals in the margins, where they change as it is edited.
    if not isinstance(result, ConfusionMatrix):
        subtitle = (
            f"{'' if focus.alone else 'the same '}{format_count(result.n_rows)} rows · {len(result.labels):,} classes"
        )
    title = " against ".join(model.name for model in focus.models)
    return Card(title, subtitle, (Reset(),), (*data_notes(focus.scene), *body, *notes))


def classes_card(focus: Focus, findings: list[Block], two: Card | None = None) -> Card:
    """One model's matrix and metrics over tabs. While it has two classes, it is `two`, or a plain 2×2 view."""
    model = focus.first
    matrix, metrics = class_matrix(model), overall(focus, model)
    by_class, pairs = ClassTable(model.index, "classes", per_class_keys(focus)), ClassTable(model.index, "pairs")
    if len(model.result.labels) <= USUAL_FOCUS:
        matrix, tables = Row((matrix, metrics), (_grid_width(model), 400)), Row((by_class, pairs), (440, 300))
    else:  # The matrix needs the whole width, and what a click on it opens should lie right under it.
        tables = Row((Stack((metrics, pairs)), by_class), (400, 480))
    tabs = _tabs(
        focus,
        Tab("classes", "Classes", tables),
        Tab("one_vs_rest", "One against the rest", against_rest(focus, model)),
    )
    plain = Row((Matrix(model.index, resizable=True), Metrics(model.index, focus.keys or USUAL_METRICS)), (350, 400))
    many = _card(focus, *findings, matrix, tabs)
    own, other = (two, many) if two else (many, _card(focus, *findings, plain))
    return ResizableCard(own.title, own.subtitle, own.controls, own.children, model.index, other)


def classes_comparison_card(focus: Focus, findings: list[Block]) -> Card:
    """The verdict and both matrices, over tabs."""
    matrices = tuple(_named(focus, m, ClassMatrix(m.index, compact=True, lists_rows=True)) for m in focus.models)
    tabs = _tabs(focus, Tab("differences", "Differences", differences(focus)))
    return _card(focus, *findings, Row(matrices, (_grid_width(focus.first),) * 2), tabs)
