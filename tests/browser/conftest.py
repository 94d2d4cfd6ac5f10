"""One browser, JupyterLab server, page and kernel for all the tests in this folder.

They end with the folder, not the session: Playwright keeps an event loop running in the main thread, which the other
tests and the notebooks should not see.
"""

import os

import pytest

from browser.lab import NO_CHROMIUM, find_chromium, launch_browser, open_notebook


@pytest.fixture(scope="package")
def browser():
    if find_chromium() is None:
        if os.environ.get("CI"):
            pytest.fail(NO_CHROMIUM, pytrace=False)
        pytest.skip(NO_CHROMIUM)
    with launch_browser() as chromium:
        yield chromium


@pytest.fixture(scope="package")
def _shared_notebook(browser):
    with open_notebook(browser) as notebook:
        yield notebook


@pytest.fixture
def lab(_shared_notebook):
    """An empty `Notebook` with an empty namespace. An error in the page or its console fails the test."""
    _shared_notebook.reset()
    yield _shared_notebook
    _shared_notebook.check_errors()
