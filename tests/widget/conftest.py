import json
import time

import pytest

import mdswidget as mds
from mdswidget.display import codec


def unpack(content, buffers):
    return codec.unpack(json.loads(json.dumps(content, allow_nan=False)), buffers)


class Screen:
    """Stands where the browser would: asks for frames, and keeps what they say."""

    def __init__(self, w):
        self.w, self.messages, self.parts, self.layers = w, [], {}, {}
        w.canvas.send = self._receive

    def _receive(self, content, buffers):
        self.messages.append(message := unpack(content, buffers))
        if message["type"] == "frame":
            self.parts |= message["frame"]["parts"]
            layers = message["frame"]["layers"]
            self.layers = {name: layer or self.layers.get(name) for name, layer in layers.items()}

    def ask(self, *inputs, full=False):
        self.w.loop.answer({"client": "test", "id": 1, "full": full, "inputs": list(inputs)})
        return next(message for message in reversed(self.messages) if message["type"] == "frame")

    def rest(self, *inputs):
        reply = self.ask(*inputs)
        while reply["next"] is not None:
            time.sleep(reply["next"] / 1000)
            reply = self.ask()
        return self

    def saved(self):
        return unpack(**self.w.canvas.settled)


@pytest.fixture
def screen():
    """screen(data, ...) explores the data, and returns its Screen."""
    opened = []

    def explore(data=None, **options):
        opened.append(
            mds.explore(mds.datasets.european_cities() if data is None else data, **options)
        )
        return Screen(opened[-1])

    yield explore
    for w in opened:
        w.close()
