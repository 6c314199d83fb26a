"""A trait with no value of its own: it reads the model's state, and writes through to it."""

from collections.abc import Callable
from typing import Any

from traitlets import TraitError, TraitType


class Derived(TraitType[Any, Any]):
    """`inputs` gives what a costly value is made from, so that it isn't read in every frame."""

    def __init__(
        self,
        read: Callable[[Any], Any],
        write: Callable[[Any, Any], None] | None = None,
        help: str = "",
        inputs: Callable[[Any], Any] | None = None,
    ) -> None:
        super().__init__(help=help, read_only=write is None)
        self.read, self.write, self.inputs = read, write, inputs or read

    def get(self, obj: Any, cls: Any = None) -> Any:
        return self.read(obj)

    def set(self, obj: Any, value: Any) -> None:
        if self.write is None:
            raise TraitError(f'The "{self.name}" trait is read-only.')
        with obj.acting():
            self.write(obj, value)
