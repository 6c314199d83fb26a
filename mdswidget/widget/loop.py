"""The live loop. The browser asks for a frame; the kernel works for one slice and answers."""

from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING

from numba.core import event

from mdswidget.compute import serial_blas
from mdswidget.display import messages
from mdswidget.display.messages import Message
from mdswidget.widget.focus import Focus, apply_input
from mdswidget.widget.frame_builder import FrameBuilder
from mdswidget.widget.parts import Same

if TYPE_CHECKING:
    from mdswidget.widget.explorer import Explorer

# Seconds of work in a frame. Nobody is pulling at a map that is being fitted, so that takes more.
_DRAG_SLICE, _FIT_SLICE, _IDLE_SLICE = 0.003, 0.05, 0.02
# Until there is a map to show, an answer only costs time.
_FIRST_MAP_SLICE = 0.15
# A small map would settle within one frame, so its first steps are shown one by one.
_SHOWN_STEPS, _STEP_SECONDS = 60, 0.025
_COMPILING = "Compiling the solver, which happens only once"


class _OnCompile(event.Listener):
    def __init__(self, callback: Callable[[], None]) -> None:
        self.callback, self.heard = callback, False

    def on_start(self, _: object) -> None:
        if not self.heard:
            self.heard = True
            self.callback()

    def on_end(self, _: object) -> None:
        """The frame that follows takes the message down."""


class FrameLoop:
    def __init__(self, explorer: Explorer, unit: str) -> None:
        self.explorer, self.live, self.canvas = explorer, explorer.live, explorer.canvas
        self.focus = Focus()
        self.builder = FrameBuilder(explorer, self.focus, unit)
        self._serial = 0
        self._steps_shown = 0
        # Until a browser has asked for a frame, there is none to wake.
        self._expected = True
        self._watched = False
        self._at_rest: object = None
        self._unsaved = False
        self.canvas.on_request(self.answer)

    def _outlook(self) -> object:
        """All that a frame depends on, besides the pointer."""
        live, layers = self.live, self.explorer.layers
        shown = (
            live.state,
            live.revision,
            Same(live.selected),
            live.paused,
            live.halted,
            live.error,
        )
        extras = [(name, layers[name].version) for name in layers.names]
        return shown, extras, self._wait()

    def wake(self) -> None:
        """Have the browser ask for a frame, if there is news and it is not about to ask."""
        if not self._expected and (self._at_rest is None or self._at_rest != self._outlook()):
            self._expected = True
            self.canvas.post({"type": "wake"})

    def push(self) -> None:
        """Answer a control with a frame at once, which saves the round trip of waking.

        No backlog can build, since a control sends no new value until its last is handled.
        """
        if self._watched:
            self.answer({"client": "", "id": 0, "full": False, "inputs": []})

    def answer(self, request: Message) -> None:
        began, explorer = perf_counter(), self.explorer
        compiling = _OnCompile(
            lambda: self.canvas.post({"type": "status", "status": messages.status(_COMPILING)})
        )
        with explorer.acting(wait=False):
            self._expected = self._watched = True
            with event.install_listener("numba:compile", compiling), serial_blas():
                # Each stage runs even if one before it failed, so that the browser gets an answer.
                for stage in (self._listen, self._work, self._draw):
                    with explorer.reporting():
                        stage(request)
            if compiling.heard:
                self.builder.parts.forget("status")
            self.builder.update_status()
            frame, wait = self._frame(request["full"]), self._wait()
            self.canvas.post(messages.reply(request, frame, perf_counter() - began, wait))
            # After the frame, which would otherwise queue behind the drawing of a chart.
            if self.live.has_map:
                with serial_blas(), explorer.reporting():
                    explorer.panels.update()
            if wait is None and self._unsaved and self.live.held is None:
                self._unsaved = False
                self.canvas.settled = messages.pack(self.whole_frame())
            self._expected = wait is not None and bool(request["client"])
            self._at_rest = self._outlook() if wait is None else None

    def _listen(self, request: Message) -> None:
        if request["full"]:
            # A page that was reloaded in the middle of a gesture never ends it.
            self.live.drop()
            vars(self.focus).update(vars(Focus()))
        for given in request["inputs"]:
            if given["type"] == "click":
                self.explorer.layers.click(given["layer"], given["name"], given["item"])
            else:
                apply_input(given, self.live, self.focus)

    def _work(self, request: Message) -> None:
        live = self.live
        if not live.working or live.held is not None:
            self._steps_shown = 0
        if live.working and live.state.pending == "fit":
            live.advance(_FIT_SLICE if live.has_map else _FIRST_MAP_SLICE)
        elif live.working and live.held is not None:
            live.advance(_DRAG_SLICE, most_steps=3)
        elif live.working:
            self._steps_shown += 1
            live.advance(_IDLE_SLICE, 1 if self._steps_shown < _SHOWN_STEPS else None)
        elif live.settled and not request["inputs"] and self.builder.is_current:
            if (due := self.builder.rest_due()) is None:
                self.explorer.panels.work(_IDLE_SLICE)
                self.explorer.layers.work(_IDLE_SLICE)
            elif due == 0:
                self.builder.refine()

    def _draw(self, request: Message) -> None:
        self.focus.held = self.live.held
        if "half_steps" not in self.explorer.layers.names:
            self.live.end_halves()
        self.builder.update()
        if self.live.has_map:
            self.explorer.layers.update(self.focus)

    def _wait(self) -> float | None:
        live, explorer = self.live, self.explorer
        if live.working:
            showing = live.state.pending == "relax" and 0 < self._steps_shown < _SHOWN_STEPS
            return _STEP_SECONDS if showing else 0.0
        waits = [self.builder.rest_due(), explorer.panels.refresh_due()]
        if waits[0] is None and live.settled and (explorer.panels.busy or explorer.layers.busy):
            waits.append(0.0)
        return min((wait for wait in waits if wait is not None), default=None)

    def _frame(self, full: bool) -> Message:
        self._serial += 1
        layers = self.explorer.layers.parts
        parts, changed = self.builder.parts.take_unsent(), layers.take_unsent()
        self._unsaved |= not parts.keys().isdisjoint(("map", "readout", "selected"))
        if full:
            return self.whole_frame()
        return messages.frame(self._serial, parts, dict.fromkeys(layers.values) | changed)

    def whole_frame(self) -> Message:
        """The last frame with all its parts, which is enough to draw from."""
        parts, layers = self.builder.parts, self.explorer.layers.parts
        return messages.frame(self._serial, parts.values, layers.values)
