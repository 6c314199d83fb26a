"""Overlays that show why a point is where it is, and how sure that is."""

from mdswidget.widget.overlays.causes.by_hand import ByHand
from mdswidget.widget.overlays.causes.halves import Halves
from mdswidget.widget.overlays.causes.landscape import StressLandscape
from mdswidget.widget.overlays.causes.leaving_out import LeavingOut
from mdswidget.widget.overlays.causes.springs import PairSprings
from mdswidget.widget.overlays.causes.stability import Ellipses
from mdswidget.widget.overlays.overlay import Overlay

CAUSES: dict[str, type[Overlay]] = {
    "springs": PairSprings,
    "landscape": StressLandscape,
    "stability": Ellipses,
    "leave_out": LeavingOut,
    "half_steps": Halves,
    "place_it_yourself": ByHand,
}
