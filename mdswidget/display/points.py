"""What the front end is told of the points: their looks, their tooltips and their pictures."""

from collections.abc import Sequence
from time import perf_counter

import numpy as np

from mdswidget.data.variables import Variable
from mdswidget.display.codec import Message
from mdswidget.layers.encoding import encode
from mdswidget.model import Model
from mdswidget.model.images import Images

# In pixels.
THUMBNAIL_SIDE, _TOOLTIP_SIDE = 64, 256
# A tooltip has no room for more characters of one text.
_LONGEST_TEXT = 600
# A drag that begins meanwhile waits this long at most, and one picture more.
_PICTURE_SECONDS = 0.03


def scene_inputs(model: Model) -> tuple[object, ...]:
    return model.dataset.variables, model.appearance


def scene(model: Model, locked: str | None = None) -> Message:
    """What does not change as the map moves. With `locked`, a drag only shows that sentence."""
    dataset = model.dataset
    numbered = dataset.labels == range(dataset.n)
    return {
        "count": dataset.n,
        "labels": None if numbered else [str(label) for label in dataset.labels],
        "pictures": None if model.images is None else hash(model.images) % 2**31,
        "locked": locked,
    } | encode(dataset, model.color, model.shape, model.size, model.palette).message()


def hover_variables(model: Model) -> list[Variable]:
    """Those of `hover`, less the classes that a tooltip's first line names anyway."""
    named = [name for name in (model.color, model.shape) if name is not None]
    variables = [(name, model.dataset.variable(name)) for name in model.hover or ()]
    return [each for name, each in variables if each.is_numeric or name not in named]


def _text(variable: Variable, row: int) -> str:
    value = variable.values[row]
    if variable.levels is None:
        whole = abs(value) < 1e15 and value == int(value)
        return "missing" if np.isnan(value) else f"{value:.0f}" if whole else f"{value:.6g}"
    text = "missing" if value < 0 else variable.levels[value]
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"


def _file(images: Images, row: int, side: int) -> np.ndarray:
    return np.frombuffer(images.png(row, side), np.uint8)


def tooltip(point: int | None, variables: list[Variable], images: Images | None) -> Message | None:
    if point is None or (not variables and images is None):
        return None
    return {
        "point": point,
        "fields": [(str(variable.name), _text(variable, point)) for variable in variables],
        "picture": None if images is None else _file(images, point, _TOOLTIP_SIDE),
    }


def thumbnails(images: Images, points: Sequence[int]) -> Message:
    """Of the first of these points, and of as many more as can be made in a moment."""
    files, deadline = [], perf_counter() + _PICTURE_SECONDS
    for point in points:
        files.append(_file(images, point, THUMBNAIL_SIDE))
        if perf_counter() > deadline:
            break
    return {"points": np.array(points[: len(files)], int), "files": files}


def held(model: Model, side: int | None = THUMBNAIL_SIDE) -> Message:
    """All that tooltips and thumbnails show, and no more, for a page with no kernel.

    It is read by js/src/points.ts. Pictures are shrunk to `side` pixels, and laid end to end;
    with None they are left out.
    """
    rows, images = range(model.dataset.n), model.images
    files = [] if images is None or side is None else [images.png(row, side) for row in rows]
    return {
        "fields": [
            (str(variable.name), [_text(variable, row) for row in rows])
            for variable in hover_variables(model)
        ],
        "files": np.frombuffer(b"".join(files), np.uint8),
        "starts": np.cumsum([0, *map(len, files)]),
    }
