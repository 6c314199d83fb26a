"""The live loop. The browser asks for a frame; the kernel works for one slice and answers.

Mirrors js/src/link/loop.ts.
"""

from collections.abc import Callable
from time import perf_counter

from numba.core import event

from mdswidget.cached import Cached, same
from mdswidget.compute import serial_blas
from mdswidget.display import messages, points
from mdswidget.display.codec import Message, pack
from mdswidget.layers.drawing import Drawing
from mdswidget.model import Model
from mdswidget.widget import interrupts
from mdswidget.widget.canvas import Canvas
from mdswidget.widget.frame_builder import FrameBuilder
from mdswidget.widget.inputs import apply_input, forget_pointer
from mdswidget.widget.panels.tabs import Tabs

# Seconds of work in a frame. Nobody is pulling at a map that is being fitted, so that takes more.
_DRAG_SLICE, _FIT_SLICE, _IDLE_SLICE = 0.0015, 0.05, 0.02
# Until there is a map to show, an answer only costs time.
_FIRST_MAP_SLICE = 0.15
# A small map would settle within one frame, so its first steps are shown one by one.
_SHOWN_STEPS, _STEP_SECONDS = 60, 0.025
_COMPILING = "Compiling the solver, which happens only once"
_PUSH = {"client": "", "id": 0, "full": False, "inputs": []}
_POINTER_PARTS = ("tooltip", "lit", "probed", "brushed")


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
    """Makes the `canvas` of a model, and answers it for as long as it is open."""

    def __init__(self, model: Model, panels: Tabs) -> None:
        self._model, self._live, self._overlays = model, model.live, model.overlay_set
        self._panels, self._builder = panels, FrameBuilder(model)
        self._scene = Cached[Message]()
        self.canvas = Canvas(self._present_scene())
        self._drawings: dict[str, Drawing] = {}
        self._once: Message = {}
        """Parts for the next frame alone."""
        self._sent_parts: Message = {}
        self._sent_drawings: dict[str, Drawing] = {}
        self._sought = model.focus.sought
        self._saved = Cached[None]()
        self._serial = self._steps_shown = 0
        self._watched = False
        self._request_coming = True
        self._last_inputs: object = None
        self.canvas.on_request(self.answer)
        model.watch(self._sync)

    def _present_scene(self) -> Message:
        return self._scene.get(points.scene_inputs(self._model), lambda: points.scene(self._model))

    def _inputs(self) -> tuple[object, ...]:
        """All that a frame depends on, besides the pointer."""
        model, live, focus = self._model, self._live, self._model.focus
        motion = (live.problem, live.state, live.paused, live.halted, live.error)
        shown = (live.selected, focus.chosen_pair, focus.sought, model.unit)
        overlays = (self._overlays.inputs, self._overlays.names, id(model.target))
        return motion, shown, overlays, model.exercises.half

    def _sync(self) -> None:
        """Has the browser ask for a frame, if there is news and it is not about to ask."""
        if self.canvas.comm is None:
            return
        if not self._scene.holds_for(points.scene_inputs(self._model)):
            self.canvas.scene, self._last_inputs = pack(self._present_scene()), None
        if self._request_coming:
            return
        if not same(self._last_inputs, self._inputs()) or self._wait() is not None:
            self._request_coming = True
            self.canvas.post({"type": "wake"})

    def push(self) -> None:
        """Answer a control with a frame at once, which saves the round trip of waking.

        No backlog can build, since a control sends no new value until its last is handled.
        """
        if self._watched:
            self.answer(_PUSH)

    def answer(self, request: Message) -> None:
        began, model = perf_counter(), self._model
        with interrupts.pausing(), model.acting(wait=False):
            self._request_coming = self._watched = True
            with (
                event.install_listener("numba:compile", _OnCompile(self._say_compiling)),
                serial_blas(),
            ):
                # Each stage runs even if one before it failed, so that the browser gets an answer.
                for stage in (self._listen, self._work, self._draw):
                    with model.reporting():
                        stage(request)
            self._builder.update_status()
            frame, wait = self._frame(request["full"]), self._wait()
            self.canvas.post(messages.reply(request, frame, perf_counter() - began, wait))
            # After the frame, which would otherwise queue behind the drawing of a chart.
            if self._live.has_map:
                with serial_blas(), model.reporting():
                    self._panels.update()
            if wait is None and self._live.held is None:
                self._save()
            self._request_coming = wait is not None and request is not _PUSH
            self._last_inputs = self._inputs()

    def _say_compiling(self) -> None:
        self._sent_parts.pop("status", None)
        self.canvas.post({"type": "status", "status": messages.status(_COMPILING)})

    def _listen(self, request: Message) -> None:
        model = self._model
        if request["full"]:
            forget_pointer(model)
        for given in request["inputs"]:
            # One that is refused must not lose those after it, such as the end of a drag.
            with model.reporting():
                if given["type"] != "pictures":
                    apply_input(given, model)
                elif model.images is not None:
                    self._once["pictures"] = points.thumbnails(model.images, given["points"])

    def _work(self, request: Message) -> None:
        live = self._live
        if not live.working or live.held is not None:
            self._steps_shown = 0
        if live.working and live.state.pending == "fit":
            live.advance(_FIT_SLICE if live.has_map else _FIRST_MAP_SLICE)
        elif live.working and live.held is not None:
            live.advance(_DRAG_SLICE, most_steps=3)
        elif live.working:
            self._steps_shown += 1
            live.advance(_IDLE_SLICE, 1 if self._steps_shown < _SHOWN_STEPS else None)
        elif live.settled and not request["inputs"] and self._builder.is_current:
            if (due := self._builder.rest_due()) is None:
                self._panels.work(_IDLE_SLICE)
                self._overlays.work(_IDLE_SLICE)
            elif due == 0:
                self._builder.refine()

    def _draw(self, request: Message) -> None:
        focus = self._model.focus
        focus.held = self._live.held
        if focus.sought is not self._sought:
            self._once["found"] = self._sought = focus.sought
        self._builder.update()
        self._drawings = self._overlays.drawings()

    def _wait(self) -> float | None:
        """Seconds until another frame is worth asking for; None at rest."""
        live = self._live
        if live.working:
            showing = live.state.pending == "relax" and 0 < self._steps_shown < _SHOWN_STEPS
            return _STEP_SECONDS if showing else 0.0
        waits = [self._builder.rest_due(), self._panels.refresh_due(), self._overlays.refresh_due()]
        if waits[0] is None and live.settled and (self._panels.busy or self._overlays.busy):
            waits.append(0.0)
        return min((wait for wait in waits if wait is not None), default=None)

    def _frame(self, full: bool) -> Message:
        """Of what the browser does not have yet."""
        parts, drawings = self._builder.parts, self._drawings
        has_parts, has_drawings = ({}, {}) if full else (self._sent_parts, self._sent_drawings)
        new_parts = {
            name: part for name, part in parts.items() if full or part is not has_parts.get(name)
        }
        layers = {
            name: None if drawing is has_drawings.get(name) else drawing.message()
            for name, drawing in drawings.items()
        }
        self._sent_parts, self._sent_drawings = dict(parts), dict(drawings)
        once, self._once = self._once, {}
        self._serial += 1
        return messages.frame(self._serial, new_parts | once, layers)

    def _save(self) -> None:
        """Keeps the map at rest in the canvas, unless only the pointer has changed it."""
        parts = {k: part for k, part in self._builder.parts.items() if k not in _POINTER_PARTS}

        def save() -> None:
            layers = {name: drawing.message() for name, drawing in self._drawings.items()}
            self.canvas.settled = pack(messages.frame(self._serial, parts, layers))

        steady = [(k, None if d.needs_pointer else d) for k, d in self._drawings.items()]
        self._saved.get((self._live.state, self._live.selected, parts.get("readout"), steady), save)
