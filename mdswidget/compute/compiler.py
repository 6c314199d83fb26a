"""Decorators that compile a function with numba on its first call, and cache it on disk.

Kernels release the GIL and are threaded from Python (see `threads`). Numba's own threading
compiles several times slower, and its default pool aborts when two threads call it at once.
A kernel may call only kernels of its own file: numba's cache does not see edits to others.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import numba


def _compile[Function: Callable[..., Any]](function: Function, fastmath: bool) -> Function:
    compiled = numba.njit(nogil=True, fastmath=fastmath, error_model="numpy")(function)
    # With no writable folder anywhere, each process compiles for itself.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return cast(Function, compiled)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Free to reorder arithmetic, so that sums vectorise. Must never see NaN or infinity."""
    return _compile(function, fastmath=True)


def exact_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Keeps IEEE arithmetic, NaN and infinity included."""
    return _compile(function, fastmath=False)
