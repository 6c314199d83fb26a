"""The one exception that users see, and the wording that its messages share."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches
from math import inf
from numbers import Integral, Real
from typing import Any


class InputError(ValueError):
    """Data or a setting that cannot be used. The message names the cause and the way out."""

    __module__ = "mdswidget"


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse a value that is not among the choices, suggesting one that it may be a slip for."""
    if (value is None or isinstance(value, str)) and value in choices:
        return
    words = [choice for choice in choices if isinstance(choice, str)]
    near = get_close_matches(str(value).lower(), words, n=1, cutoff=0.7)
    hint = f" Did you mean {near[0]!r}?" if near else ""
    raise InputError(
        f"Unknown {name} {value!r}.{hint} Choose from {', '.join(map(repr, choices))}."
    )


def whole_number(name: str, value: Any, least: float, most: float = inf, why: str = "") -> int:
    """The value as an `int`, or an `InputError`. `why` follows the range in the message."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{name} must be a whole number, not {value!r}.")
    if not least <= int(value) <= most:
        span = f"at least {least}" if most == inf else f"from {least} to {most:,}"
        raise InputError(f"{name} must be {span}{why}, not {value}.")
    return int(value)


def positive_number(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < inf:
        raise InputError(f"{name} must be a positive number, not {value!r}.")
    return float(value)


def counted(count: int, noun: str) -> str:
    """For a message: "1 pair", "2,000 pairs"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def name_some(items: Sequence[Any], most: int = 5) -> str:
    """List a few items for a message: "a, b, c and 7 more"."""
    shown = [str(item) for item in items[:most]]
    if len(items) > most:
        shown.append(f"{len(items) - most:,} more")
    return " and ".join([", ".join(shown[:-1]), shown[-1]] if len(shown) > 1 else shown)
