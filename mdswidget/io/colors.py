"""What the points can be coloured by."""

from typing import Any

Colors = dict[str, Any]


def as_color(column: Any) -> Any:
    return column


def default_color(colors: Colors) -> None:
    return None
