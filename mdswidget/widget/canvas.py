"""The widget that holds the plots and the read-out. Mirrors js/src/link/canvas.ts."""

from collections.abc import Callable

from traitlets import Any

from mdswidget.display.codec import Message, pack, unpack
from mdswidget.widget.channel import Channel


class Canvas(Channel):
    scene = Any(help="What does not change as the map moves, packed.").tag(sync=True)
    settled = Any(
        None, help="The last frame at rest, whole: a notebook saves traits, and not messages."
    ).tag(sync=True)

    def __init__(self, scene: Message) -> None:
        super().__init__(scene=pack(scene))

    def post(self, message: Message) -> None:
        self.send(**pack(message))

    def on_request(self, answer: Callable[[Message], None]) -> None:
        self.on_msg(lambda _, content, buffers: answer(unpack(content, buffers)))
