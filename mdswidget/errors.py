"""The one exception that users see, and the wording that its messages share."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches
from typing import Any


class InputError(ValueError):
    """Data or a setting that cannot be used. The message names the cause and the way out."""

    __module__ = "mdswidget"


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse a value that is not among the choices, suggesting the nearest."""
    if (value is None or isinstance(value, str)) and value in choices:
        return
    near = get_close_matches(str(value).lower(), [c for c in choices if isinstance(c, str)], n=1)
    hint = f" Did you mean {near[0]!r}?" if near else ""
    raise InputError(
        f"Unknown {name} {value!r}.{hint} Choose from {', '.join(map(repr, choices))}."
    )


def name_some(items: Sequence[Any], most: int = 5) -> str:
    """List a few items for a message: "a, b, c and 7 more"."""
    shown = [str(item) for item in items[:most]]
    if len(items) > most:
        shown.append(f"{len(items) - most:,} more")
    return " and ".join([", ".join(shown[:-1]), shown[-1]] if len(shown) > 1 else shown)
