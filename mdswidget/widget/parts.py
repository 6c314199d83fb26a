"""Values that are made, and sent, only when what they depend on has changed."""

from collections.abc import Callable
from typing import Any

from mdswidget.display.messages import Message


class Parts:
    """Named values, and which of them the browser has yet to get."""

    def __init__(self) -> None:
        self.values: Message = {}
        self._keys: dict[str, object] = {}
        self._unsent: set[str] = set()

    def put(self, name: str, value: Any) -> None:
        if value is not None or self.values.get(name) is not None:
            self._unsent.add(name)
        self.values[name] = value

    def keep(self, name: str, key: object, make: Callable[[], Any]) -> None:
        if name not in self._keys or self._keys[name] != key:
            self._keys[name] = key
            self.put(name, make())

    def forget(self, name: str) -> None:
        self.values.pop(name, None)
        self._keys.pop(name, None)

    def take_unsent(self) -> Message:
        unsent, self._unsent = self._unsent, set()
        return {name: value for name, value in self.values.items() if name in unsent}


class Same:
    """Lets an array stand in a key, by identity."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other.value is self.value
