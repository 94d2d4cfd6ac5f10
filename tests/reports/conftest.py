from dataclasses import replace

import pytest

from evalwidgets.core.bootstrap import Precision


@pytest.fixture
def few_resamples(monkeypatch):
    """Bootstraps take most of a report's time, and change neither its shape nor its size."""
    draw = Precision.draw
    monkeypatch.setattr(Precision, "draw", lambda precision, sampler: draw(replace(precision, n_resamples=4), sampler))
