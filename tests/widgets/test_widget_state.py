"""What Python reads from the widgets and sets on them."""

import math

import ipywidgets
import pandas as pd
import pytest
import traitlets
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix

import evalwidgets as ew

Y, A, B = [0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], [0.2, 0.3, 0.6, 0.9]
EVALUATION, COMPARISON = ew.evaluate(Y, A), ew.compare(Y, {"A": A, "B": B})
EDIT = [[10, 20], [30, 40]]


def record(widget, name):
    heard = []
    widget.observe(lambda change: heard.append(change.new), name)
    return heard


@given(st.sampled_from([*A, math.inf, -math.inf]) | st.floats(-1, 2), st.booleans())
def test_the_matrix_is_scikit_learns_at_any_threshold(threshold, greater):
    scores = A if greater else A[::-1]
    roc = ew.ROCWidget.from_predictions(Y, scores, greater_is_positive=greater)
    roc.threshold = threshold
    flagged = [score >= threshold if greater else score <= threshold for score in scores]
    assert (roc.threshold, roc.matrix.counts.tolist()) == (threshold, confusion_matrix(Y, flagged).tolist())
    roc.close()


def test_the_start_is_a_half_for_probabilities_and_youdens_best_otherwise():
    probabilities, ratings = ew.ROCWidget(EVALUATION), ew.ROCWidget.from_predictions(Y, [1, 2, 3, 4])
    assert (probabilities.threshold, ratings.threshold) == (0.5, 3)
    assert "optimistic" in repr(ratings)
    assert "optimistic" not in repr(probabilities) + repr(ew.ROCWidget.from_predictions(Y, [1, 2, 3, 4], threshold=3))


def test_from_predictions_takes_the_inputs_options_and_the_widgets():
    frame = pd.DataFrame({"truth": ["ok", "ok", "bad", "bad", "bad"], "risk": [*A, None]})
    with pytest.raises(ew.InputError, match="risk"):
        ew.ROCWidget.from_predictions("truth", "risk", data=frame, pos_label="bad")
    roc = ew.ROCWidget.from_predictions("truth", "risk", data=frame, pos_label="bad", missing="drop", threshold=0.3)
    assert roc.matrix.counts.tolist() == [[1, 1], [0, 2]]
    assert "1 row was left out" in repr(roc)


def test_linked_widgets_share_the_threshold_and_the_edit_but_not_the_display():
    roc = ew.ROCWidget(EVALUATION)
    matrix = ew.ConfusionMatrixWidget(link=roc)
    third, apart = ew.ConfusionMatrixWidget(link=matrix, medical=True), ew.ROCWidget(EVALUATION)
    third.threshold = 0.35
    assert (roc.threshold, apart.threshold, matrix.counts, matrix.medical) == (0.35, 0.5, [[1, 1], [0, 2]], False)
    matrix.counts = EDIT
    assert (roc.edited, roc.matrix.counts.tolist(), roc.threshold, apart.edited) == (True, EDIT, 0.35, False)
    roc.threshold = 0.35
    assert (matrix.edited, matrix.counts) == (False, [[1, 1], [0, 2]])
    matrix.reset()
    assert roc.threshold == 0.5


def test_a_view_of_one_model_links_to_a_comparison():
    panel = ew.ComparisonWidget(COMPARISON, thresholds={"A": 0.3})
    first, second = ew.ROCWidget(link=panel), ew.ConfusionMatrixWidget(link=panel, model="B")
    second.threshold = 0.9
    assert (first.threshold, panel.thresholds) == (0.3, {"A": 0.3, "B": 0.9})
    second.counts = EDIT
    first.threshold = 0.2
    assert (first.edited, panel.edited, panel.matrices["B"].tp, panel.matrices["A"].tp) == (False, True, 40, 2)
    panel.thresholds = 0.6
    assert (panel.thresholds, panel.edited) == ({"A": 0.6, "B": 0.6}, False)


def test_observers_hear_each_real_change_once():
    roc = ew.ROCWidget(EVALUATION)
    matrix = ew.ConfusionMatrixWidget(link=roc)
    thresholds, counts, edits = record(roc, "threshold"), record(matrix, "counts"), record(roc, "edited")
    for threshold in (0.6, 0.6, 0.4):
        roc.threshold = threshold
    matrix.counts = EDIT
    roc.threshold = 0.1
    assert thresholds == [0.6, 0.4, 0.1]
    assert counts == [[[1, 1], [1, 1]], EDIT, [[0, 2], [0, 2]]]
    assert edits == [True, False]


def test_they_work_with_ipywidgets_links_and_boxes():
    roc, slider = ew.ROCWidget(EVALUATION), ipywidgets.FloatSlider(max=1)
    traitlets.link((roc, "threshold"), (slider, "value"))
    assert slider.value == 0.5
    slider.value = 0.3
    assert roc.matrix.tp == 2
    roc.threshold = 0.7
    assert slider.value == 0.7
    assert ipywidgets.HBox([roc, slider]).get_state()["children"][0] == f"IPY_MODEL_{roc.model_id}"


def test_they_take_a_layout_like_any_ipywidget():
    assert ew.ROCWidget(EVALUATION, layout=ipywidgets.Layout(width="500px")).layout.width == "500px"


def test_a_metric_of_your_own_can_be_the_chosen_one():
    matrix = ew.ConfusionMatrixWidget(counts=EDIT, metric=ew.Metric("odds", "tp / fp"))
    assert matrix.metric == "odds"
    assert "odds" in repr(matrix)


def test_a_third_model_is_not_dropped_in_silence():
    assert "Third" in repr(ew.ComparisonWidget(ew.compare(Y, {"A": A, "B": B, "Third": [1, 2, 3, 4]})))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: ew.ROCWidget(Y), "from_predictions"),
        (lambda: ew.ROCWidget(EVALUATION.at(0.5)), "needs scores"),
        (lambda: ew.ROCWidget(EVALUATION, threshold=math.nan), "threshold must be a number"),
        (lambda: ew.ROCWidget(COMPARISON, model="C"), "'A', 'B'"),
        (lambda: ew.ROCWidget(link=ipywidgets.FloatSlider()), "FloatSlider"),
        (lambda: ew.ROCWidget(EVALUATION, link=ew.ROCWidget(COMPARISON)), "not both"),
        (lambda: ew.ROCWidget(EVALUATION, metrics=["precison"]), "Did you mean 'precision'"),
        (lambda: ew.ComparisonWidget(EVALUATION), "two or more models"),
        (lambda: ew.ConfusionMatrixWidget(EVALUATION, counts=EDIT), "not both"),
        (lambda: ew.ConfusionMatrixWidget(EVALUATION, normalize="rows"), "'true', 'pred', 'all'"),
    ],
)
def test_bad_arguments_are_refused_with_the_cure(make, message):
    with pytest.raises(ew.InputError, match=message):
        make()


@pytest.mark.parametrize("widget", [ew.ROCWidget, ew.ConfusionMatrixWidget, ew.ComparisonWidget])
def test_an_unknown_option_is_an_error(widget):
    with pytest.raises(TypeError, match="treshold"):
        widget(COMPARISON, treshold=0.3)
    with pytest.raises(TypeError, match="treshold"):
        widget.from_predictions(Y, Y, treshold=0.3)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("threshold", None),
        ("threshold", "0.3"),
        ("threshold", math.nan),
        ("counts", [[1, 2], [3, -4]]),
        ("counts", [1, 2, 3, 4]),
        ("counts", [[1] * 3] * 3),
        ("metric", "precison"),
        ("normalize", True),
    ],
)
def test_a_bad_value_is_refused_and_changes_nothing(name, value):
    matrix = ew.ConfusionMatrixWidget(EVALUATION)
    before = repr(matrix)
    with pytest.raises(ew.InputError):
        setattr(matrix, name, value)
    assert repr(matrix) == before


@pytest.mark.parametrize(
    "slip",
    [
        lambda panel: panel.thresholds.__setitem__("A", 0.2),
        lambda panel: panel.thresholds.update(A=0.2),
        lambda panel: setattr(panel, "threshold", 0.2),
        lambda panel: setattr(panel, "thresholds", {"A": 0.2, "B": "high"}),
    ],
    ids=["item", "update", "singular", "one bad of two"],
)
def test_a_slip_that_would_move_no_marker_is_an_error(slip):
    panel = ew.ComparisonWidget(COMPARISON)
    with pytest.raises((TypeError, AttributeError, ew.InputError), match="threshold"):
        slip(panel)
    assert panel.thresholds == {"A": 0.5, "B": 0.5}
