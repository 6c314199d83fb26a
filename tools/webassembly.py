"""Compile numba kernels to one WebAssembly module, with llvmlite alone.

The input is numba's LLVM IR before any optimisation, which still names fields and elements by
type and so suits any pointer size. The output is an object file, which runs with no linker.
js/src/offline/module.ts loads it, and the two agree on these rules:

- A kernel is exported under its name and the shape of its arguments, as in `advance(f4:1,n)`.
- Arguments are flattened as numba flattens them. Each part, and the result, is a double.
- A kernel's temporary arrays come from the imported `allocate`, and last for one call.
"""

from collections.abc import Iterable
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba import types
from numba.np.numpy_support import as_dtype

TRIPLE = "wasm32-unknown-unknown"
_FEATURES = "+simd128,+bulk-memory,+nontrapping-fptoint,+sign-ext,+mutable-globals"
_IMPORTS = {"allocate", "exp", "log", "pow"}
# The statuses with which a numba function returns a value, and None.
_RETURNED, _RETURNED_NONE = 0, -2
_DOUBLE, _INT32, _POINTER = ir.DoubleType(), ir.IntType(32), ir.PointerType()

# Takes the place of numba's reference counting. An array's owner is its own data.
_RUNTIME = """
declare noalias ptr @allocate(i32) nounwind
define void @NRT_incref(ptr %owner) { ret void }
define void @NRT_decref(ptr %owner) { ret void }
define ptr @NRT_MemInfo_data_fast(ptr %owner) { ret ptr %owner }
define ptr @NRT_MemInfo_alloc_aligned(i64 %size, i32 %alignment) {
  %bytes = trunc i64 %size to i32
  %data = call ptr @allocate(i32 %bytes)
  ret ptr %data
}
define ptr @NRT_Allocate(i64 %size) { ret ptr null }
"""

type Call = tuple[Any, tuple[types.Type, ...]]
"""A kernel, and the types of its arguments."""


def _shape_of(kind: types.Type) -> str:
    if isinstance(kind, types.Array):
        return f"{as_dtype(kind.dtype).str[1:]}:{kind.ndim}"
    if isinstance(kind, types.BaseTuple):
        return f"({','.join(map(_shape_of, kind))})"
    return "n"


def export_name(kernel: Any, arguments: tuple[types.Type, ...]) -> str:
    return kernel.__name__ + _shape_of(types.Tuple(arguments))


def _scalar(name: str) -> ir.Type:
    named = {"ptr": _POINTER, "double": _DOUBLE, "float": ir.FloatType()}
    return named.get(name) or ir.IntType(int(name.removeprefix("i")))


def _from_double(builder: ir.IRBuilder, value: ir.Value, kind: ir.Type) -> ir.Value:
    if isinstance(kind, ir.PointerType):
        return builder.inttoptr(builder.fptoui(value, _INT32), kind)
    if isinstance(kind, ir.IntType):
        return builder.trunc(builder.fptosi(value, ir.IntType(64)), kind)
    return builder.fptrunc(value, kind)


def _result(builder: ir.IRBuilder, place: ir.Value, kind: types.Type) -> ir.Value:
    if kind == types.none:
        return _DOUBLE(0)
    if isinstance(kind, types.Float):
        name = "double" if kind.bitwidth == 64 else "float"
        return builder.fpext(builder.load(place, typ=_scalar(name)), _DOUBLE)
    bits = 8 if kind == types.boolean else kind.bitwidth
    return builder.sitofp(builder.load(place, typ=ir.IntType(bits)), _DOUBLE)


class _ExportName(ir.FunctionAttributes):
    """llvmlite's own attributes can have no value."""

    def __init__(self, name: str) -> None:
        super().__init__(["nounwind"])
        self.name = name

    def _to_list(self, ret_type: ir.Type) -> list[str]:
        return [*super()._to_list(ret_type), f'"wasm-export-name"="{self.name}"']


def _entry(name: str, function: llvm.ValueRef, returned: types.Type) -> str:
    """The IR of an export that calls a numba function, and traps if that raises."""
    module, kinds = ir.Module(), [_scalar(str(argument.type)) for argument in function.arguments]
    callee = ir.Function(module, ir.FunctionType(_INT32, kinds), function.name)
    entry = ir.Function(module, ir.FunctionType(_DOUBLE, [_DOUBLE] * len(kinds[2:])), name)
    entry.attributes = _ExportName(name)
    builder = ir.IRBuilder(entry.append_basic_block())
    result, exception = builder.alloca(_DOUBLE), builder.alloca(_DOUBLE)
    given = [_from_double(builder, *pair) for pair in zip(entry.args, kinds[2:], strict=True)]
    status = builder.call(callee, [result, exception, *given])
    raised = [builder.icmp_signed("!=", status, _INT32(s)) for s in (_RETURNED, _RETURNED_NONE)]
    with builder.if_then(builder.and_(*raised)):
        builder.call(ir.Function(module, ir.FunctionType(ir.VoidType(), []), "llvm.trap"), [])
    builder.ret(_result(builder, result, returned))
    return str(module)


def compile_module(calls: Iterable[Call]) -> bytes:
    """The module that exports these calls. Needs NUMBA_OPT=0 and an empty NUMBA_CACHE_DIR."""
    if numba.config.OPT != 0:
        raise RuntimeError("Optimised IR has the host's byte offsets in it. Set NUMBA_OPT=0.")
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(TRIPLE).create_target_machine(features=_FEATURES, opt=3)

    def parsed(text: str) -> llvm.ModuleRef:
        part = llvm.parse_assembly(text)
        part.triple, part.data_layout = TRIPLE, str(machine.target_data)
        return part

    module, exports = parsed(_RUNTIME), set()
    for kernel, arguments in calls:
        kernel.compile(arguments)
        compiled, part = kernel.overloads[arguments], parsed(kernel.inspect_llvm(arguments))
        function, name = (
            part.get_function(compiled.fndesc.mangled_name),
            export_name(kernel, arguments),
        )
        entry = parsed(_entry(name, function, compiled.signature.return_type))
        for linked in (entry, part):
            module.link_in(linked)
        exports.add(name)
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name not in exports:
            value.linkage = "internal"
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.loop_vectorization = True
    builder = llvm.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)
    declared = (
        value for value in (*module.functions, *module.global_variables) if value.is_declaration
    )
    if (
        missing := {value.name for value in declared if not value.name.startswith("llvm.")}
        - _IMPORTS
    ):
        raise RuntimeError(f"A kernel calls {sorted(missing)}, which a web page does not have.")
    return machine.emit_object(module)


def _sized(content: bytes) -> bytes:
    """Its length comes first, in LEB128 padded to five bytes."""
    return bytes(len(content) >> 7 * i & 0x7F | 0x80 * (i < 4) for i in range(5)) + content


def custom_section(name: bytes, content: bytes) -> bytes:
    """Data to append to a module, which running it ignores."""
    return b"\0" + _sized(_sized(name) + content)
