"""What a panel must have, and when it is asked to draw."""

from abc import ABC, abstractmethod

from ipywidgets import DOMWidget

from mdswidget.diagnostics.study import Study
from mdswidget.widget.component import Component


def activity(study: Study) -> str:
    return "" if study.done else f"{study.activity}… {study.progress:.0%}"


class Panel(Component, ABC):
    view: DOMWidget
    """Built in `__init__`, which runs when the panel is first opened, perhaps before any map."""

    _last_drawn: object = None

    def has_changed(self, drawn: object) -> bool:
        """Whether this differs from what it was last given, for parts that are costly to draw."""
        last, self._last_drawn = self._last_drawn, drawn
        return last != drawn

    def showing(self) -> object:
        """What the panel shows, besides the results of `work`. When it changes, `refresh` runs."""
        return self.live.problem

    @abstractmethod
    def refresh(self) -> None:
        """Bring `view` up to date. Runs a few times a second at most, and must be quick."""
