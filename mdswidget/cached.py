"""The one way to say what a result depends on: list the values that it is made from.

Those values never change in place, so a result holds for as long as they are the same.
"""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

_NOTHING_YET = object()


def same(first: Any, second: Any) -> bool:
    """Arrays and tables are compared by identity, tuples item by item, and the rest by `==`."""
    if first is second:
        return True
    if type(first) is tuple and type(second) is tuple:
        return len(first) == len(second) and all(map(same, first, second, strict=True))
    if any(np.ndim(value) for value in (first, second) if hasattr(value, "shape")):
        return False
    return bool(first == second)


class Cached[Value]:
    """A value that is made again only when its inputs have changed."""

    def __init__(self) -> None:
        self.value: Value | None = None
        """The last one that was made, whatever its inputs were."""
        self._inputs: object = _NOTHING_YET

    def holds_for(self, inputs: object) -> bool:
        return same(self._inputs, inputs)

    def get(self, inputs: object, make: Callable[[], Value]) -> Value:
        if not self.holds_for(inputs):
            self.value, self._inputs = make(), inputs
        return cast(Value, self.value)

    def forget(self) -> None:
        self.value, self._inputs = None, _NOTHING_YET
