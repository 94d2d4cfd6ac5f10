"""Whole views: a heading and controls around one section, or around tabs of them all."""

from evalwidgets.charts.curves import shorten
from evalwidgets.charts.description import Value
from evalwidgets.core.confusion import ConfusionMatrix
from evalwidgets.panels.blocks import (
    BestBy,
    Block,
    Button,
    Card,
    CostBoxes,
    Figures,
    Match,
    Matrix,
    Metrics,
    Note,
    PairPicker,
    Query,
    Reset,
    Row,
    Stack,
    Tab,
    Tabs,
    Toolbar,
    When,
)
from evalwidgets.panels.class_cards import classes_card, classes_comparison_card
from evalwidgets.panels.notices import data_notes, describe_rows, threshold_box, threshold_notes
from evalwidgets.panels.scene import Scene
from evalwidgets.panels.sections import SECTIONS, USUAL_METRICS, Focus, differences, paired

_MATCHES = (("recall", "sensitivity"), ("specificity", "specificity"), ("predicted_positive_rate", "number flagged"))


def _controls(focus: Focus) -> list[Block]:
    scored = [model for model in focus.models if model.scored]
    rule = f"Predict {shorten(focus.first.result.labels[1], 32)} when score"
    controls: list[Block] = [threshold_box(model, rule if focus.alone else shorten(model.name)) for model in scored]
    if scored:
        controls.append(BestBy(tuple(model.index for model in scored), focus.objectives))
    if len(scored) == 2:
        controls.append(Match((scored[0].index, scored[1].index), _MATCHES))
    return [*controls, Reset()] if scored or focus.alone else []


def framed(focus: Focus, *body: Block, tabbed: bool = False) -> Card:
    """Cautions come and go, so they stand last and move nothing."""
    scene = focus.scene
    title = " against ".join(model.name for model in focus.models)
    rows = ("" if focus.alone else "the same ") + describe_rows(scene, focus.first)
    notes = threshold_notes(scene, focus.models, to_tuning=tabbed)
    return Card(title, rows, tuple(_controls(focus)), (*data_notes(scene), *body, *notes))


def _is_resizable(focus: Focus) -> bool:
    return isinstance(focus.scene.subject.result, ConfusionMatrix)


def _or_more_classes(focus: Focus, card: Card) -> Card:
    return classes_card(focus, [], card) if _is_resizable(focus) else card


def matrix_row(focus: Focus) -> Row:
    """The editable matrix beside the list of metrics."""
    model = focus.first
    matrix = Matrix(model.index, lists_rows=model.has_rows, resizable=_is_resizable(focus))
    return Row((matrix, Metrics(model.index, focus.keys or USUAL_METRICS)), (350, 400))


def _rows_on_request(focus: Focus) -> When:
    listing = Stack((SECTIONS["rows"][1](focus), Toolbar((Button("Hide the rows", {"tab": None}),))))
    return When("listing", focus.first.index, listing)


def _findings(focus: Focus, *, may_be_alone: bool) -> list[Block]:
    """The verdict on A and B; the ranking, if there are more; and the menus that choose them."""
    subject = focus.scene.subject
    blocks: list[Block] = []
    if not focus.alone:
        blocks.append(Query("verdict", focus.indices, () if subject.comparison.has_scores else ("thresholds",)))
    if len(subject.models) > 2 and not focus.alone:
        blocks.append(Query("ranking", (), () if subject.comparison.has_scores else ("thresholds",)))
    if len(subject.models) > (1 if may_be_alone else 2):
        blocks.append(PairPicker(may_be_alone))
    return blocks


def verdict(query: Query, scene: Scene) -> Block:
    """Which of two models is better, in words."""
    a, b = (scene.subject.models[index].name for index in query.models)
    headline, detail = scene.subject.comparison._verdict(a, b, thresholds=scene.thresholds(scene.subject.models))
    return Note(detail, headline, "verdict")


def matrix_card(focus: Focus) -> Card:
    """The editable matrix beside its metrics."""
    if focus.scene.subject.has_many_classes:
        return classes_card(focus, [])
    return _or_more_classes(focus, framed(focus, matrix_row(focus), _rows_on_request(focus)))


def section_card(focus: Focus, section: str) -> Card:
    """One section for one model, over its metrics in a line."""
    metrics = (focus.scene.metrics[key] for key in focus.keys or USUAL_METRICS)
    readout = Figures(tuple((metric.short_label, (Value(metric, focus.first.index),)) for metric in metrics))
    has_figures = section in ("cost", "subgroups", "rows")
    body = focus.query(section) if section == "decision_curve" else SECTIONS[section][1](focus)
    return framed(focus, body, *([] if has_figures else [readout]))


def comparison_card(focus: Focus) -> Card:
    """The verdict first; then both curves, the differences at the two thresholds, and both matrices."""
    if focus.scene.subject.has_many_classes:
        return classes_comparison_card(focus, _findings(focus, may_be_alone=False))
    body = SECTIONS["roc"][1](focus) if all(model.scored for model in focus.models) else paired(focus)
    return framed(focus, *_findings(focus, may_be_alone=False), body, _rows_on_request(focus))


def _cost_figures(focus: Focus) -> Figures:
    model = focus.first.index
    return Figures((("Total cost", (Value("cost * n", model, "count"),)), ("Mean cost a row", (Value("cost", model),))))


def offered_tabs(focus: Focus) -> dict[str, Tab]:
    """The sections that make sense for these models."""
    if all(model.scored for model in focus.models):
        keys = [key for key in SECTIONS if key != "subgroups" or focus.scene.by is not None]
        return {key: Tab(key, SECTIONS[key][0], SECTIONS[key][1](focus)) for key in keys}
    prevalence = Tab("prevalence", "Prevalence", SECTIONS["prevalence"][1](focus))
    costs = Stack((CostBoxes(), _cost_figures(focus) if focus.alone else differences(focus, "costs")))
    tabs = [prevalence, Tab("cost", "Cost", costs)]
    if not focus.alone:
        tabs.insert(0, Tab("differences", "Differences", paired(focus)))
    if focus.first.has_rows:
        tabs.append(Tab("rows", "Rows", SECTIONS["rows"][1](focus)))
    return {tab.key: tab for tab in tabs}


def dashboard_card(focus: Focus) -> Card:
    """Every section under a tab; for one model, over the matrix and its metrics."""
    findings = _findings(focus, may_be_alone=True)
    if focus.scene.subject.has_many_classes:
        return classes_card(focus, findings) if focus.alone else classes_comparison_card(focus, findings)
    tabs = Tabs(tuple(offered_tabs(focus).values()))
    body: list[Block] = [tabs, matrix_row(focus)] if focus.alone else [tabs]
    if focus.first.scored and focus.first.evaluation._rows.groups is not None:
        body.append(Note("Rows come in groups, so the metrics' intervals are resampled: see the Uncertainty tab."))
    if not focus.first.scored:
        body.reverse()  # With no curve to show, the matrix is the main thing.
    scored = all(model.scored for model in focus.models)
    return _or_more_classes(focus, framed(focus, *findings, *body, tabbed=scored))
