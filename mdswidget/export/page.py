"""One HTML file in which the map can be dragged, with no kernel and no network.

js/src/offline reads it, and contents.ts there describes what it holds.
"""

from dataclasses import asdict, replace
from html import escape
from importlib.resources import files
from numbers import Real
from pathlib import Path
from string import Template

import numpy as np

from mdswidget.diagnostics.headline import percent
from mdswidget.display import points
from mdswidget.display.bundle import bundle
from mdswidget.display.codec import Message
from mdswidget.errors import InputError
from mdswidget.export.archive import FilePath, replacing
from mdswidget.export.packing import Scales, as_text, packed
from mdswidget.export.stored_map import drawn_on, stored_map, why_locked
from mdswidget.export.variants import Variants
from mdswidget.fitting import METHODS
from mdswidget.layers.overlays import LAYERS, place_it_yourself, springs
from mdswidget.model import Model

SECONDS = 15.0
# In compressed bytes. With base64 and the scripts, the first comes to just under 4 MB.
_USUAL_SIZE, _LEAST_ROOM = 2.8e6, 1e6
_PICTURE_SIDES = (128, 64, 48, 32, 24, 16)
_SHARE_FOR_PICTURES = 0.8
_LIVE_OVERLAYS = ("springs", "place_it_yourself")
_MARK = b"<noscript>This map needs JavaScript."


class Page(str):
    """The text of a web page, which a notebook shows in a frame."""

    def __repr__(self) -> str:
        return f"<Web page of a map, {len(self) / 1000:,.0f} kB>"

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 600px; border: 0"
        return f'<iframe title="Map" style="{style}" srcdoc="{escape(self)}"></iframe>'


def _picture_side(model: Model, room: float) -> int | None:
    """The largest side, in pixels, at which all the pictures fit, judged from a sample."""
    if (images := model.images) is None:
        return None
    sample = np.unique(np.linspace(0, len(images) - 1, 40).astype(int)).tolist()
    for side in _PICTURE_SIDES:
        files = np.frombuffer(b"".join(images.png(row, side) for row in sample), np.uint8)
        if Scales().weigh({"files": files}) / len(sample) * len(images) <= room:
            return side
    return None


def _contents(model: Model, seconds: float) -> Message:
    state, solution, live = model.state, model.solution, model.live
    problem, overlays, scales = solution.problem, model.overlay_set, Scales()
    locked, names = why_locked(problem), overlays.names
    titles = {name: LAYERS[name].title for name in (*names, *_LIVE_OVERLAYS * (not locked))}
    drawn = [name for name in names if locked or name not in _LIVE_OVERLAYS]
    drawings = {name: each for name, each in overlays.finished().items() if name in drawn}
    maps = [stored_map(state, solution, model.unit, drawings, not locked)]
    module = np.frombuffer((files(__package__) / "kernels.wasm").read_bytes(), np.uint8)
    contents: Message = {"scene": points.scene(model, locked), "module": None if locked else module}
    room = max(_LEAST_ROOM, _USUAL_SIZE - scales.weigh(maps[0]) - scales.weigh(contents))

    notice = [locked or "Drag a point, or choose one with N and move it with the arrow keys."]
    side = _picture_side(model, _SHARE_FOR_PICTURES * room)
    if side is None and model.images is not None:
        notice.append("There was no room for the pictures.")
        contents["scene"]["pictures"] = None
    contents["points"] = points.held(model, side)
    room -= scales.weigh(contents["points"])

    variants, shown = Variants(problem, state, seconds), overlays.shown()
    settings = {name: overlays.offer(name).settings for name in drawn}
    for other, fitted in variants if room > solution.coordinates.nbytes / 2 else ():
        drawings = drawn_on(replace(shown, plane=other.view[:, :2]), fitted, settings)
        stored = stored_map(other, fitted, model.unit, drawings, not locked)
        if (room := room - scales.weigh(stored)) < 0:
            break
        maps.append(stored)
    if len(maps) > 1:
        notice.append(f"The menu and sliders show {len(maps)} maps that were fitted beforehand.")
    if not variants.finished:
        notice.append("Time or room ran out for more maps.")

    offered = {entry["name"] for entry in maps}
    order = dict.fromkeys([state.outside, *(method.title for method in METHODS.values())])
    return contents | {
        "maps": maps,
        "names": [name for name in order if name in offered],
        "opening": {
            "selected": live.selected,
            "paused": live.paused and state.outside is None,
            "suspended": state.placing,
            "relaxing": state.pending == "relax",
            "challenge": state.challenge and asdict(state.challenge),
            "overlays": names,
        },
        "overlays": titles,
        "springs": {
            "texts": springs.TEXTS,
            "mostDrawn": springs.MOST_DRAWN,
            "balanced": springs.BALANCED,
            "slight": springs.SLIGHT,
        },
        "placing": {
            "texts": place_it_yourself.TEXTS,
            "same": place_it_yourself.SAME,
            "rounding": place_it_yourself.ROUNDING,
        },
        "decimals": [len(percent(share, problem.dataset.n).split(".")[1]) - 1 for share in (1, 0)],
        "notice": " ".join(notice),
    }


def web_page(model: Model, seconds: float = SECONDS) -> Page:
    """The page of the map as it stands. Further maps are fitted for up to `seconds`."""
    if not isinstance(seconds, Real) or not float(seconds) >= 0:
        raise InputError(f"seconds is the time to spend on further maps, not {seconds!r}.")
    with model.acting(wait=False):
        contents = _contents(model, seconds)
    template = (files(__package__) / "page.html").read_text(encoding="utf-8")
    return Page(
        Template(template).substitute(
            title=escape(f"{contents['maps'][0]['name']} of {model.dataset.n:,} objects"),
            script=as_text(bundle("page.js").encode()),
            contents=as_text(packed(contents)),
        )
    )


def _is_web_page(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(2000)
    return path.suffix.lower() in (".html", ".htm") or _MARK in start


def write_page(model: Model, path: FilePath, seconds: float = SECONDS) -> None:
    """Write `web_page` to a file. One that is there is replaced only if it is a web page."""
    with replacing(path, _is_web_page, "a web page") as file:
        file.write(web_page(model, seconds).encode())
