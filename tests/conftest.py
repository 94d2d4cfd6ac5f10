from dataclasses import replace

import ipywidgets
import matplotlib as mpl
import matplotlib.pyplot as plt
import pytest
from hypothesis import HealthCheck, settings

from evalwidgets.core.bootstrap import Precision

# Not through MPLBACKEND, which the notebooks' kernels would inherit in place of their inline backend.
mpl.use("Agg")
# Doctests are beyond the reach of the fixture below, and leave their figures open.
mpl.rcParams["figure.max_open_warning"] = 0

settings.register_profile(
    "quick", derandomize=True, max_examples=50, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _close_figures_and_widgets():
    yield
    plt.close("all")
    ipywidgets.Widget.close_all()


@pytest.fixture
def few_resamples(monkeypatch):
    """Bootstraps take most of a report's time, and change neither its shape nor its size."""
    draw = Precision.draw
    monkeypatch.setattr(Precision, "draw", lambda precision, sampler: draw(replace(precision, n_resamples=4), sampler))
