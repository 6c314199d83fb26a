"""Build mdswidget/export/kernels.wasm, the kernels that a web page runs: `make wasm`."""

import ast
import json
import os
import re
import subprocess
import sys
import warnings
from collections.abc import Iterator
from hashlib import sha256
from inspect import getsource
from numbers import Number
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from textwrap import dedent
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import event
from numba.core.errors import NumbaWarning

from mdswidget.api import prepare
from mdswidget.diagnostics import shepard, springs
from mdswidget.export import kernels
from mdswidget.fitting import Relaxation, curve, descent, live_kernels
from tools import webassembly

MODULE = Path(kernels.__file__).with_name("kernels.wasm")
_SECTION = b"mdswidget.sources"
_CODE_GENERATORS = ("tools.webassembly", "mdswidget.compute.lanes")
_IS_OURS = re.compile(r"mdswidget[\w.]*:[\w.]*").fullmatch


def _examples() -> Iterator[tuple[Any, ...]]:
    """Each kernel that js/src/offline calls, with arguments of the types that it gives."""
    ints, floats, table = np.zeros(1, np.int32), np.zeros(1), np.zeros((1, 1))
    yield shepard.pair_distances, table, ints, ints, 1.0, floats
    yield shepard.fill_cells, floats, floats, 0.0, 1.0, 0.0, 1.0, ints[None]
    yield shepard.fill_shades, ints, ints.astype(np.uint8)
    yield curve.fill_disparities, floats, floats, floats, floats
    yield springs.spring_forces, table, 0, ints, floats, floats, 1.0, floats, floats, floats
    for reals in (floats, floats.astype(np.float32)):
        pairs, listed = (ints, reals, reals, 1.0), (ints, ints, floats)
        yield kernels.fill_reciprocals, reals, 1.0, reals
        yield kernels.fill_codes, reals, reals, ints.astype(np.uint16)
        yield kernels.fill_paths, ints, ints, reals, reals
        yield kernels.list_pairs, *pairs, (0, 1, 1), listed
        yield kernels.list_partners, *pairs, 0, listed, floats
    # Few objects are fitted in double precision, and many in single.
    for n in (5, 600):
        points = np.random.default_rng(0).random((n, 2))
        for method in ("metric", "interval", "nonmetric"):
            relaxation = Relaxation(prepare(points, method=method), points)
            objective, constraints = relaxation.stress_objective, relaxation.constraints
            (going, units), free = relaxation.gauge, np.ones(n, bool)
            yield live_kernels.hold, going, units, constraints, points, free
            yield live_kernels.restart, going, units, points, False
            yield descent.descend, going, objective, constraints, 1
            yield live_kernels.store, going, units, points, free
            yield live_kernels.read, objective, units, floats


def _calls() -> dict[str, webassembly.Call]:
    calls = [(kernel, tuple(map(numba.typeof, given))) for kernel, *given in _examples()]
    return {webassembly.export_name(*call): call for call in calls}


def _code_of(name: str) -> str:
    """A function's or module's code with no comments or docstrings, and the numbers it names."""
    found = resolve_name(name)
    found = getattr(found, "py_func", found)
    tree, known = ast.parse(dedent(getsource(found))), getattr(found, "__globals__", {})
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = None
        elif isinstance(node, ast.Name) and isinstance(known.get(node.id), Number):
            node.id += f"={known[node.id]}"
    return ast.unparse(tree)


def _fields(kind: types.Type) -> list[Any]:
    inner = kind if isinstance(kind, types.BaseTuple) else ()
    return [getattr(kind, "fields", ()), *map(_fields, inner)]


def fingerprint(sources: list[str]) -> str:
    """A hash of these functions and of the calls, which is the same on any machine."""
    calls = [(name, list(map(_fields, given))) for name, (_, given) in _calls().items()]
    return sha256(json.dumps([calls, *map(_code_of, sources)]).encode()).hexdigest()


def is_current() -> bool:
    """Whether the module was built from the kernels as they are now."""
    stamp = json.loads(MODULE.read_bytes().partition(_SECTION)[2])
    try:
        return stamp["fingerprint"] == fingerprint(stamp["sources"])
    except ImportError, AttributeError:
        return False


def build() -> bytes:
    calls = _calls().values()
    with event.install_recorder("numba:run_pass") as passes:
        binary = webassembly.compile_module(calls)
    compiled = {f"{each.data['module']}:{each.data['qualname']}" for _, each in passes.buffer}
    sources = [*_CODE_GENERATORS, *sorted(name for name in compiled if _IS_OURS(name))]
    stamp = json.dumps({"fingerprint": fingerprint(sources), "sources": sources})
    return binary + webassembly.custom_section(_SECTION, stamp.encode())


def main() -> None:
    if numba.config.OPT != 0:
        # numba reads its settings once, when it is imported.
        with TemporaryDirectory() as cache:
            settings = {"NUMBA_OPT": "0", "NUMBA_CACHE_DIR": cache, "NUMBA_CPU_NAME": "generic"}
            command = [sys.executable, "-m", "tools.kernels"]
            sys.exit(subprocess.call(command, env=os.environ | settings))
    warnings.simplefilter("ignore", NumbaWarning)
    print(f"{MODULE}: {MODULE.write_bytes(build()):,} bytes")


if __name__ == "__main__":
    main()
