"""The widget: a model, and the screen around it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ipywidgets import VBox

from mdswidget.display import messages
from mdswidget.export.archive import FilePath, replacing
from mdswidget.export.page import SECONDS, Page, web_page
from mdswidget.export.saving import write_map
from mdswidget.export.stills import map_figure
from mdswidget.fitting import Problem
from mdswidget.model import Model
from mdswidget.model.derived import Derived
from mdswidget.widget import notebook_output
from mdswidget.widget.canvas import Canvas
from mdswidget.widget.controls import Controls
from mdswidget.widget.download_menu import DownloadMenu
from mdswidget.widget.layout import close_all, row, styled
from mdswidget.widget.loop import FrameLoop
from mdswidget.widget.notebook_picture import NotebookPicture
from mdswidget.widget.overlays.layers import Layers
from mdswidget.widget.panels.tabs import Tabs

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Explorer(Model, VBox):
    """A map to pull about, with its Shepard diagram. Made by `explore`."""

    overlays = Derived(lambda self: self.layers.names, lambda self, on: self.layers.choose(on))
    panel = Derived(lambda self: self.panels.name, lambda self, name: self.panels.choose(name))

    def __init__(self, problem: Problem, unit: str = "") -> None:
        self.layers, self.panels = Layers(self), Tabs(self)
        super().__init__(problem, unit)
        self._colored_by = self.color
        self.canvas = Canvas(messages.scene(problem.dataset, self.color))
        self.loop = FrameLoop(self, unit)
        self.focus = self.loop.focus  # type: ignore[assignment]
        self.focus.chosen_pair = None
        self.controls = Controls(self, self.loop.push)
        self.downloads, self.picture = DownloadMenu(self), NotebookPicture(self)
        more = styled(self.layers.button, "right"), self.downloads
        self.tab_bar = styled(row(self.panels.bar, *more), "tabs")
        self.children = [
            *self.controls.rows,
            self.canvas,
            self.tab_bar,
            self.layers.tray,
            self.panels.body,
            self.picture,
        ]
        styled(self, "explorer")
        self.watch(self._sync)
        self._announce()

    def __repr__(self) -> str:
        problem = self.live.problem
        return f"<Explorer: {problem.method.title} of {problem.dataset.description}>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return notebook_output.mime_bundle(self, super()._repr_mimebundle_())

    def _ipython_display_(self) -> None:
        notebook_output.publish(self, super()._repr_mimebundle_(), self.picture)

    def _sync(self) -> None:
        if self.comm is not None:
            if self._colored_by != self.color:
                self._colored_by = self.color
                scene = messages.scene(self.live.problem.dataset, self.color)
                self.canvas.scene = messages.pack(scene)
            self.exercises.take_halves("half_steps" in self.overlays)
            self.controls.sync()
            self.layers.sync()
            self.panels.sync()
            self.loop.wake()

    def rotate(self, how: Any, wait: bool = True) -> None:
        """As `Solution.rotate`. Promax axes are oblique, so they are drawn over the map."""
        with self.acting():
            super().rotate(how, wait)
            self.layers.turn("promax", isinstance(how, str) and how == "promax")

    def save(self, path: FilePath) -> None:
        """Keep the data and the map as it stands in one file, for `load`."""
        with replacing(path) as file:
            write_map(self, file)

    def to_html(self, path: FilePath | None = None, *, seconds: float = SECONDS) -> Page | None:
        """A web page that needs no kernel and no network. With no `path`, a notebook shows it.

        Maps for other methods, dimensions and neighbours are fitted for up to `seconds`.
        """
        if path is None:
            return web_page(self, seconds)
        with replacing(path) as file:
            file.write(web_page(self, seconds).encode())
        return None

    def plot(self, **options: Any) -> Figure:
        """`Solution.plot`, with the colours, view and overlays that are on screen."""
        return map_figure(self, **options)

    def close(self) -> None:
        """Take the widget off the page and free it. Its map can still be read."""
        if self.comm is not None:
            held = [self.children, self.layout, self.layers.widgets, self.panels.widgets]
            super().close()
            close_all(held)
