"""Lets the kernel's Interrupt button pause a map that is working for the browser.

That work is done between cells, often on another thread, and there ipykernel ignores SIGINT.
"""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakSet

from IPython.core.getipython import get_ipython

from mdswidget.model import LiveMap

_RETRY_SECONDS = 0.2
_maps = WeakSet[LiveMap]()


def _interrupt_all(*_: object) -> None:
    for live in list(_maps):
        live.interrupt()


def _listen(loop: Any) -> None:
    """Runs on the main thread. ipykernel puts the handler back after each cell."""
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, _interrupt_all)
    elif signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        # A cell that awaits something is still running.
        loop.call_later(_RETRY_SECONDS, _listen, loop)


@contextmanager
def pausing() -> Iterator[None]:
    """For answering the browser: the first interrupt pauses, and only a second is raised."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def pause(*_: object) -> None:
        signal.signal(signal.SIGINT, before)
        _interrupt_all()

    before = signal.signal(signal.SIGINT, pause)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def pause_on_interrupt(live: LiveMap) -> None:
    _maps.add(live)
    if (loop := getattr(getattr(get_ipython(), "kernel", None), "io_loop", None)) is not None:
        loop.add_callback(_listen, loop)
