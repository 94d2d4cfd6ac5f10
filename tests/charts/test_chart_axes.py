"""Ticks, score axes and names that stay readable whatever the data."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evalwidgets as ew
from evalwidgets.charts.curves import shorten
from evalwidgets.charts.description import Axis
from evalwidgets.charts.score_axis import score_bins
from evalwidgets.charts.theme import PALETTE
from evalwidgets.charts.ticks import fit, round_ticks

NORMAL = np.sort(np.random.default_rng(0).normal(size=1000))


def bins_of(scores):
    return score_bins(ew.evaluate(np.arange(len(scores)) >= len(scores) / 2, scores)._sweep)


@pytest.mark.parametrize(
    ("low", "high", "percent", "labels"),
    [
        (0, 1, False, ["0", "0.2", "0.4", "0.6", "0.8", "1"]),
        (-7, 13, False, ["−5", "0", "5", "10"]),
        (0.1, 0.7, False, ["0.1", "0.2", "0.3", "0.4", "0.5", "0.6", "0.7"]),
        (0, 0.15, True, ["0%", "5%", "10%", "15%"]),
    ],
)
def test_ticks_are_round(low, high, percent, labels):
    assert [label for _, label in round_ticks(low, high, percent=percent)] == labels


@given(st.lists(st.integers(-(10**9), 10**9), max_size=5), st.integers(-12, 3))
def test_an_open_axis_holds_zero_and_every_value(whole, power):
    values = np.array(whole) * 10.0**power
    axis = fit(Axis(""), np.r_[values, np.nan, np.inf])
    low, high = axis.domain
    slack = 1e-8 * (high - low)
    assert all(low - slack <= value <= high + slack for value in [0, *values])
    assert 3 <= len({label for _, label in axis.ticks}) == len(axis.ticks) <= 9


@pytest.mark.parametrize(
    ("scores", "scale"),
    [
        (NORMAL, "linear"),
        (1 / (1 + np.exp(-NORMAL)), "linear"),
        (np.r_[NORMAL[:-1], 1e9], "linear"),
        (1 / (1 + np.exp(9 - 2 * NORMAL)), "log"),
        (np.r_[0, np.exp(3 * NORMAL[1:])], "log"),
        (1 / (1 + np.exp(-9 - 2 * NORMAL)), "logit"),
    ],
    ids=["normal", "probabilities", "an outlier", "near 0", "skewed with a zero", "near 1"],
)
def test_the_scale_spreads_the_scores_out(scores, scale):
    bins = bins_of(scores)
    assert bins.axis.scale == scale
    assert (scale in bins.axis.label) == (scale != "linear")
    assert np.bincount(bins.cuts.searchsorted(scores)).max() < 0.25 * len(scores)


def test_an_axis_that_leaves_scores_out_says_so():
    assert "outliers" in bins_of(np.r_[-np.inf, NORMAL[1:]]).axis.label
    assert "outliers" in bins_of(np.r_[NORMAL[:-1], 1e9]).axis.label
    assert "outliers" not in bins_of(NORMAL).axis.label


def test_a_few_scores_get_a_bar_and_a_tick_each():
    bins, scores = bins_of(np.repeat([1, 2, 3, 4, 5], 4)), np.arange(1, 6)
    assert [label for _, label in bins.axis.ticks] == list("12345")
    assert np.all((bins.left <= scores) & (scores <= bins.right))
    assert np.all(bins.right[:-1] < bins.left[1:])


def test_long_names_keep_both_ends():
    first, second = (shorten(f"Gradient boosting,\ntuned, version {number}", 20) for number in (1, 2))
    assert first != second
    assert first.startswith("Gradient")
    assert len(first) <= 20
    assert shorten("Short") == "Short"


def luminance(color):
    channels = np.frombuffer(bytes.fromhex(color[1:]), np.uint8) / 255
    return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4) @ [
        0.2126,
        0.7152,
        0.0722,
    ]


@pytest.mark.parametrize("theme", [0, 1], ids=["light", "dark"])
def test_text_colours_have_the_contrast_that_wcag_asks_for(theme):
    inks = ["ink", "muted", "danger", "positive", "negative", *(name for name in PALETTE if name.startswith("model"))]
    for ink in inks:
        darker, lighter = sorted(luminance(PALETTE[name][theme]) for name in (ink, "paper"))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, ink
