"""How numerical work is compiled, spread over cores and kept within memory."""

from mdswidget.compute.compiler import exact_kernel, flat_kernel, inlined, kernel, subroutine
from mdswidget.compute.memory import require_memory
from mdswidget.compute.threads import (
    block_edges,
    rest_helpers,
    row_blocks,
    run_all,
    serial_blas,
    shares,
    spans,
    start_helpers,
)

__all__ = [
    "block_edges",
    "exact_kernel",
    "flat_kernel",
    "inlined",
    "kernel",
    "require_memory",
    "rest_helpers",
    "row_blocks",
    "run_all",
    "serial_blas",
    "shares",
    "spans",
    "start_helpers",
    "subroutine",
]
