"""What these overlays share."""

from collections.abc import Callable

from ipywidgets import Button

from mdswidget.widget.focus import Focus
from mdswidget.widget.overlays.overlay import Overlay


class Cause(Overlay):
    def button(self, name: str, tooltip: str, action: Callable[[], object]) -> Button:
        button = Button(description=name, tooltip=tooltip)
        button.on_click(self.callback(lambda _: action()))
        return button

    def chosen(self, focus: Focus) -> int | None:
        """The point that is held or hovered, or else the only one selected."""
        selected = self.live.selected
        return int(selected[0]) if focus.point is None and len(selected) == 1 else focus.point

    def name_of(self, point: int) -> str:
        dataset = self.live.problem.dataset
        numbered = dataset.labels == range(dataset.n)
        return f"row {point}" if numbered else str(dataset.labels[point])
