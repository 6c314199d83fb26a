"""Arrays travel as binary buffers beside the JSON. Mirrors js/src/link/codec.ts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mdswidget.arrays import Floats

Message = dict[str, Any]


def _float_type(values: Floats) -> str:
    """Half the bytes, unless the numbers would overflow or vanish in them."""
    largest = float(np.abs(values).max(initial=0))
    return "float64" if largest > 1e30 or 0 < largest < 1e-30 else "float32"


def pack(message: Any) -> Message:
    """JSON as `content`, with its arrays taken out as `buffers`."""
    buffers: list[bytes] = []

    def visit(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            name = _float_type(value) if value.dtype.kind == "f" else "int32"
            name = "uint8" if value.dtype == np.uint8 else name
            buffers.append(value.astype(np.dtype(name).newbyteorder("<"), copy=False).tobytes())
            return {"$array": [name, len(buffers) - 1]}
        if isinstance(value, dict):
            return {key: visit(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [visit(item) for item in value]
        return value.item() if isinstance(value, np.generic) else value

    return {"content": visit(message), "buffers": buffers}


def unpack(content: Any, buffers: Sequence[Any]) -> Any:
    """The message that `pack` took apart, here or in the browser. Arrays come back flat."""
    if isinstance(content, list):
        return [unpack(item, buffers) for item in content]
    if not isinstance(content, dict):
        return content
    if "$array" not in content:
        return {key: unpack(item, buffers) for key, item in content.items()}
    name, index = content["$array"]
    if name == "bits":
        return np.unpackbits(np.frombuffer(buffers[index], np.uint8)).nonzero()[0]
    return np.frombuffer(buffers[index], np.dtype(name).newbyteorder("<"))
