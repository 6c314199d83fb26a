"""All that a layer may read."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mdswidget.arrays import Floats, Ints
from mdswidget.diagnostics.measures import Measures
from mdswidget.diagnostics.shepard import Region
from mdswidget.fitting import Curve, Problem
from mdswidget.layers.colors import Palette

type Pair = tuple[int, int]


@dataclass(frozen=True, eq=False)
class ShownMap:
    """A map as it is shown. A layer's parameters name the attributes that it depends on."""

    problem: Problem
    coordinates: Floats
    """As they are now. A layer that takes them is drawn again in every frame of a drag."""
    measures: Measures | None
    """Of the map when it last rested, with its `coordinates` then. None if it has yet to rest."""
    reading: Callable[[], tuple[float, Curve]]
    """Gives the stress and the fitted curve of `coordinates`, quickly."""
    plane: Floats
    """k × 2: `coordinates @ plane` is across and up."""
    epoch: object = None
    """Changes when the map is replaced rather than moved."""
    settled: bool = True
    color: Any = None
    """What colours the points: a variable or its name."""
    palette: Palette = None
    unit: str = ""
    """Of the dissimilarities, such as "km"."""
    target: Any = None
    """The known coordinates that the map was aligned to."""
    selected: Ints = field(default_factory=lambda: np.zeros(0, int))
    pointed: int | None = None
    """The point that is held or hovered."""
    pair: Pair | None = None
    """The pair that is hovered in the Shepard diagram."""
    chosen_pair: Pair | None = None
    """The pair that was clicked, there or in a list."""
    brush: Region | None = None
    half: Any = None
    """The half of a non-metric step that was taken last."""
    challenge: Any = None
    """The state of a scrambled map that is to be put right by hand."""

    @property
    def point(self) -> int | None:
        """The point that is held or hovered, or else the only one selected."""
        alone = self.pointed is None and len(self.selected) == 1
        return int(self.selected[0]) if alone else self.pointed


POSITIONS = frozenset({"coordinates", "measures", "reading", "half", "challenge"})
POINTER = frozenset({"selected", "pointed", "point", "pair", "chosen_pair", "brush"})
