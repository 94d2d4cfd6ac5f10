"""The dashboard and the reports of a lazy frame say what those of its rows would, or why they cannot."""

import json

import numpy as np
import polars as pl
import pytest

import evalwidgets as ew
from evalwidgets.panels.sections import SECTIONS

_random = np.random.default_rng(0)
_truth = _random.random(400) < 0.4
_scores = 1 / (1 + np.exp(0.5 - _truth - _random.normal(size=400)))
ROWS = pl.DataFrame({"y": _truth, "fine": _scores, "s": _scores.round(1), "site": _random.choice(["x", "z"], 400)})


def shown(dashboard):
    return json.dumps(dashboard._panel, default=repr, ensure_ascii=False)


@pytest.mark.parametrize("tab", ["calibration", "subgroups"])
def test_tabs_equal_those_of_the_rows(tab):
    lazy, eager = (shown(ew.explore("y", "s", data=data, by="site", tab=tab)) for data in (ROWS.lazy(), ROWS))
    assert lazy == eager
    assert SECTIONS[tab][0] in lazy
    assert "400 rows · positive class" in lazy


@pytest.mark.parametrize(("tab", "refusal"), [("rows", "no rows to list"), ("calibration", "With bins=")])
def test_tabs_say_what_they_cannot_show(tab, refusal):
    text = shown(ew.explore("y", ["fine", "s"], data=ROWS.lazy(), bins=100, tab=tab))
    assert refusal in text
    assert "its AUC is within" in text


def test_report_equals_that_of_the_rows(tmp_path):
    for name, data in {"lazy": ROWS.lazy(), "eager": ROWS}.items():
        ew.save_report(ew.evaluate("y", "s", data=data), tmp_path / f"{name}.md")
    assert (tmp_path / "lazy.md").read_text("utf-8") == (tmp_path / "eager.md").read_text("utf-8")


def test_report_states_the_bins_and_lists_no_rows(tmp_path):
    ev, path = ew.evaluate("y", "fine", data=ROWS.lazy(), bins=100), tmp_path / "report.html"
    with pytest.raises(ew.InputError, match="no rows to list"):
        ew.save_report(ev, path, columns=["site"])
    ew.save_report(ev, path)
    page = path.read_text("utf-8")
    assert ev.notes[0] in page
    assert "Rows are weighted" not in page
