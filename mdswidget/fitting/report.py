"""What a finished fit says about how it went."""

from dataclasses import dataclass

from mdswidget.arrays import Floats


@dataclass(frozen=True, eq=False)
class Report:
    eigenvalues: Floats | None = None
    starts: int = 0
    """How many independent starts were tried."""
    reason: str = ""
    """Why the descent to the returned map stopped."""
    local_minima: Floats | None = None
    """Roughly where each start came to, with one row per axis, in multiples of the pairs' unit."""
    divergence: float | None = None
