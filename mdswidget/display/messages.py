"""What Python and the browser say to each other. Mirrors js/src/link/messages.ts.

Everything here makes plain dicts and arrays, and needs neither a widget nor a kernel.
"""

from typing import Any

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.data import Dataset
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.shepard import PairList, Region, fill_shades
from mdswidget.display.codec import Message as Message
from mdswidget.display.codec import pack as pack
from mdswidget.fitting import Curve, Problem
from mdswidget.layers.encoding import encode
from mdswidget.model import State

_RAMP_STEPS = 64
_MOST_CURVE_POINTS = 600


def scene(dataset: Dataset, color: str | None, offline: str | None = None) -> Message:
    numbered = dataset.labels == range(dataset.n)
    return {
        "count": dataset.n,
        "labels": None if numbered else [str(label) for label in dataset.labels],
        "pictures": None,
        "locked": offline,
    } | encode(dataset, color).message()


def coloring(name: str, values: Any) -> Message:
    if values.dtype == object:
        categories, codes = np.unique(values.astype(str), return_inverse=True)
        return {"name": str(name), "codes": codes, "categories": categories.tolist()}
    known = np.isfinite(values)
    low, high = (values[known].min(), values[known].max()) if known.any() else (0, 0)
    steps = np.rint((values - low) / ((high - low) or 1) * (_RAMP_STEPS - 1))
    codes = np.where(known, steps, -1).astype(int)
    return {"name": str(name), "codes": codes, "ends": [f"{low:,.4g}", f"{high:,.4g}"]}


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
    across, up = np.abs(view[:, :2]).argmax(axis=0)
    if measures.variance_shares is None or not np.allclose(np.abs(view[[across, up], [0, 1]]), 1):
        return None
    return [f"Axis {axis + 1} ({measures.variance_shares[axis]:.1%})" for axis in (across, up)]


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
