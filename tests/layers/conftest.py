import pytest

import mdswidget as mds


@pytest.fixture
def explore():
    """explore(data, ...), by default of the cities. The explorers are closed afterwards."""
    opened = []

    def open_one(data=None, *arguments, **options):
        data = mds.datasets.european_cities() if data is None else data
        opened.append(mds.explore(data, *arguments, **options))
        return opened[-1]

    yield open_one
    for w in opened:
        w.close()
