"""One HTML file that shows the map with no kernel and no network. js/src/offline reads it."""

import gzip
import json
from base64 import b64encode
from html import escape
from importlib.resources import files
from numbers import Real
from string import Template

import numpy as np

from mdswidget.display import messages
from mdswidget.display.bundle import bundle
from mdswidget.display.diagram import MOST_DOTS, Diagram
from mdswidget.display.messages import Message
from mdswidget.display.readout import settled_readout, spearman_text
from mdswidget.errors import InputError
from mdswidget.export.variants import Choice, Variants
from mdswidget.fitting import METHODS
from mdswidget.model import Model, State
from mdswidget.solution import Solution

SECONDS = 15.0
_MOST_BYTES = 4e6
_NO_DRAGGING = "Dragging needs a kernel."


class Page(str):
    """The text of a web page, which a notebook shows in a frame."""

    def __repr__(self) -> str:
        return f"<Web page of a map, {len(self) / 1000:,.0f} kB>"

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 560px; border: 0"
        return f'<iframe title="Map" style="{style}" srcdoc="{escape(self)}"></iframe>'


class _Pool:
    """Packs messages so that an array which several of them hold is kept once."""

    def __init__(self) -> None:
        self.buffers: dict[bytes, int] = {}
        self.size = 0

    def pack(self, message: Message) -> Message:
        packed = messages.pack(message)
        for buffer in packed["buffers"]:
            if buffer not in self.buffers:
                self.buffers[buffer] = len(self.buffers)
                self.size += len(buffer)
        return packed | {"buffers": [self.buffers[buffer] for buffer in packed["buffers"]]}


def _parts(state: State, solution: Solution, unit: str, epoch: int) -> Message:
    diagram = Diagram(solution.problem, unit)
    shepard = diagram.part(solution.coordinates, solution.curve, moving=False)
    if shepard["dots"] is None:
        # With no kernel to search a density, the pointer finds the pairs of a sample.
        sample = diagram.shepard.sample(solution.coordinates)
        kept = np.sort(np.random.default_rng(0).permutation(len(sample.x))[:MOST_DOTS])
        shepard["dots"] = messages.pairs(sample.take(kept))
        shepard["caption"] += f"; {len(kept):,} can be picked"
    return {
        "map": messages.map_part(state, epoch),
        "shepard": shepard,
        "readout": settled_readout(solution, spearman_text(solution, diagram.shepard)),
    }


def web_page(model: Model, seconds: float = SECONDS) -> Page:
    if not isinstance(seconds, Real) or not float(seconds) >= 0:
        raise InputError(f"seconds is the time to spend on further maps, not {seconds!r}.")
    with model.acting(wait=False):
        state, solution = model.state, model.solution
        color, selected = model.color, model.live.selected
    problem, pool = solution.problem, _Pool()
    scene = pool.pack(messages.scene(problem.dataset, color, offline=_NO_DRAGGING))
    maps: list[Message] = []

    def add(state: State, solution: Solution, **more: object) -> None:
        parts = _parts(state, solution, model.unit, len(maps)) | more
        maps.append(Choice.of(solution.problem)._asdict() | {"parts": pool.pack(parts)})

    add(state, solution, selected=selected)
    room, variants = _MOST_BYTES - pool.size, Variants(problem, state, seconds)
    if room > solution.coordinates.nbytes / 2:
        for variant in variants:
            add(*variant)
            if pool.size > _MOST_BYTES:
                break
    offered = {entry["method"] for entry in maps}
    whole = len(maps) > len(variants.choices) - variants.refused
    contents = {
        "scene": scene,
        "maps": maps,
        "methods": {name: method.title for name, method in METHODS.items() if name in offered},
        "notice": f"{_NO_DRAGGING} This page holds "
        + (f"{len(maps)} maps, fitted beforehand" if maps[1:] else "one map")
        + ("." if whole else "; time or room ran out for more."),
        "buffers": [b64encode(buffer).decode() for buffer in pool.buffers],
    }
    template = (files(__package__) / "page.html").read_text(encoding="utf-8")
    return Page(
        Template(template).substitute(
            title=escape(f"{problem.method.title} of {problem.dataset.n:,} objects"),
            bundle=json.dumps(bundle()).replace("<", "\\u003c"),
            # In base64 no label can be taken for markup.
            contents=b64encode(gzip.compress(json.dumps(contents).encode(), 6, mtime=0)).decode(),
        )
    )
