"""What every panel has: a view, slow work that runs while the map rests, and when it applies."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar

from ipywidgets import Button, DOMWidget

from mdswidget.cached import Cached
from mdswidget.errors import InputError
from mdswidget.fitting import first_with
from mdswidget.fitting.method import Need
from mdswidget.model import Model
from mdswidget.tasks import Task, Work

MOST_FITTED = 3_000
"""With more fitted objects, one pass over the pairs keeps the pointer waiting."""


@dataclass(frozen=True)
class Obstacle:
    """Why a panel is disabled, and the button that enables it, if one can."""

    reason: str
    remedy: str = ""
    """The text of the button."""
    changes: dict[str, Any] | None = None
    """The settings that the button changes. With none, it opens the panel in spite of `reason`."""


def too_large(model: Model, what: str, instead: str) -> Obstacle | None:
    """The obstacle to a panel whose work grows with the pairs. `instead` is the call in code."""
    if (n := len(model.live.problem.rows)) <= MOST_FITTED:
        return None
    return Obstacle(
        f"{what}, which is slow for more than {MOST_FITTED:,} objects; here there are {n:,}. "
        f"From code, use {instead}.",
        "Run it anyway",
    )


def wrong_method(model: Model, need: Need) -> Obstacle | None:
    """The obstacle to a panel that needs something of the method."""
    if (reason := model.live.problem.method.why_not(need)) is None:
        return None
    other = first_with(need)
    return Obstacle(reason, f"Switch to {other.title}", {"method": other.name})


class Panel[Result](ABC):
    """Built when it is first opened, which may be before there is a map."""

    title: ClassVar[str]
    question: ClassVar[str]
    """What it answers: the tooltip of its tab."""
    place: ClassVar[int]
    """Tabs are in the order of this number."""
    follows_drag: ClassVar[bool] = False
    """Whether it is drawn while a point is held, which costs the drag some frames."""
    view: DOMWidget

    def __init__(self, model: Model) -> None:
        self.model, self.live = model, model.live
        self._task: Cached[Task[Result]] = Cached()
        self._drawn: Cached[None] = Cached()
        self._drawing = False
        self.build()

    @classmethod
    def obstacle(cls, model: Model) -> Obstacle | None:
        """None if the panel applies. Asked after every action, so it must be quick."""
        return None

    @classmethod
    def is_listed(cls, model: Model) -> bool:
        """Whether its tab is shown before **More** is pressed."""
        return True

    @abstractmethod
    def build(self) -> None:
        """Make `view`."""

    def work_inputs(self) -> tuple[object, ...]:
        """What `work` depends on. When these change, it begins again."""
        return ()

    def work(self) -> Work[Any]:
        """The slow part, which yields every few milliseconds and returns `result`."""
        yield from ()

    def view_inputs(self) -> tuple[object, ...]:
        """What `draw` depends on, besides the work."""
        return ()

    @abstractmethod
    def draw(self) -> None:
        """Bring `view` up to date. Runs a few times a second at most, and must be quick."""

    @property
    def task(self) -> Task[Result]:
        return self._task.get(self.work_inputs(), lambda: Task(self.work))

    @property
    def result(self) -> Result | None:
        """What `work` returned for the present inputs; None until then, or if it failed."""
        task = self.task
        return task.result if task.done and task.error is None else None

    @property
    def status(self) -> str:
        """How far the work is, or why it failed; empty once it is done."""
        task = self.task
        if task.done:
            return str(task.error or "")
        return f"{task.activity}… {task.progress:.0%}" if task.progress else f"{task.activity}…"

    @property
    def map_at_rest(self) -> object:
        """An input for what depends on the map and is too costly to follow its every move."""
        return self.live.inputs if self.live.settled else None

    def step(self, seconds: float) -> None:
        # A refusal is shown in the panel, as its `status`.
        with suppress(InputError):
            self.task.step(seconds)

    def _all_inputs(self) -> tuple[object, ...]:
        return self.task, self.status, self.view_inputs()

    @property
    def is_drawn(self) -> bool:
        return self._drawn.holds_for(self._all_inputs())

    def refresh(self) -> None:
        # Recorded first, so that a drawing that fails is not tried again in every frame.
        self._drawn.get(self._all_inputs(), lambda: None)
        self._drawing = True
        try:
            self.draw()
        finally:
            self._drawing = False

    def handler(self, action: Callable[..., object]) -> Callable[..., None]:
        """Wrap what a control or chart does: it takes the lock, shows errors and redraws."""

        def handle(*arguments: Any) -> None:
            # A value that `draw` gives a control is not the user's choice.
            if not self._drawing:
                with self.model.reporting():
                    self._drawn.forget()
                    action(*arguments)

        return handle

    def button(self, text: str, tooltip: str, action: Callable[[], object]) -> Button:
        button = Button(description=text, tooltip=tooltip)
        button.on_click(self.handler(lambda _: action()))
        return button

    def watched[Control: DOMWidget](
        self, control: Control, action: Callable[[Any], object] = lambda _: None
    ) -> Control:
        """The control, which now redraws the panel and calls `action` with each new value."""
        control.observe(self.handler(lambda change: action(change.new)), "value")
        return control
