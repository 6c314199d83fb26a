"""The widget: a model, and the screen around it."""

from __future__ import annotations

from functools import wraps
from typing import TYPE_CHECKING, Any

from ipywidgets import VBox

from mdswidget.export.archive import FilePath
from mdswidget.export.page import SECONDS, Page, web_page, write_page
from mdswidget.export.saving import save_map
from mdswidget.export.script import to_python
from mdswidget.export.stills import map_figure
from mdswidget.fitting import Problem
from mdswidget.model import Model
from mdswidget.solution import Solution
from mdswidget.widget import notebook_output
from mdswidget.widget.controls import Controls
from mdswidget.widget.download_menu import DownloadMenu
from mdswidget.widget.interrupts import pause_on_interrupt
from mdswidget.widget.layout import close_all, row, styled
from mdswidget.widget.loop import FrameLoop
from mdswidget.widget.notebook_picture import NotebookPicture
from mdswidget.widget.panels.tabs import Tabs
from mdswidget.widget.switches import Tray

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Explorer(Model, VBox):
    """A map to pull about, with its Shepard diagram. Made by `explore`."""

    def __init__(self, problem: Problem, unit: str = "") -> None:
        super().__init__(problem, unit)
        self._own_watchers = list(self._watchers)
        pause_on_interrupt(self.live)
        # Each part follows the model by itself, and the loop, which draws them all, comes last.
        self.panels, self.tray = Tabs(self), Tray(self)
        self.loop = FrameLoop(self, self.panels)
        self.canvas = self.loop.canvas
        self.controls = Controls(self, self.loop.push)
        self.downloads, self.picture = DownloadMenu(self), NotebookPicture(self)
        more = styled(self.tray.button, "right"), self.downloads
        self.tab_bar = styled(row(self.panels.bar, *more), "tabs")
        self.children = [
            *self.controls.rows,
            self.canvas,
            self.tab_bar,
            self.tray.view,
            self.panels.body,
            self.picture,
        ]
        styled(self, "explorer")
        self._announce()

    def __repr__(self) -> str:
        problem = self.live.problem
        return f"<Explorer: {problem.method.title} of {problem.dataset.description}>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        return notebook_output.mime_bundle(self, super()._repr_mimebundle_())

    def _ipython_display_(self) -> None:
        notebook_output.publish(self, super()._repr_mimebundle_(), self.picture)

    def _open_panel(self, name: str | None) -> None:
        self.panels.check(name)
        super()._open_panel(name)

    def save(self, path: FilePath) -> None:
        """Keep the data and the map as it stands in one file, for `load`.

        Raises
        ------
        InputError
            If a file is there already and is not a saved map.
        """
        save_map(self, path)

    def to_html(self, path: FilePath | None = None, *, seconds: float = SECONDS) -> Page | None:
        """One web page in which the map can be dragged, with no kernel and no network.

        Parameters
        ----------
        path : str or Path, optional
            A file that is there is replaced only if it is a web page. With no path, the page is
            returned, and a notebook shows it.
        seconds : float
            The time to spend fitting maps for the page's method menu and sliders.
        """
        if path is None:
            return web_page(self, seconds)
        write_page(self, path, seconds)
        return None

    def to_python(self) -> str:
        """Python source that opens an explorer like this one, as `w`.

        Data that did not come from a file are expected under the name `data`, and any other table
        under its option's name. A map that was moved by hand is given by its coordinates.
        """
        return to_python(self)

    @wraps(Solution.plot, assigned=())
    def plot(self, kind: str = "map", **options: Any) -> Figure:
        """`Solution.plot`, with the colours, shapes, view and overlays that are on screen.

        An option that is None is as on screen, and one that is False is off.
        """
        return map_figure(self, kind, **options)

    def close(self) -> None:
        """Take the widget off the page and free it. Its map can still be read."""
        if self.comm is not None:
            held = [self.children, self.layout, self.panels.widgets]
            self._watchers = self._own_watchers
            super().close()
            close_all(held)
