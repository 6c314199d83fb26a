"""What Python and the browser say to each other. Mirrors js/src/link/messages.ts.

Everything here makes plain dicts and arrays, and needs neither a widget nor a kernel.
"""

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.shepard import PairList, Region, fill_shades
from mdswidget.display.codec import Message
from mdswidget.fitting import Curve, Problem
from mdswidget.layers.words import axis_titles
from mdswidget.model import State

_MOST_CURVE_POINTS = 600


def map_part(state: State, epoch: int) -> Message:
    return {
        "coordinates": state.coordinates,
        "dimensions": len(state.view),
        "view": state.view.ravel().tolist(),
        "epoch": epoch,
        "pinned": state.pinned,
        "omitted": np.array(sorted(state.settings.omitted_points), int),
    }


def axes_part(measures: Measures, view: Floats) -> list[str] | None:
    """The titles across and up, if the map is seen along two axes that have shares of variance."""
    if (shares := measures.quick_variance_shares) is None:
        return None
    return axis_titles(measures.problem.method, view[:, :2], shares)


def shepard_part(
    problem: Problem,
    window: Region,
    curve: Curve,
    caption: str,
    unit: str = "",
    dots: PairList | None = None,
    counts: Ints | None = None,
) -> Message:
    """`dots` can be hovered and brushed with no kernel; `counts` are drawn in their place."""
    method, x, y = problem.method, curve.x, curve.y
    if len(x) > _MOST_CURVE_POINTS:
        kept = np.linspace(0, len(x) - 1, _MOST_CURVE_POINTS).astype(int)
        x, y = x[kept], y[kept]
    unit, title = unit * method.keeps_unit, method.dissimilarity_title
    return {
        **window._asdict(),
        "xTitle": f"{title} ({unit})" if unit else title,
        "given": f"{unit} {'through the graph' if method.uses_graph else 'in the data'}".strip(),
        "caption": caption,
        "curve": {"x": x, "y": y},
        "dots": pairs(dots),
        "density": None if counts is None else density(counts),
    }


def density(counts: Ints) -> Message:
    shades = np.empty(counts.shape, np.uint8)
    fill_shades(counts.ravel(), shades.ravel())
    return {"size": len(counts), "shades": shades}


def pairs(listed: PairList | None) -> Message | None:
    return None if listed is None else listed._asdict()


def status(activity: str = "", progress: float | None = None, error: str = "") -> Message:
    return {"activity": activity, "progress": progress, "error": error}


def frame(serial: int, parts: Message, layers: Message) -> Message:
    """The browser ignores a frame whose `serial` is not above the last."""
    return {"serial": serial, "parts": parts, "layers": layers}


def reply(request: Message, frame: Message, spent: float, wait: float | None) -> Message:
    """`wait` is the time until another frame is worth asking for; None at rest."""
    return {
        "type": "frame",
        "frame": frame,
        "client": request["client"],
        "id": request["id"],
        "spent": 1000 * spent,
        "next": None if wait is None else 1000 * wait,
    }
