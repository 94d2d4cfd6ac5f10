"""The histogram's bars hold the same rows as the matrix."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evalwidgets as ew
from evalwidgets.charts.description import Bars
from evalwidgets.charts.distributions import distribution_chart
from evalwidgets.panels.freeze import freeze_chart
from evalwidgets.panels.views import view_of

SCORES = st.sampled_from([0, 0.3, 0.5, 1]) | st.integers(-500, 1500).map(lambda whole: whole / 1000)


@pytest.mark.filterwarnings("ignore::evalwidgets.EvaluationWarning")
@given(st.lists(st.tuples(SCORES, SCORES), min_size=1, max_size=40), SCORES, st.booleans())
def test_solid_bars_are_the_right_predictions_and_pale_ones_the_errors(pairs, threshold, greater):
    y, scores = np.tile([False, True], len(pairs)), np.ravel(pairs).astype(float)
    view = view_of(ew.evaluate(y, scores, greater_is_positive=greater), threshold=threshold)
    chart = freeze_chart(distribution_chart(view.models[0].series), view.scene)
    heights = {mark.color: np.abs(mark.y1 - mark.y0).sum() for mark in chart.marks if isinstance(mark, Bars)}
    right = (scores >= threshold if greater else scores <= threshold) == y
    for hue, rows in {"positive": y, "negative": ~y}.items():
        assert heights[hue] / (heights[hue] + heights[f"{hue}-pale"]) == pytest.approx(right[rows].mean())
