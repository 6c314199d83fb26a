"""Place it yourself: a scrambled map, a score to reach, and then the solver's turn."""

from typing import TYPE_CHECKING

from mdswidget.display.readout import percent
from mdswidget.fitting import Problem
from mdswidget.widget.focus import Focus
from mdswidget.widget.overlays.causes.cause import Cause
from mdswidget.widget.overlays.marks import Mark

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer

# Stresses this close are one minimum: the share by which starts are said to agree, and rounding.
_SAME, _ROUNDING = 1e-3, 5e-5


class ByHand(Cause):
    title = "Place it yourself"
    caption = "Scramble the map, and see how near to the best stress you can get by hand."
    watches = ("map", "rest")

    def __init__(self, explorer: Explorer) -> None:
        super().__init__(explorer)
        self._finish = self.button(
            "Let the solver finish", "Descend from your map", lambda: self.live.pause(False)
        )
        scramble = self.button("Scramble", "Scatter the points, and pause", self.live.scramble)
        self.controls = (scramble, self._finish)

    @classmethod
    def applies(cls, problem: Problem) -> bool:
        return problem.method.fit == "stress"

    def marks(self, focus: Focus) -> list[Mark]:
        self._finish.disabled = not self.live.placing
        self.caption = self._verdict()
        return []

    def _verdict(self) -> str:
        live, challenge = self.live, self.live.state.challenge
        if challenge is None:
            return ByHand.caption
        goal = percent(challenge.goal)
        if challenge.reached is None:
            return (
                f"Drag the points until the dots of the Shepard diagram lie along the line: the "
                f"stress to reach is {goal}."
            )
        yours = f"You reached {percent(challenge.reached)}, and from there the solver"
        if not live.settled or live.state.pending:
            return f"{yours} goes downhill…"
        stress = live.solution.stress
        if stress <= challenge.goal * (1 + _SAME) + _ROUNDING:
            return f"{yours} found {percent(stress)}, the best known."
        stop = "your pins" if len(live.state.pinned) else "a local minimum"
        return f"{yours} was stopped at {percent(stress)} by {stop}; the best known is {goal}."
