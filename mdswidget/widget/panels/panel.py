"""What a panel must have, and when it is asked to draw."""

from abc import ABC, abstractmethod

from ipywidgets import DOMWidget

from mdswidget.widget.extra import Extra


class Panel(Extra, ABC):
    view: DOMWidget
    """Built in `__init__`, which runs when the panel is first opened, perhaps before any map."""

    def showing(self) -> object:
        """What the panel shows, besides the results of `work`. When it changes, `refresh` runs."""
        return self.live.problem

    @abstractmethod
    def refresh(self) -> None:
        """Bring `view` up to date. Runs a few times a second at most, and must be quick."""
