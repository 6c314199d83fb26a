"""Decorators that compile a function with numba on its first call, and cache it on disk.

Kernels release the GIL and are threaded from Python (see `threads`). Numba's own threading
compiles several times slower, and its default pool aborts when two threads call it at once.

A `kernel` may call only kernels of its own file: numba's cache does not see edits to others. A
`flat_kernel` may call the subroutines of its whole subpackage.
"""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, cast

import numba
from numba import types
from numba.core import compiler, cpu, typing
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.imputils import lower_builtin
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr

from mdswidget.compute.interrupts import interrupts_deferred

_SUBROUTINE_FILES: dict[str, set[Path]] = defaultdict(
    lambda: {Path(__file__), Path(__file__).with_name("lanes.py")}
)


def _subpackage(path: Path) -> str:
    return "".join(path.parts[len(Path(__file__).parts) - 2 :][:1])


class _Cache(FunctionCache):
    """A full disk or a damaged file costs a compilation, and nothing more."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except OSError:
            # The index is written first, and may now point to a file left by older code.
            with suppress(OSError):
                Path(self._cache_file._index_path).unlink()


class _SubpackageCache(_Cache):
    """Goes out of date with any file of subroutines in the kernel's subpackage."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        own = Path(self._py_func.__code__.co_filename)
        files = sorted(_SUBROUTINE_FILES[_subpackage(own)] | {own})
        self._cache_file._source_stamp = sha256(b"".join(map(Path.read_bytes, files))).digest()
        return super().load_overload(signature, context)


def _compile[F: Callable[..., Any]](function: F, store: type[_Cache], **options: Any) -> F:
    compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(
        function
    )
    # With no writable folder anywhere, each process compiles for itself.
    with suppress(RuntimeError):
        compiled._cache = store(function)
    # An interrupt inside llvmlite is lost in a callback, or leaves its lock held for good.
    compiled._compile_for_args = interrupts_deferred()(compiled._compile_for_args)
    return cast(F, compiled)


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Free to reorder arithmetic, so that sums vectorise. Must never see NaN or infinity."""
    return _compile(function, _Cache, fastmath=True)


def exact_kernel[F: Callable[..., Any]](function: F) -> F:
    """Keeps IEEE arithmetic, NaN and infinity included."""
    return _compile(function, _Cache)


def flat_kernel[F: Callable[..., Any]](function: F) -> F:
    """A `kernel` that cannot allocate, and so counts no references and runs in WebAssembly."""
    return _compile(function, _SubpackageCache, fastmath=True, _nrt=False)


class _Unoptimised(JITCodeLibrary):
    """Code that is only ever linked into a caller."""

    def add_ir_module(self, module: Any) -> None:
        # Their hot loops are vectorised by hand, and unrolling the rest only takes time.
        for function in module.functions:
            if not function.is_declaration and "alwaysinline" not in function.attributes:
                function.attributes.add("optsize")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        pass

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@cache
def _lowered(function: Callable[..., Any], arguments: tuple[Any, ...], inline: bool) -> Any:
    flags, context = compiler.Flags(), cpu_target.target_context
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
    flags.fastmath, flags.error_model = cpu.FastMathOptions(True), "numpy"
    flags.nrt, flags.forceinline = False, inline
    library = _Unoptimised(context.codegen(), function.__qualname__)
    return compiler.compile_extra(
        cpu_target.typing_context, context, function, arguments, None, flags, {}, library
    )


_TEMPLATES: dict[object, Any] = {}


def subroutine[F: Callable[..., Any]](function: F, inline: bool = False) -> F:
    """A function, or a method of a NamedTuple, that only flat kernels and subroutines call.

    Numba would optimise and assemble it alone, and again in each caller up the chain. Doing that
    once, in the outermost kernel, halves the wait for a first map.
    """
    path = Path(function.__code__.co_filename)
    _SUBROUTINE_FILES[_subpackage(path)].add(path)

    class Template(AbstractTemplate):
        key = function

        def generic(self, given: tuple[Any, ...], keywords: Any) -> Any:
            receiver = (self.this,) if hasattr(self, "this") else ()
            arguments = (*receiver, *map(types.unliteral, given))
            returned = _lowered(function, arguments, inline).signature.return_type
            own = arguments[len(receiver) :]
            return typing.signature(returned, *own, recvr=getattr(self, "this", None))

    @lower_builtin(function, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee = _lowered(function, signature.args, inline)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, callee.signature, values)

    _TEMPLATES[function] = Template
    typing.templates.infer_global(function, types.Function(Template))
    return function


def inlined[F: Callable[..., Any]](function: F) -> F:
    """A subroutine that is copied into its callers, for the inside of a hot loop."""
    return subroutine(function, inline=True)


@infer_getattr
class _Methods(AttributeTemplate):
    key = types.BaseNamedTuple

    def generic_resolve(self, receiver: Any, name: str) -> Any:
        template = _TEMPLATES.get(getattr(receiver.instance_class, name, None))
        return template and types.BoundFunction(template, receiver)
