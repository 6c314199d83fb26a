"""The anywidget that holds both plots and the lines under them."""

import anywidget
from traitlets import Any, Unicode

from mdswidget.display.bundle import bundle
from mdswidget.display.messages import Message, pack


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
