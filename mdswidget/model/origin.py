"""How a model came to be, which is what the Python that makes it again must say."""

from dataclasses import dataclass, field
from typing import Any

from mdswidget.model.state import State


@dataclass
class Origin:
    path: str | None = None
    """The file of data, or the saved map."""
    options: dict[str, Any] = field(default_factory=dict)
    """Those that the data were read with, and `init`, as they were given."""
    state: State | None = None
    """The map at the start, if that was a solution or a saved map."""
    traits: dict[str, Any] = field(default_factory=dict)
    """What was set later, as it was given, where the model keeps only what it read from that."""
