import subprocess
import sys

import pytest

import evalwidgets as ew

HEAVY = {"anywidget", "ipywidgets", "matplotlib", "scipy.stats", "sklearn"}


@pytest.mark.parametrize("use", ["ew.__version__", "ew.evaluate([0, 1, 0, 1], [0.1, 0.4, 0.5, 0.8]).auc"])
def test_one_number_loads_no_heavy_library(use):
    script = f"import sys, evalwidgets as ew; {use}; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "evalwidgets" in loaded
    assert not loaded & HEAVY


@pytest.mark.parametrize("name", ew.__all__)
def test_public_name_has_an_example(name):
    assert ">>> " in (getattr(ew, name).__doc__ or "")
