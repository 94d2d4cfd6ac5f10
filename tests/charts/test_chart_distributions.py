"""The histogram's bars hold the same rows as the matrix."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import evalwidgets as ew
from evalwidgets.charts.theme import light

SCORES = st.sampled_from([0, 0.3, 0.5, 1]) | st.integers(-500, 1500).map(lambda whole: whole / 1000)


@pytest.mark.filterwarnings("ignore::evalwidgets.EvaluationWarning")
@settings(max_examples=20)
@given(st.lists(st.tuples(SCORES, SCORES), min_size=1, max_size=40), SCORES, st.booleans())
def test_solid_bars_are_the_right_predictions_and_pale_ones_the_errors(pairs, threshold, greater):
    y, scores = np.tile([False, True], len(pairs)), np.ravel(pairs).astype(float)
    evaluation = ew.evaluate(y, scores, greater_is_positive=greater)
    ax = ew.plot(evaluation, "distributions", threshold=threshold, ax=Figure().subplots())
    heights = {
        to_hex(bars.get_facecolor()[0]): sum(np.ptp(bar.vertices[:, 1]) for bar in bars.get_paths())
        for bars in ax.collections
        if len(bars.get_facecolor())
    }
    right = (scores >= threshold if greater else scores <= threshold) == y
    for hue, rows in {"positive": y, "negative": ~y}.items():
        solid, pale = heights.get(light(hue), 0), heights.get(light(f"{hue}-pale"), 0)
        assert solid / (solid + pale) == pytest.approx(right[rows].mean())
