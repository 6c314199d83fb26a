"""A scrambled map, a score to reach, and then the solver's turn."""

from typing import Any

from mdswidget.diagnostics.headline import percent
from mdswidget.errors import counted
from mdswidget.layers import needs
from mdswidget.layers.drawing import Action, Drawing
from mdswidget.layers.layer import layer

# Stresses this close are one minimum: the share by which starts are said to agree, and rounding.
SAME, ROUNDING = 1e-3, 5e-5
TEXTS = {
    "hint": "Scramble the map, and see how near to the best stress you can get by hand.",
    "placing": (
        "Drag the points until the dots of the Shepard diagram lie along the line: the stress to "
        "reach is {goal}."
    ),
    "by_hand": "You reached {reached}, and from there the solver ",
    "helped": "You reached {reached}, with {steps} by the solver along the way. From there it ",
    "untouched": "From the scrambled map the solver ",
    "descending": "goes downhill…",
    "best": "found {result}, the best known.",
    "stopped": "was stopped at {result} by a local minimum; the best known is {goal}.",
}


def _verdict(challenge: Any) -> str:
    if challenge is None:
        return TEXTS["hint"]
    if not challenge.finished:
        return TEXTS["placing"]
    start = "untouched" if challenge.reached is None else "helped" if challenge.steps else "by_hand"
    if challenge.result is None:
        return TEXTS[start] + TEXTS["descending"]
    best = challenge.result <= challenge.goal * (1 + SAME) + ROUNDING
    return TEXTS[start] + TEXTS["best" if best else "stopped"]


@layer(
    "Place it yourself",
    "Causes",
    TEXTS["hint"],
    needs=[needs.method_with("stress")],
    on_switch=lambda model, on: on or model.exercises.end_challenge(),
)
def place_it_yourself(challenge: Any) -> Drawing:
    figures = {
        name: percent(getattr(challenge, name, 0) or 0) for name in ("goal", "reached", "result")
    }
    steps = counted(getattr(challenge, "steps", 0), "step")
    placing = challenge is not None and not challenge.finished
    actions = [
        Action(
            "Scramble", "Scatter the points, and pause", lambda model: model.exercises.scramble()
        ),
        Action(
            "Let the solver finish",
            "Descend from your map",
            lambda model: model.live.pause(False),
            placing,
        ),
    ]
    return Drawing(_verdict(challenge).format(steps=steps, **figures), actions=actions)
