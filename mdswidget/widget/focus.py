"""What the pointer is on, and what each input from the browser does."""

from dataclasses import dataclass

import numpy as np

from mdswidget.diagnostics.shepard import Region
from mdswidget.display.messages import Message, region
from mdswidget.model import LiveMap


@dataclass
class Focus:
    hovered: int | None = None
    held: int | None = None
    pair: tuple[int, int] | None = None
    """The pair that is hovered in the Shepard diagram."""
    probe: Region | None = None
    """Where the pointer is over a density, in which only Python can find the pair."""
    brush: Region | None = None

    @property
    def point(self) -> int | None:
        """The point that is held, or else hovered."""
        return self.hovered if self.held is None else self.held


def apply_input(given: Message, live: LiveMap, focus: Focus) -> None:
    match given["type"]:
        case "hold":
            live.hold(given["point"], np.array(given["position"], float))
        case "drop":
            live.drop()
        case "release":
            live.release(given["points"])
        case "select":
            live.selected = np.array(given["points"], int)
        case "turn":
            live.turn(np.reshape(given["matrix"], (3, 3)), gesture="turn")
        case "undo":
            live.undo()
        case "hover":
            focus.hovered = given["point"]
        case "pair":
            focus.pair, focus.probe = given["pair"] and tuple(given["pair"]), None
        case "probe":
            focus.probe = region(given["region"])
        case "brush":
            focus.brush = region(given["region"])
