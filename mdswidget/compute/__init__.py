"""How numerical work is compiled, spread over cores and kept within memory."""

from mdswidget.compute.compiler import exact_kernel, kernel
from mdswidget.compute.memory import require_memory
from mdswidget.compute.threads import row_blocks, run_all, serial_blas, shares, spans

__all__ = [
    "exact_kernel",
    "kernel",
    "require_memory",
    "row_blocks",
    "run_all",
    "serial_blas",
    "shares",
    "spans",
]
