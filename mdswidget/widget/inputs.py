"""What each input from the browser does. They are listed in js/src/link/messages.ts."""

import numpy as np

from mdswidget.diagnostics.shepard import Region
from mdswidget.display.codec import Message
from mdswidget.model import Model


def _region(given: Message | None) -> Region | None:
    return None if given is None else Region(tuple(given["x"]), tuple(given["y"]))


def _pair(given: list[int] | None) -> tuple[int, int] | None:
    return None if given is None else (given[0], given[1])


def apply_input(given: Message, model: Model) -> None:
    live, focus = model.live, model.focus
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
            focus.pair, focus.probe = _pair(given["pair"]), None
        case "probe":
            focus.probe = _region(given["region"])
        case "brush":
            focus.brush = _region(given["region"])
        case "choose":
            focus.chosen_pair = _pair(given["pair"])
        case "search":
            model.find(given["text"])
        case "click":
            model.overlay_set.click(given["layer"], given["name"], given["item"])


def forget_pointer(model: Model) -> None:
    """For a page that has just loaded: one that was left in a gesture never ends it."""
    focus = model.focus
    model.live.drop()
    focus.hovered = focus.pair = focus.probe = focus.brush = None
