"""MATLAB's files of versions 5 to 7. SciPy's reader is not used: one wrong byte can crash the process."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tcgui.data.cells import Shape
from tcgui.files.archive import Archive, Variable
from tcgui.files.formats.matlab import OPAQUE, Group, Item, archive_of, cell_group, sparse_matrix, text_lines
from tcgui.files.formats.matlab5_codes import NUMBER_CLASSES, ArrayClass, ElementType
from tcgui.files.formats.matlab5_elements import Element, Stored, stored_variables
from tcgui.progress import check_cancelled

_HEADING_SIZE = 1024
_COMPLEX, _LOGICAL = 0x800, 0x200


@dataclass(frozen=True)
class _Array:
    flags: int
    shape: Shape
    name: str
    rest: Iterator[Element]

    @classmethod
    def of(cls, matrix: Element) -> _Array:
        parts = matrix.parts()
        if matrix.kind != ElementType.MATRIX:
            raise ValueError(f"an element of type {matrix.kind} is no array")
        flags = int(_next(parts).numbers()[0])
        shape = () if flags & 0xFF == ArrayClass.OPAQUE else tuple(map(int, _next(parts).numbers()))
        if any(length < 0 for length in shape):
            raise ValueError("an array has a negative length")
        return cls(flags, shape, _next(parts).name(), parts)

    @property
    def array_class(self) -> int:
        return self.flags & 0xFF

    @property
    def dtype(self) -> np.dtype[Any]:
        special = complex if self.flags & _COMPLEX else bool if self.flags & _LOGICAL else None
        return np.dtype(special or NUMBER_CLASSES.get(self.array_class, "f8"))

    def numbers(self) -> NDArray[Any]:
        """Of complex numbers, which are never read as data, only the real part."""
        with np.errstate(invalid="ignore", over="ignore"):
            return _next(self.rest).numbers().astype(self.dtype, copy=False)

    def members(self, count: int) -> list[Item]:
        return [_item(_next(self.rest)) for _ in range(count)]


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    with path.open("rb") as file:
        headings = ((_Array.of(stored.read(_HEADING_SIZE)), stored) for stored in stored_variables(file))
        # The variable with no name is MATLAB's own store for its objects.
        yield archive_of({array.name: _top_item(array, stored) for array, stored in headings if array.name})


def _top_item(heading: _Array, stored: Stored) -> Item:
    """A plain array waits until it is chosen. The file does not say what others hold without reading them."""
    if heading.array_class in NUMBER_CLASSES:
        return _numeric(heading, lambda: _Array.of(stored.read()).numbers())
    return _item(stored.read())


def _numeric(array: _Array, numbers: Callable[[], NDArray[Any]]) -> Variable:
    return Variable(array.shape, array.dtype, lambda: numbers().reshape(array.shape, order="F"))


def _item(matrix: Element) -> Item:
    check_cancelled()
    if not matrix.content:
        return Variable.of(np.empty((0, 0)))
    array = _Array.of(matrix)
    match array.array_class:
        case ArrayClass.CELL:
            return cell_group(array.members(math.prod(array.shape)), array.shape)
        case ArrayClass.STRUCT:
            return _structure(array, "struct")
        case ArrayClass.OBJECT:
            return _structure(array, _next(array.rest).name())
        case ArrayClass.CHAR:
            codes = _next(array.rest).character_codes()
            rows = codes.reshape((array.shape[0], -1), order="F") if len(codes) else np.empty((0, 0))
            return Variable.of(text_lines(rows))
        case ArrayClass.SPARSE:
            rows, starts = (_next(array.rest).numbers() for _ in range(2))
            # MATLAB states the wrong type for the ones of a logical matrix.
            values = np.ones(len(rows), bool) if array.flags & _LOGICAL else array.numbers()
            return sparse_matrix(array.shape[0], starts, rows, values)
        case code if code in NUMBER_CLASSES:
            values = array.numbers()
            return _numeric(array, lambda: values)
    return Variable(problem=OPAQUE)


def _structure(array: _Array, matlab_class: str) -> Item:
    width, names = int(_next(array.rest).numbers()[0]), bytes(_next(array.rest).content)
    padded = (names[start : start + width] for start in range(0, len(names), max(1, width)))
    fields = [name.partition(b"\0")[0].decode(errors="replace") for name in padded]
    records: list[Item] = [
        Group(matlab_class, dict(zip(fields, array.members(len(fields)), strict=True)))
        for _ in range(math.prod(array.shape) if fields else 1)
    ]
    return records[0] if len(records) == 1 else cell_group(records, array.shape)


def _next(parts: Iterator[Element]) -> Element:
    if (part := next(parts, None)) is None:
        raise ValueError("an array ends early")
    return part
