"""Eight float64 lanes as one value in a kernel, with + - * and /.

The compiler does not vectorise loops as short as a rank. LLVM maps these vectors to whatever the CPU has:
one AVX-512 register, two of AVX2 or four of NEON. Positions count elements from an array's start.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from tcgui.data.cells import Floats

LANES = 8
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_INT32 = ir.IntType(32)


def padded(length: int) -> int:
    return -(-length // LANES) * LANES


def aligned_zeros(rows: int, columns: int) -> Floats:
    """Starts on a cache line, since a vector that straddles two takes twice as long to load."""
    memory = np.zeros(rows * columns + LANES)
    skip = -memory.ctypes.data // 8 % LANES
    return memory[skip : skip + rows * columns].reshape(rows, columns)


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
    first = builder.insert_element(_VECTOR(ir.Undefined), number, _INT32(0))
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
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _INT32(0), _INT32(3), _INT32(1))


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
