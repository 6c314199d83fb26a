"""Refuse work that cannot fit in memory, before allocating for it."""

from pathlib import Path

import psutil

from mdswidget.errors import InputError

# Containers such as Binder's have a quota far below the machine's memory.
_QUOTAS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_NOT_WORTH_ASKING = 100e6


def _available() -> int:
    quotas = [Path(path).read_text().strip() for path in _QUOTAS if Path(path).is_file()]
    used = psutil.Process().memory_info().rss
    left = [int(quota) - used for quota in quotas if quota.isdigit()]
    return max(0, min([psutil.virtual_memory().available, *left]))


def require_memory(size: float, what: str, way_out: str) -> None:
    """Raise `InputError` unless `size` more bytes are to be had."""
    if size > _NOT_WORTH_ASKING and size > (available := _available()):
        raise InputError(
            f"{what} would take {size / 1e9:,.1f} GB of memory, and {available / 1e9:,.1f} GB "
            f"is free. {way_out}"
        )
