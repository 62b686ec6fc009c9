"""Named arrays with dimensions and attributes: what every array format is read into and written from."""

from __future__ import annotations

import math
import os
import posixpath
import struct
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tcgui.data.cells import Indices, Integers, Shape, shape_text
from tcgui.errors import InputError
from tcgui.limits import require_memory
from tcgui.progress import CancelledError, check_cancelled

_SURELY_FREE = 1 << 20
"""Asking for the free memory takes longer than reading fewer bytes than this."""


@dataclass(frozen=True, eq=False)
class Variable:
    shape: Shape = ()
    dtype: np.dtype[Any] = field(default_factory=lambda: np.dtype(object))
    load: Callable[[], NDArray[Any]] = lambda: np.empty(0)
    """Reads the values as stored, while the file is open."""
    cells: Callable[[], Indices] | None = None
    """If the file lists cells, reads their indices. `load` then gives one value for each."""
    dimensions: tuple[str, ...] = ()
    """The name of each mode, or "". A vector of the same name beside this variable labels the mode."""
    attributes: dict[str, Any] = field(default_factory=dict)
    problem: str = ""
    """Why it cannot be read."""
    scales: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """The paths of vectors that the file attaches to a mode. The first one labels it."""
    left_out: dict[int, Integers] = field(default_factory=dict)
    """The indices of a mode that the file's author excluded."""
    default_fill: float | None = None
    """What the format puts in cells that were never written."""
    identity: Hashable = field(default_factory=object)
    """Equal where links give one array several paths."""
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, values: NDArray[Any], **details: Any) -> Variable:
        return cls(values.shape, values.dtype, lambda: values, **details)


@dataclass(frozen=True, eq=False)
class Archive:
    variables: dict[str, Variable]
    """By path, with / between groups and none in front."""
    attributes: dict[str, Any] = field(default_factory=dict)


def listed_variable(shape: Shape, indices: Indices, values: NDArray[Any]) -> Variable:
    note = "The cells that the file does not list are read as missing, not as zero."
    return Variable(shape, values.dtype, lambda: values, lambda: indices, notes=(note,))


def beside(path: str, name: str) -> str:
    """The path of `name` in the group that holds `path`."""
    return posixpath.join(posixpath.dirname(path), name).lstrip("/")


def loaded(variable: Variable) -> NDArray[Any]:
    """The stored values, unless they would not fit in memory: a tiny file can declare petabytes."""
    check_cancelled()
    # Beside the stored values there will be their float64 copy and two masks.
    size = math.prod(variable.shape) * (variable.dtype.itemsize + 10)
    if variable.cells is None and size > _SURELY_FREE:
        require_memory(size, f"An array of {shape_text(variable.shape)}")
    return variable.load()


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the failures of reading `path` into one line. Given damage, libraries raise all kinds of error."""
    try:
        yield
    except (InputError, CancelledError):
        raise
    except MemoryError as error:
        raise InputError(f"Cannot read {path.name}: it needs more memory than is free.") from error
    except Exception as error:
        raise InputError(f"Cannot read {path.name}: {cause_of(error)}.") from error


def cause_of(error: Exception) -> str:
    if isinstance(error, BlockingIOError):
        return "another program has it open for writing"
    if isinstance(error, PermissionError) and error.errno:
        return os.strerror(error.errno).lower()
    # These say only where a parser stumbled.
    if isinstance(error, LookupError | TypeError | struct.error) or str(error).startswith("Unable to sync"):
        return "it is damaged or cut short"
    detail = " ".join(str(error).split())[:160].strip("'.") or type(error).__name__
    return f"it is damaged or cut short ({detail})"
