from pathlib import Path

import pytest

from tests.browser.driver import open_lab


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker runs all the browser tests, so that they share one JupyterLab."""
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.xdist_group("browser"))


@pytest.fixture(scope="session")
def shared_lab():
    with open_lab() as lab:
        yield lab


@pytest.fixture
def lab(shared_lab):
    """JupyterLab on an open notebook. A test fails if the widget throws in the page."""
    shared_lab.errors.clear()
    shared_lab.page.mouse.move(0, 0)
    yield shared_lab
    assert [error for error in shared_lab.errors if "blob:" in error] == []


@pytest.fixture
def cities(lab):
    return lab.explore("mds.datasets.european_cities()")
