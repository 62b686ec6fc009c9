"""Addressing cells of a tensor that may be far too large to enumerate."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tcgui.errors import InputError
from tcgui.limits import require_memory
from tcgui.progress import check_cancelled, checked_spans

Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]
Codes: TypeAlias = NDArray[np.uint8]
Integers: TypeAlias = NDArray[np.integer[Any]]
Indices: TypeAlias = NDArray[np.integer[Any]]
"""One row a cell, one column a mode, 0-based."""
Shape: TypeAlias = tuple[int, ...]
Selection: TypeAlias = Sequence[int | slice | Integers]
"""A block: for each mode one index (which drops the mode), a slice, or an array of indices."""

_CELLS_AT_ONCE = 1 << 15
_KEYS_AT_ONCE = 1 << 18


def shape_text(shape: Sequence[int]) -> str:
    return " × ".join(str(length) for length in shape)


def checked_indices(indices: ArrayLike, shape: Shape) -> Indices:
    """The cells as an (n, K) array, refused unless all lie inside `shape`."""
    cells = np.asarray(indices)
    if cells.size == 0:
        return np.empty((0, len(shape)), np.int32)
    cells = np.atleast_2d(cells)
    if cells.ndim != 2 or cells.shape[1] != len(shape):
        raise InputError(f"Each cell needs {len(shape)} indices, but the indices have shape {cells.shape}.")
    if cells.dtype.kind not in "iuf" or (cells.dtype.kind == "f" and (cells != np.round(cells)).any()):
        raise InputError("Indices must be whole numbers.")
    for span in checked_spans(len(cells), _CELLS_AT_ONCE):
        part = cells[span]
        if part.min() < 0 or any(column.max() >= n for column, n in zip(part.T, shape, strict=True)):
            outside = part[((part < 0) | (part >= shape)).any(axis=1)][0]
            raise InputError(f"Cell {tuple(outside.tolist())} lies outside the shape {shape_text(shape)}.")
    return np.ascontiguousarray(cells, np.int32)


def cell_keys(indices: Indices, shape: Shape) -> NDArray[Any]:
    """One sortable key a cell, in C order: its flat position, or bytes where that would overflow."""
    if math.prod(shape) >= 2**63:
        return np.ascontiguousarray(indices, ">u4").view(f"S{4 * len(shape)}").ravel()
    keys = np.empty(len(indices), np.int64)
    for span in checked_spans(len(indices), _CELLS_AT_ONCE):
        part = keys[span]
        part[:] = indices[span, 0] if shape else 0
        for column, length in zip(indices[span, 1:].T, shape[1:], strict=True):
            part *= length
            part += column
    return keys


def unravel(keys: Integers, shape: Shape, indices: Indices) -> None:
    """Overwrite `indices` with the cells at these flat positions."""
    for span in checked_spans(len(keys), _CELLS_AT_ONCE):
        rest = keys[span]
        for mode in range(len(shape) - 1, 0, -1):
            quotients = rest // shape[mode]
            indices[span, mode], rest = rest - quotients * shape[mode], quotients
        indices[span, 0] = rest


def slice_counts(along: Integers, length: int) -> Integers:
    """How often each index of a mode occurs."""
    counts = np.zeros(length, np.int64)
    for span in checked_spans(len(along), max(_KEYS_AT_ONCE, length)):
        counts += np.bincount(along[span], minlength=length)
    return counts


def are_in_order(indices: Indices, shape: Shape) -> bool:
    """In C order, and none twice."""
    for span in checked_spans(len(indices), _CELLS_AT_ONCE):
        keys = cell_keys(indices[span.start : span.stop + 1], shape)
        if not (keys[1:] > keys[:-1]).all():
            return False
    return True


def sorted_keys(keys: NDArray[Any]) -> tuple[NDArray[Any], Integers]:
    """The cell keys in order, and where each was. Equal keys keep their order. `keys` may be overwritten."""
    if (keys[1:] >= keys[:-1]).all():
        return keys, np.arange(len(keys))
    if keys.dtype != np.int64:
        order = np.argsort(keys, kind="stable")
        return keys[order], order
    # Sorting each key with its position in the low bits is ten times faster than argsort.
    bits = len(keys).bit_length()
    dropped = max(0, int(keys.max(initial=0)).bit_length() + bits - 63)
    packed = np.empty_like(keys) if dropped else keys
    order = np.empty(len(keys), np.int32 if bits < 32 else np.int64)
    for span in checked_spans(len(keys), _CELLS_AT_ONCE):
        packed[span] = keys[span] >> dropped << bits | np.arange(span.start, span.stop)
    packed.sort()
    np.bitwise_and(packed, (1 << bits) - 1, out=order, casting="unsafe")
    if not dropped:
        packed >>= bits
        return packed, order
    # The bits that had no room leave the keys nearly in order, which a stable sort finishes in linear time.
    check_cancelled()
    order = order[np.argsort(keys[order], kind="stable")]
    return keys[order], order


def find_keys(among: NDArray[Any], keys: NDArray[Any]) -> Integers:
    """The position of each key `among` sorted ones, or -1."""
    found = np.full(len(keys), -1)
    if len(among) == 0:
        return found
    for span in checked_spans(len(keys), _KEYS_AT_ONCE):
        # A search in order stays in the cache, which repays the sorting several times.
        wanted, order = sorted_keys(keys[span].copy())
        positions = np.searchsorted(among, wanted).clip(max=len(among) - 1)
        found[span][order] = np.where(among[positions] == wanted, positions, -1)
    return found


def block_cells(selection: Selection, shape: Shape) -> tuple[Indices, Shape]:
    """Every cell of a block in C order, and the block's shape."""
    chosen = [
        np.arange(*part.indices(length)) if isinstance(part, slice) else np.asarray(part)
        for part, length in zip(selection, shape, strict=True)
    ]
    lengths = tuple(part.size for part in chosen)
    require_memory(64 * math.prod(lengths), f"A block of {shape_text(lengths)} cells")
    cells = np.empty((*lengths, len(shape)), np.int32)
    for mode, part in enumerate(np.ix_(*(part.ravel() for part in chosen))):
        cells[..., mode] = part
    return cells.reshape(-1, len(shape)), tuple(part.size for part in chosen if part.ndim)
