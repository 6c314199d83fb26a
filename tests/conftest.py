import json
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data beside the checkout. Its licences keep it out of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the reference data (../shared) is not here")
    return folder


@pytest.fixture(scope="session")
def reference(shared):
    """reference("scores.json") is a dict; reference("tables/dune.csv") is a labelled frame."""

    def read(name):
        path = shared / "reference" / name
        if path.suffix == ".json":
            return json.loads(path.read_text())
        frame = pd.read_csv(path, dtype={"label": str}, keep_default_na=False)
        return frame.set_index("label").rename_axis(None)

    return read
