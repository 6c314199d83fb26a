"""Refuse work that cannot fit in memory, before allocating for it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from mdswidget.errors import InputError

_GROUPS, _MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
# By the controller's name in versions 2 and 1: the limit, the use, and the use that can be dropped.
_GROUP_FILES = {
    "": ("memory.max", "memory.current", ("inactive_file", "active_file")),
    "memory": (
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        ("total_inactive_file", "total_active_file"),
    ),
}
_NOT_WORTH_ASKING = 50e6
# For compiling, threads and temporary blocks.
_HEADROOM = 100e6


def _left_in_groups() -> Iterator[int]:
    """Containers and hubs have quotas far below the machine's memory, shared among processes."""
    for line in _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else ():
        _, controller, path = line.split(":", 2)
        if controller not in _GROUP_FILES:
            continue
        limit, use, cached = _GROUP_FILES[controller]
        for group in (Path(path), *Path(path).parents):
            folder = _GROUPS / controller / group.relative_to("/")
            # No limit is "max", or no file.
            with suppress(OSError, ValueError):
                left = int((folder / limit).read_text()) - int((folder / use).read_text())
                figures = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield left + sum(int(figures.get(name, 0)) for name in cached)


def _left_by_ulimit() -> Iterator[int]:
    process = psutil.Process()
    for name, figure in (("RLIMIT_AS", "vms"), ("RLIMIT_DATA", "data")):
        if hasattr(psutil, name) and (limit := process.rlimit(getattr(psutil, name))[0]) >= 0:
            # Threads and libraries reserve more addresses than they fill.
            yield limit - getattr(process.memory_info(), figure) - int(_HEADROOM)


def _available() -> float:
    least = min([psutil.virtual_memory().available, *_left_in_groups(), *_left_by_ulimit()])
    return max(0.0, least - _HEADROOM)


def require_memory(size: float, what: str, way_out: str) -> None:
    """Raise `InputError` unless `size` more bytes are to be had."""
    if size > _NOT_WORTH_ASKING and size > (available := _available()):
        digits = 1 if min(size, available) > 1e9 else 2
        raise InputError(
            f"{what} would take {size / 1e9:,.{digits}f} GB of memory, and "
            f"{available / 1e9:,.{digits}f} GB is free. {way_out}"
        )
