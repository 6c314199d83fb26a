"""The Download menu. Mirrors js/src/offline/download.ts."""

from traitlets import Dict

from mdswidget.display.codec import Message
from mdswidget.export.downloads import DOWNLOADS, contents_of
from mdswidget.model import Model
from mdswidget.widget.channel import Channel


class DownloadMenu(Channel):
    files = Dict(help="The title of each file on offer, by its name.").tag(sync=True)

    def __init__(self, model: Model) -> None:
        titles = {name: download.title for name, download in DOWNLOADS.items()}
        super().__init__("download.js", files=titles)
        self._model = model
        self.on_msg(lambda _, request, buffers: self._answer(request))

    def _answer(self, request: Message) -> None:
        """Echo the request with the file's bytes, or with none after an error."""
        made = []
        with self._model.reporting():
            made.append(contents_of(request["name"], self._model))
        self.send(request, made)
