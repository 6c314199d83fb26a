"""The Download menu, and the picture that a saved notebook keeps. Mirrors js/src/offline/outlet.ts.

A notebook redraws an output that is updated, which would tear the widget from under the pointer.
So with a browser the picture lives in a second output, which shows only where widgets don't run.
The browser takes it from the screen, at no cost to the kernel.
"""

import os
from base64 import b64encode
from collections.abc import Sequence
from secrets import token_hex
from typing import TYPE_CHECKING, Any

import anywidget
from IPython.core.getipython import get_ipython
from IPython.display import display
from ipywidgets import Box
from traitlets import Dict, Int, Unicode

from mdswidget.display.bundle import bundle
from mdswidget.display.messages import Message
from mdswidget.errors import InputError
from mdswidget.export.downloads import DOWNLOADS, contents_of
from mdswidget.export.stills import overview_png

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer

# A map of so few objects is fitted in less time than its picture takes to draw.
_FEW = 500


def _request() -> Message:
    """What the front end said when it asked for the cell to be run; nothing outside a kernel."""
    kernel = getattr(get_ipython(), "kernel", None)
    return (kernel.get_parent() or {}).get("content", {}) if kernel else {}


def _unattended() -> bool:
    """Programs such as nbconvert, with nobody to type an answer, forbid `input`."""
    return _request().get("allow_stdin") is False


class DownloadMenu(anywidget.AnyWidget):
    _esm = Unicode().tag(sync=True)
    files = Dict().tag(sync=True)
    edition = Int(0).tag(sync=True)
    """Rises whenever the notebook's picture is out of date."""

    def __init__(self, explorer: Explorer) -> None:
        titles = {name: download.title for name, download in DOWNLOADS.items()}
        super().__init__(_esm=bundle("outlet.js"), files=titles)
        self._explorer = explorer
        self._display_id = token_hex(16)
        self._blank: Box | None = None
        self.on_msg(lambda _, request, buffers: self._answer(request, buffers))
        explorer.canvas.observe(self._outdate, ["settled", "scene"])
        explorer.observe(self._outdate, "overlays")

    def _outdate(self, _: object = None) -> None:
        self.edition += self._blank is not None

    def _answer(self, request: Message, buffers: Sequence[Any]) -> None:
        if request["type"] == "picture":
            self._keep_picture(buffers)
            return
        made = []
        with self._explorer.reporting():
            made.append(contents_of(request["name"], self._explorer))
        self.send(request, made)

    def _keep_picture(self, taken: Sequence[Any]) -> None:
        """A widget that is scrolled out of sight has no pixels, and sends none."""
        if self._blank is not None and (taken or self._explorer.live.settled):
            png = bytes(taken[0]) if taken else overview_png(self._explorer)
            data = self._blank._repr_mimebundle_() | {"text/plain": ""} | _image(png)
            display(data, raw=True, display_id=self._display_id, update=True)

    def still(self) -> Message:
        """The picture, as part of a mime bundle, unless someone would be kept waiting for it."""
        live = self._explorer.live
        if _unattended() or live.settled or live.problem.dataset.n <= _FEW:
            try:
                return _image(overview_png(self._explorer))
            except InputError:
                # The widget itself says why there is no map.
                return {}
        return {}

    def publish(self, widget: Message) -> None:
        """Display the explorer, whose own mime bundle is `widget`."""
        if "VOILA_KERNEL_ID" in os.environ:
            display(widget, raw=True)
        elif _unattended():
            display(widget | self.still(), raw=True)
        else:
            self._blank = self._blank or Box(layout={"display": "none"})
            blank = self._blank._repr_mimebundle_() | {"text/plain": ""}
            display(widget, raw=True)
            display(blank, raw=True, display_id=self._display_id)
            self._outdate()

    def close(self) -> None:
        if self._blank is not None:
            self._blank.layout.close()
            self._blank.close()
            self._blank = None
        super().close()


def _image(png: bytes) -> Message:
    return {"image/png": b64encode(png).decode()}
