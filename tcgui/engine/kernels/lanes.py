"""Several float64 lanes as one value in a kernel, with + - * and /.

The compiler does not vectorise loops as short as a rank. A vector is one AVX-512 or AVX2 register, or two of
NEON's. Positions count elements from an array's start, and are not checked.
"""

from __future__ import annotations

import ctypes
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from tcgui.data.cells import Floats

LANES = 8 if "+avx512f" in (config.CPU_FEATURES or get_host_cpu_features()) else 4
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_INT32 = ir.IntType(32)


def padded(length: int) -> int:
    return -(-length // LANES) * LANES


def aligned_empty(rows: int, columns: int) -> Floats:
    return _aligned(np.empty(rows * columns + LANES), rows, columns)


def aligned_zeros(rows: int, columns: int) -> Floats:
    return _aligned(np.zeros(rows * columns + LANES), rows, columns)


def _aligned(memory: Floats, rows: int, columns: int) -> Floats:
    """A vector that straddles two cache lines takes twice as long to load."""
    skip = -ctypes.addressof(ctypes.c_char.from_buffer(memory.data)) % (8 * LANES)
    return np.ndarray((rows, columns), np.float64, memory.data, skip)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_lanes = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _instruction(result: Any) -> Callable[[Callable[..., Any]], Any]:
    """Makes `emit(builder, *values)` callable in kernels. An array arrives as a pointer to its start."""

    def decorate(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(
                    signature.args[0], cgutils.unpack_tuple(builder, arguments[0]), strict=True
                )
            ]
            answer = emit(builder, *values)
            return context.get_dummy_value() if result is types.none else answer

        def typed(context: Any, *kinds: Any) -> Any:
            return result(types.StarArgTuple.from_types(kinds)), generate

        return intrinsic(typed)

    return decorate


def _address(builder: Any, start: Any, position: Any) -> Any:
    return builder.bitcast(builder.gep(start, [position]), _VECTOR.as_pointer())


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, LANES)(ir.Undefined), number, _INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INT32, LANES)(None))


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    signature = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


@_instruction(_lanes)
def load(builder: Any, array: Any, position: Any) -> Any:
    return builder.load(_address(builder, array, position), align=8)


@_instruction(types.none)
def store(builder: Any, array: Any, position: Any, vector: Any) -> None:
    builder.store(vector, _address(builder, array, position), align=8)


@_instruction(types.none)
def store_first(builder: Any, array: Any, position: Any, vector: Any, count: Any) -> None:
    """Store the first `count` lanes, or all if there are no more."""
    numbers = ir.VectorType(count.type, LANES)(list(range(LANES)))
    kept = builder.icmp_signed("<", numbers, _spread(builder, count))
    name = f"llvm.masked.store.v{LANES}f64.p0"
    _call(builder, name, ir.VoidType(), vector, _address(builder, array, position), _INT32(8), kept)


@_instruction(types.int64)
def element_at(builder: Any, array: Any, position: Any) -> Any:
    """An integer that is not negative, without the test for a negative index that brackets would cost."""
    return builder.zext(builder.load(builder.gep(array, [position])), ir.IntType(64))


@_instruction(_lanes)
def spread(builder: Any, number: Any) -> Any:
    """A float64 in every lane."""
    return _spread(builder, number)


@_instruction(_lanes)
def spread_at(builder: Any, array: Any, position: Any) -> Any:
    """One element of an array in every lane."""
    return _spread(builder, builder.load(builder.gep(array, [position])))


@_instruction(_lanes)
def root(builder: Any, vector: Any) -> Any:
    return _call(builder, f"llvm.sqrt.v{LANES}f64", _VECTOR, vector)


@_instruction(types.float64)
def total(builder: Any, vector: Any) -> Any:
    terms = [builder.extract_element(vector, _INT32(lane)) for lane in range(LANES)]
    while half := len(terms) // 2:
        terms = [builder.fadd(terms[lane], terms[lane + half]) for lane in range(half)]
    return terms[0]


@_instruction(types.none)
def prefetch(builder: Any, array: Any, position: Any) -> None:
    """Start fetching an element that will soon be read."""
    address = builder.bitcast(builder.gep(array, [position]), cgutils.voidptr_t)
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT32(0), _INT32(2), _INT32(1))


def _define(operation: Any, name: str) -> None:
    type_callable(operation)(lambda context: lambda left, right: _lanes if left == right == _lanes else None)
    lower_builtin(operation, _lanes, _lanes)(
        # "contract" lets a product and a sum become one fused instruction.
        lambda context, builder, signature, values: getattr(builder, name)(*values, flags=["contract"])
    )


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
