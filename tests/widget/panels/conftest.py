import pytest


@pytest.fixture
def opened(screen):
    """opened(panel, data, ...) returns the Screen at rest, and that panel."""

    def open_panel(name, data=None, **options):
        shown = screen(data, panel=name, **options).rest()
        assert not shown.w.live.error
        return shown, shown.w.panels[name]

    return open_panel
