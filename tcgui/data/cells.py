"""Addressing cells of a tensor that may be far too large to enumerate."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tcgui.errors import InputError
from tcgui.limits import require_memory

Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]
Codes: TypeAlias = NDArray[np.uint8]
Integers: TypeAlias = NDArray[np.integer[Any]]
Indices: TypeAlias = NDArray[np.integer[Any]]
"""One row a cell, one column a mode, 0-based."""
Shape: TypeAlias = tuple[int, ...]
Selection: TypeAlias = Sequence[int | slice | Integers]
"""A block: for each mode one index (which drops the mode), a slice, or an array of indices."""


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
    if any(column.min() < 0 or column.max() >= length for column, length in zip(cells.T, shape, strict=True)):
        outside = cells[((cells < 0) | (cells >= shape)).any(axis=1)][0]
        raise InputError(f"Cell {tuple(outside.tolist())} lies outside the shape {shape_text(shape)}.")
    return np.ascontiguousarray(cells, np.int32)


def cell_keys(indices: Indices, shape: Shape) -> NDArray[Any]:
    """One sortable key a cell, in C order: its flat position, or bytes where that would overflow."""
    if math.prod(shape) >= 2**63:
        return np.ascontiguousarray(indices, ">u4").view(f"S{4 * len(shape)}").ravel()
    keys = np.zeros(len(indices), np.int64)
    for column, length in zip(indices.T, shape, strict=True):
        keys *= length
        keys += column
    return keys


def find_keys(sorted_keys: NDArray[Any], keys: NDArray[Any]) -> Integers:
    """The position of each key among `sorted_keys`, or -1."""
    if len(sorted_keys) == 0:
        return np.full(len(keys), -1)
    positions = np.searchsorted(sorted_keys, keys).clip(max=len(sorted_keys) - 1)
    return np.where(sorted_keys[positions] == keys, positions, -1)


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
