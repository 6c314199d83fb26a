"""The base of every widget that our own scripts draw. Mirrors js/src/link/channel.ts."""

from typing import Any

import anywidget
from ipywidgets import VBox
from traitlets import Unicode

from mdswidget.display.bundle import bundle


class _Mount(anywidget.AnyWidget):
    # A string, since with a Path anywidget watches the file and never frees the widget.
    _esm = Unicode().tag(sync=True)
    channel = Unicode().tag(sync=True)


class Channel(VBox):
    """A plain box whose synced traits and messages are read by the script that it holds.

    anywidget drops, for good, all messages to a model whose script took over 2 s to load, as on
    a busy page. A box has no such limit, so the anywidget in it carries the script alone.
    """

    def __init__(self, script: str = "widget.js", **traits: Any) -> None:
        super().__init__(layout={"overflow": "visible"}, **traits)
        self._mount = _Mount(_esm=bundle(script), channel=self.model_id)
        self.children = [self._mount]

    def close(self) -> None:
        if self.comm is not None:
            super().close()
            for part in (self._mount, self._mount.layout, self.layout):
                part.close()
