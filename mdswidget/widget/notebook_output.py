"""What a cell shows for an explorer: the live widget, a picture or a web page, by the host."""

import os
import sys
from base64 import b64encode

from IPython.core.getipython import get_ipython
from IPython.display import display

from mdswidget.display.codec import Message
from mdswidget.errors import InputError, check_choice
from mdswidget.export.page import web_page
from mdswidget.export.stills import overview_png
from mdswidget.model import Model
from mdswidget.widget.notebook_picture import NotebookPicture

SWITCH = "MDSWIDGET_DISPLAY"
# A map of so few objects is fitted in less time than its picture takes to draw.
_FEW = 500
# A notebook may hold many pages, so each spends less on further maps than `to_html` does.
_PAGE_SECONDS = 3.0


def _unattended() -> bool:
    """Programs such as nbconvert, with nobody to type an answer, forbid `input`."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = (kernel.get_parent() or {}).get("content", {}) if kernel else {}
    return request.get("allow_stdin") is False


def _in_marimo() -> bool:
    return "marimo" in sys.modules and sys.modules["marimo"].running_in_notebook()


def _wants_page() -> bool:
    """Quarto has no kernel once it has run, and marimo draws none of ipywidgets' controls."""
    if chosen := os.environ.get(SWITCH):
        check_choice(SWITCH, chosen, ("page", "widget"))
        return chosen == "page"
    return "QUARTO_FIG_WIDTH" in os.environ or _in_marimo()


def _picture(model: Model) -> Message:
    try:
        return {"image/png": b64encode(overview_png(model)).decode()}
    except InputError:
        # The widget itself says why there is no map.
        return {}


def mime_bundle(model: Model, widget: Message) -> Message:
    """A single output for the model. `widget` is the bundle that ipywidgets gives it."""
    if _wants_page():
        page = {"text/html": web_page(model, _PAGE_SECONDS)._repr_html_()}
        # Quarto's PDF and Word files take the picture, which marimo would prefer to the page.
        return page if _in_marimo() else page | _picture(model)
    live = model.live
    nobody_waits = _unattended() or live.settled or live.problem.dataset.n <= _FEW
    return widget | _picture(model) if nobody_waits else widget


def publish(model: Model, widget: Message, picture: NotebookPicture) -> None:
    """Display the model in IPython, where a cell can have a second output for the picture."""
    if "VOILA_KERNEL_ID" in os.environ:
        display(widget, raw=True)
    elif _unattended() or _wants_page():
        display(mime_bundle(model, widget), raw=True)
    else:
        display(widget, raw=True)
        picture.publish()
