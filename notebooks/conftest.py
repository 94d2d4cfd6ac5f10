"""For the tests, and no part of the course."""

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    """Start each kernel without progress bars, which appear only on a slow machine and would count as output."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TQDM_DISABLE", "1")
        return (yield)
