"""The anywidget that holds both plots and the lines under them."""

from functools import cache
from importlib.resources import files

import anywidget
from traitlets import Any, Unicode

from mdswidget.widget.messages import Message, pack


@cache
def bundle(name: str = "widget.js") -> str:
    """A part of the front end: one ES module with its styles."""
    path = files("mdswidget.widget") / "static" / name
    if not path.is_file():
        raise RuntimeError("The front end is not built. Run `npm ci && npm run build` in js/.")
    return path.read_text(encoding="utf-8")


class Canvas(anywidget.AnyWidget):
    # A string, since with a Path anywidget watches the file and never frees the widget.
    _esm = Unicode().tag(sync=True)
    scene = Any().tag(sync=True)
    settled = Any(None).tag(sync=True)
    """The last frame at rest, whole: messages are not saved with a notebook, and traits are."""

    def __init__(self, scene: Message) -> None:
        super().__init__(_esm=bundle(), scene=pack(scene))

    def post(self, message: Message) -> None:
        self.send(**pack(message))
