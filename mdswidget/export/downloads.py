"""The files that the Download menu offers."""

import csv
from collections.abc import Callable
from functools import partial
from io import BytesIO
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

from mdswidget.export.page import web_page
from mdswidget.export.saving import write_map
from mdswidget.export.stills import map_figure

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer


def _harmless(label: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(label, Real):
        return label
    text = str(label)
    risky = text.lstrip().startswith(tuple("=+-@＝＋－＠")) or text.startswith(tuple("\t\r\n"))
    return "'" * risky + text


def _coordinates(explorer: Explorer, file: BytesIO) -> None:
    frame = explorer.solution.to_frame()
    frame.insert(0, "label", [_harmless(label) for label in explorer.solution.labels])
    # Excel takes a file for UTF-8 only if it begins with a byte order mark.
    frame.to_csv(
        file, index=False, encoding="utf-8-sig", lineterminator="\r\n", quoting=csv.QUOTE_NONNUMERIC
    )


def _figure(kind: str, explorer: Explorer, file: BytesIO) -> None:
    map_figure(explorer).savefig(file, format=kind)


class Download(NamedTuple):
    title: str
    write: Callable[[Explorer, BytesIO], object]


DOWNLOADS = {
    "map.png": Download("Figure (PNG)", partial(_figure, "png")),
    "map.svg": Download("Figure (SVG)", partial(_figure, "svg")),
    "map.pdf": Download("Figure (PDF)", partial(_figure, "pdf")),
    "coordinates.csv": Download("Coordinates (CSV)", _coordinates),
    "map.html": Download("Web page (HTML)", lambda w, file: file.write(web_page(w).encode())),
    "map.mds": Download("Saved map, for mds.load", write_map),
}


def contents_of(name: str, explorer: Explorer) -> bytes:
    file = BytesIO()
    DOWNLOADS[name].write(explorer, file)
    return file.getvalue()
