"""Named arrays with dimensions and attributes: what every array format is read into and written from."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tcgui.data.cells import Integers, Shape
from tcgui.errors import InputError
from tcgui.progress import CancelledError


@dataclass(frozen=True, eq=False)
class Variable:
    shape: Shape = ()
    dtype: np.dtype[Any] = field(default_factory=lambda: np.dtype(object))
    load: Callable[[], NDArray[Any]] = lambda: np.empty(0)
    """Reads the values as stored, while the file is open."""
    dimensions: tuple[str, ...] = ()
    """The name of each mode, or "". The variable whose only dimension is its own name labels that mode."""
    attributes: dict[str, Any] = field(default_factory=dict)
    problem: str = ""
    """Why it cannot be read."""
    scales: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """The paths of variables that the file attaches to a mode. The first one labels it."""
    left_out: dict[int, Integers] = field(default_factory=dict)
    """The indices of a mode that the file's author excluded."""
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, values: NDArray[Any], **details: Any) -> Variable:
        return cls(values.shape, values.dtype, lambda: values, **details)


@dataclass(frozen=True, eq=False)
class Archive:
    variables: dict[str, Variable]
    """By path, with / between groups and none in front."""
    attributes: dict[str, Any] = field(default_factory=dict)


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
    detail = " ".join(str(error).split())[:160].strip("'.") or type(error).__name__
    return f"it is damaged or cut short ({detail})"
