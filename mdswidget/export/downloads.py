"""The files that the Download menu offers."""

import csv
from collections.abc import Callable
from functools import partial
from io import BytesIO
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from mdswidget.export.page import web_page
from mdswidget.export.saving import write_map
from mdswidget.export.stills import map_figure
from mdswidget.model import Model


def _harmless(label: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if isinstance(label, Real):
        return label
    text = str(label)
    risky = text.lstrip().startswith(tuple("=+-@＝＋－＠")) or text.startswith(tuple("\t\r\n"))
    return "'" * risky + text


def _coordinates(model: Model, file: BytesIO) -> None:
    """Labels, coordinates, which objects are left out if any are, and the variables on offer."""
    solution, dataset = model.solution, model.dataset
    frame = solution.to_frame().reset_index(drop=True)
    frame.insert(0, "label", [_harmless(label) for label in dataset.labels])
    if omitted := solution.problem.settings.omitted_points:
        frame["left_out"] = np.isin(np.arange(dataset.n), list(omitted))
    for name in dict.fromkeys([*dataset.offered_variables, *(model.hover or ())]):
        variable, heading = dataset.variable(name), _harmless(name)
        while heading in frame:
            heading = f"{heading} (variable)"
        cells = variable.cells
        frame[heading] = cells if variable.is_numeric else [c and _harmless(c) for c in cells]
    # Excel takes a file for UTF-8 only if it begins with a byte order mark.
    frame.to_csv(
        file, index=False, encoding="utf-8-sig", lineterminator="\r\n", quoting=csv.QUOTE_NONNUMERIC
    )


def _figure(kind: str, model: Model, file: BytesIO) -> None:
    map_figure(model).savefig(file, format=kind)


class Download(NamedTuple):
    title: str
    write: Callable[[Model, BytesIO], object]


DOWNLOADS = {
    "map.png": Download("Figure (PNG)", partial(_figure, "png")),
    "map.svg": Download("Figure (SVG)", partial(_figure, "svg")),
    "map.pdf": Download("Figure (PDF)", partial(_figure, "pdf")),
    "coordinates.csv": Download("Coordinates (CSV)", _coordinates),
    "map.html": Download(
        "Web page (HTML)", lambda model, file: file.write(web_page(model).encode())
    ),
    "map.mds": Download("Saved map, for mds.load", write_map),
}


def contents_of(name: str, model: Model) -> bytes:
    file = BytesIO()
    DOWNLOADS[name].write(model, file)
    return file.getvalue()
