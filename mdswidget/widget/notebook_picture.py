"""The picture that a saved notebook keeps of a live widget. Mirrors js/src/offline/picture.ts.

A notebook redraws an output that is updated, which would tear the widget from under the pointer.
So the picture is a second output, which the widget's styles hide for as long as it is on screen.
The browser takes it from the screen, at no cost to the kernel.
"""

from base64 import b64encode
from html import escape
from secrets import token_hex

from IPython.display import display
from traitlets import Unicode

from mdswidget.display.codec import Message
from mdswidget.export.stills import overview_png
from mdswidget.model import Model
from mdswidget.widget.channel import Channel

# JupyterLab shows a line of error for a widget whose kernel is gone, even if it has a picture.
_HIDE_DEAD_WIDGET = (
    "<style>.jp-OutputArea-child:has(+ .jp-OutputArea-child .mds-picture)"
    ":not(:has(.jp-OutputArea-output *)) { display: none }</style>"
)


class NotebookPicture(Channel):
    place = Unicode(help="The CSS class, and the display id, of the second output.").tag(sync=True)
    title = Unicode(help="The method's name, to go above the plots.").tag(sync=True)

    def __init__(self, model: Model) -> None:
        super().__init__("picture.js", place=f"mds-{token_hex(16)}")
        self._model, self._published = model, False
        self.on_msg(lambda _, message, buffers: self._keep(message["png"]))
        model.watch(self._name_method)

    def _name_method(self) -> None:
        live = self._model.live
        self.title = live.state.outside or live.problem.method.title

    def _output(self, png: str = "") -> Message:
        caption = escape(f"{self.title} of {self._model.live.problem.dataset.description}")
        shown = f"{caption}. Run the cell to see the map."
        if png:
            source = f"data:image/png;base64,{png}"
            shown = f'<img alt="{caption}" style="max-width: 100%" src="{source}">'
        html = f'<div class="mds-picture {self.place}">{_HIDE_DEAD_WIDGET}{shown}</div>'
        return {"text/html": html, "text/plain": ""} | ({"image/png": png} if png else {})

    def _keep(self, png: str) -> None:
        """`png` is in base64, or empty if the widget is out of sight and has no pixels."""
        if png or self._model.live.settled:
            png = png or b64encode(overview_png(self._model)).decode()
            display(self._output(png), raw=True, display_id=self.place, update=True)

    def publish(self) -> None:
        """Add the second output, right after the widget's own."""
        self._published = True
        self._name_method()
        display(self._output(), raw=True, display_id=self.place)

    def close(self) -> None:
        if self._published and self.comm is not None:
            blank = {"text/html": f'<div class="mds-picture">{_HIDE_DEAD_WIDGET}</div>'}
            display(blank, raw=True, display_id=self.place, update=True)
        super().close()
