import pytest

import mdswidget as mds
from mdswidget.api import prepare
from mdswidget.model import Model


@pytest.fixture
def model():
    """model(data, ...) is a live map with no screen, by default of the cities."""

    def make(data=None, **options):
        return Model(prepare(mds.datasets.european_cities() if data is None else data, **options))

    return make
