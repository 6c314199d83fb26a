"""Explicit SIMD for kernels: 64 bytes of floats as one value, and the atomics that threads share.

LLVM's own vectoriser leaves rows of under a hundred pairs to scalar code, and takes as long to run
as the rest of a compilation. These values become AVX-512, AVX2, NEON or WebAssembly alike.

Lanes take + - * / with each other and with numbers. Arrays are contiguous and are indexed flat,
with no check of bounds. The functions here can be called from kernels only.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

_BYTES = 64
MOST_LANES = 16
_INDEX = ir.IntType(32)
_FAST = ("fast",)
# Left to reassociate, LLVM turns x × (1 / √x) into a second, slow root.
_IN_ORDER = ("contract", "nnan", "ninf", "nsz")


def padded(count: Any) -> Any:
    """The least multiple of the number of lanes, in either precision, that holds this many."""
    return -(-count // MOST_LANES) * MOST_LANES


def aligned_zeros(count: int, dtype: Any = np.float64) -> NDArray[Any]:
    """Starts on a cache line, so that lanes do not straddle two."""
    room = np.zeros(count + MOST_LANES, dtype)
    skip = -room.ctypes.data % _BYTES // room.itemsize if count > 4096 else 0
    return room[skip : skip + count]


def with_margins(count: int, dtype: Any) -> NDArray[Any]:
    """Zeros for `count` values and a margin at each end, into which lanes may reach."""
    return np.zeros(count + 2 * MOST_LANES, dtype)


def within_margins(array: NDArray[Any]) -> NDArray[Any]:
    return array[MOST_LANES:-MOST_LANES]


class _Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype, self.count = dtype, 8 * _BYTES // dtype.bitwidth
        super().__init__(f"Lanes({dtype})")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


class _Call:
    """One call that is being lowered, with its arguments in the forms that LLVM needs."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context, self.builder = context, builder
        self.types, self.values, self.result = signature.args, values, signature.return_type

    def number(self, position: int, dtype: Any) -> Any:
        return self.context.cast(self.builder, self.values[position], self.types[position], dtype)

    def spread(self, value: Any, count: int) -> Any:
        one = self.builder.insert_element(ir.VectorType(value.type, 1)(None), value, _INDEX(0))
        return self.shuffle(one, one, [0] * count)

    def shuffle(self, first: Any, second: Any, picks: Any) -> Any:
        mask = ir.VectorType(_INDEX, len(picks))(list(picks))
        return self.builder.shuffle_vector(first, second, mask)

    def lanes(self, position: int) -> Any:
        """The argument as lanes of the result's type. A number fills them all."""
        if isinstance(self.types[position], _Lanes):
            return self.values[position]
        return self.spread(self.number(position, self.result.dtype), self.result.count)

    def pointer(self, position: int, index: Any = None) -> Any:
        """To an entry of an array: by default, the one that the next argument names."""
        array = self.context.make_array(self.types[position])
        data = array(self.context, self.builder, self.values[position]).data
        index = self.number(position + 1, types.intp) if index is None else index
        return self.builder.gep(data, [index], inbounds=True)

    def load(self, pointer: Any, count: int) -> Any:
        vector = ir.VectorType(pointer.type.pointee, count)
        return self.builder.load(self.builder.bitcast(pointer, vector.as_pointer()), align=1)

    def store(self, value: Any, pointer: Any) -> None:
        self.builder.store(value, self.builder.bitcast(pointer, value.type.as_pointer()), align=1)

    def double(self, lanes: Any) -> Any:
        wide = ir.VectorType(ir.DoubleType(), lanes.type.count)
        return lanes if lanes.type == wide else self.builder.fpext(lanes, wide)

    def llvm(self, name: str, returned: Any, *values: Any) -> Any:
        vector = values[-1].type
        name = f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}"
        signature = ir.FunctionType(returned, [value.type for value in values])
        function = cgutils.get_or_insert_function(self.builder.module, signature, name)
        return self.builder.call(function, values, fastmath=_FAST)


def _define(function: Any, typer: Callable[..., Any], emit: Any, *argument_types: Any) -> None:
    type_callable(function)(lambda context: typer)

    @lower_builtin(function, *argument_types)
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = emit(_Call(context, builder, signature, values))
        return context.get_dummy_value() if result is None else result


def _operation(typer: Callable[..., Any]) -> Callable[[Any], Callable[..., Any]]:
    """Makes a kernel operation of a function that emits its code. `typer` gives its signature."""

    def register(emit: Any) -> Callable[..., Any]:
        _define(emit, typer, emit, types.VarArg(types.Any))
        return emit

    return register


def _arithmetic(name: str, call: _Call) -> Any:
    flags = _FAST if name == "fdiv" else _IN_ORDER
    return getattr(call.builder, name)(call.lanes(0), call.lanes(1), flags=flags)


def _lanes_among(first: Any, second: Any) -> _Lanes | None:
    return next((given for given in (first, second) if isinstance(given, _Lanes)), None)


for _name, _operators in {
    "fadd": (operator.add, operator.iadd),
    "fsub": (operator.sub, operator.isub),
    "fmul": (operator.mul, operator.imul),
    "fdiv": (operator.truediv,),
}.items():
    for _operator in _operators:
        _define(_operator, _lanes_among, partial(_arithmetic, _name), _Lanes, types.Any)
        lower_builtin(_operator, types.Number, _Lanes)(
            lambda *given, name=_name: _arithmetic(name, _Call(*given))
        )


@_operation(lambda array: types.intp)
def count(call: _Call) -> Any:
    """How many of this array's values make lanes."""
    return call.context.get_constant(types.intp, _Lanes(call.types[0].dtype).count)


@_operation(lambda array, number: _Lanes(array.dtype))
def full(call: _Call) -> Any:
    """The number in every lane, in the precision of the array."""
    return call.lanes(1)


@_operation(lambda array, at: _Lanes(array.dtype))
def load(call: _Call) -> Any:
    return call.load(call.pointer(0), call.result.count)


@_operation(lambda array, at: _Lanes(array.dtype))
def one(call: _Call) -> Any:
    """One entry, in every lane."""
    return call.spread(call.builder.load(call.pointer(0)), call.result.count)


@_operation(lambda array, at: _Lanes(types.float64))
def widen(call: _Call) -> Any:
    """Eight entries, as float64."""
    return call.double(call.load(call.pointer(0), call.result.count))


@_operation(lambda array, at, lanes: types.none)
def store(call: _Call) -> None:
    """Rounds float64 lanes for a float32 array."""
    pointer, lanes = call.pointer(0), call.values[2]
    wanted = ir.VectorType(pointer.type.pointee, lanes.type.count)
    call.store(lanes if lanes.type == wanted else call.builder.fptrunc(lanes, wanted), pointer)


@_operation(lambda array, at, lanes: types.none)
def add_to(call: _Call) -> None:
    pointer = call.pointer(0)
    before = call.load(pointer, call.types[2].count)
    call.store(call.builder.fadd(before, call.values[2], flags=_IN_ORDER), pointer)


@_operation(lambda lanes: lanes.dtype)
def total(call: _Call) -> Any:
    element = call.values[0].type.element
    return call.llvm("vector.reduce.fadd", element, element(-0.0), call.values[0])


@_operation(lambda lanes: lanes)
def sqrt(call: _Call) -> Any:
    return call.llvm("sqrt", call.values[0].type, call.values[0])


def _choose(comparison: str, call: _Call) -> Any:
    first, second = call.lanes(0), call.lanes(1)
    test = call.builder.fcmp_ordered(comparison, first, second, flags=_FAST)
    return call.builder.select(test, first, second)


@_operation(_lanes_among)
def minimum(call: _Call) -> Any:
    return _choose("<", call)


@_operation(_lanes_among)
def maximum(call: _Call) -> Any:
    return _choose(">", call)


@_operation(lambda lanes, first, count: lanes)
def keep(call: _Call) -> Any:
    """Zero outside `count` lanes from lane `first`, which may be negative."""
    size, build = call.result.count, call.builder
    first, kept = (call.spread(call.number(position, types.int32), size) for position in (1, 2))
    steps = build.sub(ir.VectorType(_INDEX, size)(list(range(size))), first)
    lanes = call.values[0]
    return build.select(build.icmp_unsigned("<", steps, kept), lanes, lanes.type(None))


@_operation(lambda lanes: types.UniTuple(lanes, 2))
def frexp(call: _Call) -> Any:
    """Mantissas from 1 to 2, and exponents, of positive values."""
    build, lanes, bits = call.builder, call.values[0], call.types[0].dtype.bitwidth
    digits, bias = (23, 127) if bits == 32 else (52, 1023)
    whole = ir.VectorType(ir.IntType(bits), lanes.type.count)
    raw = build.bitcast(lanes, whole)
    exponent = build.sub(build.lshr(raw, whole(digits)), whole(bias))
    mantissa = build.bitcast(build.sub(raw, build.shl(exponent, whole(digits))), lanes.type)
    parts = [mantissa, build.sitofp(exponent, lanes.type)]
    return call.context.make_tuple(build, call.result, parts)


def _rows_named(call: _Call, position: int, size: int) -> list[Any]:
    """The whole numbers in an array from a place on, or in lanes, doubled to index two columns."""
    build = call.builder
    if isinstance(call.types[position], _Lanes):
        whole = build.fptosi(call.values[position], ir.VectorType(_INDEX, size))
        rows = [build.extract_element(whole, _INDEX(lane)) for lane in range(size)]
    else:
        first = call.pointer(position)
        rows = [build.load(build.gep(first, [_INDEX(lane)])) for lane in range(size)]
    wide = call.context.get_value_type(types.intp)
    return [build.shl(build.zext(row, wide), wide(1)) for row in rows]


@_operation(lambda table, rows, at: types.UniTuple(_Lanes(table.dtype), 2))
def look_up(call: _Call) -> Any:
    """Both columns of a table, in the rows that an unsigned array names from `at` on."""
    size = call.result.dtype.count
    parts = [call.load(call.pointer(0, row), 2) for row in _rows_named(call, 1, size)]
    while len(parts) > 2:
        both = range(2 * parts[0].type.count)
        parts = [call.shuffle(a, b, both) for a, b in zip(parts[::2], parts[1::2], strict=True)]
    columns = [call.shuffle(parts[0], parts[1], range(first, 2 * size, 2)) for first in (0, 1)]
    return call.context.make_tuple(call.builder, call.result, columns)


@_operation(lambda table, first, second, rows, at: types.none)
def tally(call: _Call) -> None:
    """Add two lanes to a float64 table's columns, in rows named as for `look_up` or by lanes."""
    build, size = call.builder, call.types[1].count
    first, second = map(call.double, call.values[1:3])
    for lane, row in enumerate(_rows_named(call, 3, size)):
        pointer, both = call.pointer(0, row), call.shuffle(first, second, [lane, size + lane])
        call.store(build.fadd(call.load(pointer, 2), both), pointer)


@_operation(lambda array, at: array.dtype)
def atomic_load(call: _Call) -> Any:
    return call.builder.load_atomic(call.pointer(0), "acquire", call.result.bitwidth // 8)


@_operation(lambda array, at, amount: array.dtype)
def atomic_add(call: _Call) -> Any:
    """Returns the entry as it was before."""
    return call.builder.atomic_rmw("add", call.pointer(0), call.number(2, call.result), "acq_rel")


@_operation(lambda array, at, expected, new: types.boolean)
def atomic_replace(call: _Call) -> Any:
    """Whether the entry was as expected, in which case it is now the new value."""
    expected, new = (call.number(position, call.types[0].dtype) for position in (2, 3))
    swapped = call.builder.cmpxchg(call.pointer(0), expected, new, "acq_rel", "acquire")
    return call.builder.extract_value(swapped, 1)
