"""MATLAB's version 5, which every MATLAB, Octave and SciPy reads. SciPy's writer cannot stream."""

from __future__ import annotations

import json
import math
import struct
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tcgui.data.observations import Observations
from tcgui.errors import InputError
from tcgui.files.blocks import Choice, cell_blocks, cell_count
from tcgui.files.exports.plan import Dialect, identifier, planned
from tcgui.files.exports.spool import Spool
from tcgui.files.exports.times import as_text
from tcgui.files.formats.matlab5_codes import NUMBER_CLASSES, NUMBER_TYPES, ArrayClass, ElementType
from tcgui.files.own_exports import DESCRIPTION
from tcgui.progress import Task, check_cancelled

if TYPE_CHECKING:
    from tcgui.completion.result import Result

MAX_CELLS = (2**31 - 256) // 8
"""MATLAB reads no variable of 2 GiB from this version."""
_HEADER = b"MATLAB 5.0 MAT-file, written by tcgui".ljust(116) + bytes(8) + struct.pack("=HH", 0x0100, 0x4D49)
_CLASS_OF = {np.dtype(name): code for code, name in NUMBER_CLASSES.items()}
_TYPE_OF = {np.dtype(name): code for code, name in NUMBER_TYPES.items()}


def require_fit(observations: Observations, cells: Choice) -> None:
    if (count := cell_count(observations, cells)) > MAX_CELLS:
        raise InputError(
            f"A MATLAB file holds at most {MAX_CELLS:,} cells, and this export has {count:,}. "
            "Export HDF5, which MATLAB reads with h5read, or fewer cells."
        )


def writing(result: Result, path: Path, cells: Choice) -> Task[None]:
    plan = planned(result, cells, Dialect(identifier, as_text, first_index=1))
    with Spool.beside(path, plan) as spool, path.open("wb") as file:
        file.write(_HEADER + _text(DESCRIPTION, json.dumps(plan.description())))
        for name, labels in plan.labels.items():
            file.write(_labels(name, labels.load()))
        yield from spool.filling(cell_blocks(result, cells, column_major=True))
        for name, column in plan.columns.items():
            file.write(_opening_of_numbers(name, column.dtype, spool.shape))
            yield from spool.emptying(name, file)
            file.write(bytes(-file.tell() % 8))


def _labels(name: str, values: NDArray[Any]) -> bytes:
    if values.dtype.kind != "U":
        numbers = values if values.dtype in _CLASS_OF else values.astype(np.float64)
        return _opening_of_numbers(name, numbers.dtype, (numbers.size,)) + _padded(numbers.tobytes())
    # A cell array keeps each text as it is, where a character matrix would pad it.
    texts = []
    for text in values.tolist():
        check_cancelled()
        texts.append(_text("", text))
    return _element(ElementType.MATRIX, _heading(name, ArrayClass.CELL, values.shape) + b"".join(texts))


def _text(name: str, text: str) -> bytes:
    heading = _heading(name, ArrayClass.CHAR, (1, len(text)) if text else (0, 0))
    return _element(ElementType.MATRIX, heading + _element(ElementType.UTF8, text.encode(errors="replace")))


def _opening_of_numbers(name: str, dtype: np.dtype[Any], shape: tuple[int, ...]) -> bytes:
    """All of a numeric array that comes before its values."""
    size = math.prod(shape) * dtype.itemsize
    heading = _heading(name, _CLASS_OF[dtype], shape) + struct.pack("=II", _TYPE_OF[dtype], size)
    return struct.pack("=II", ElementType.MATRIX, len(heading) + size + -size % 8) + heading


def _heading(name: str, array_class: int, shape: tuple[int, ...]) -> bytes:
    lengths = shape if len(shape) > 1 else (*shape, 1)
    return (
        _element(ElementType.UINT32, struct.pack("=II", array_class, 0))
        + _element(ElementType.INT32, struct.pack(f"={len(lengths)}i", *lengths))
        + _element(ElementType.INT8, name.encode())
    )


def _element(element_type: int, content: bytes) -> bytes:
    return struct.pack("=II", element_type, len(content)) + _padded(content)


def _padded(content: bytes) -> bytes:
    return content + bytes(-len(content) % 8)
