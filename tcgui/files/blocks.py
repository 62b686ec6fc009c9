"""The cells chosen for an export, a block at a time."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from tcgui.completion.status import Status
from tcgui.data.cells import Codes, Floats, Indices, Shape, block_cells, checked_indices
from tcgui.data.observations import Observations
from tcgui.errors import InputError
from tcgui.progress import Progress, check_cancelled

if TYPE_CHECKING:
    from tcgui.completion.result import Result

Choice: TypeAlias = Indices | Literal["filled"] | None
"""Listed cells, the cells that were given a fill, or all cells."""

FIELDS = ("completed", "lower", "upper", "status")
EXPORT_NOTE = "This is a tcgui export: its fills are read as values, like its measurements."
CELLS_AT_ONCE = 1 << 16


@dataclass(frozen=True, eq=False)
class Block:
    indices: Indices
    completed: Floats
    lower: Floats
    upper: Floats
    status: Codes
    progress: Progress
    """For the writer to yield once it has written this block."""

    @property
    def fields(self) -> dict[str, Floats | Codes]:
        return {name: getattr(self, name) for name in FIELDS}


def checked_choice(observations: Observations, cells: ArrayLike | None) -> Choice:
    if isinstance(cells, str):
        if cells != "filled":
            raise InputError(f"The cells to export are 'filled', a list of indices or None, not {cells!r}.")
        return "filled"
    return None if cells is None else checked_indices(cells, observations.shape)


def cell_count(observations: Observations, cells: Choice) -> int:
    """How many cells are chosen. For the filled ones it is the number of holes, which is no fewer."""
    if isinstance(cells, np.ndarray):
        return len(cells)
    return observations.size - (0 if cells is None else len(observations))


def cell_blocks(result: Result, cells: Choice, *, column_major: bool = False) -> Iterator[Block]:
    """The chosen cells in C order, or in the order listed. There is always one block, perhaps empty."""
    observations = result.observations
    if isinstance(cells, np.ndarray):
        total = len(cells)
        batches = (cells[start : start + CELLS_AT_ONCE] for start in range(0, total or 1, CELLS_AT_ONCE))
    else:
        total, way = observations.size, -1 if column_major else 1
        shape = observations.shape[::way]
        batches = (np.ascontiguousarray(block_cells(slab, shape)[0][:, ::way]) for slab in slabs(shape))
    done = 0
    for indices in batches:
        check_cancelled()
        done += len(indices)
        progress = Progress("Exporting", done / total if total else 1.0)
        if isinstance(cells, str):
            holes = indices[observations.find(indices) < 0]
            found = result.at(holes)
            filled = (found.status == Status.SUPPORTED) | (found.status == Status.WEAK)
            values, lower, upper = found.values[filled], found.lower[filled], found.upper[filled]
            yield Block(holes[filled], values, lower, upper, found.status[filled], progress)
        else:
            found = result.at(indices)
            yield Block(indices, found.values, found.lower, found.upper, found.status, progress)


def slab_shape(shape: Shape, most: int = CELLS_AT_ONCE) -> Shape:
    """A box of at most `most` cells that is one unbroken run in C order, and tiles `shape` evenly."""
    inner = (math.prod(shape[mode + 1 :]) for mode in range(len(shape)))
    counts = (math.ceil(length / max(1, most // cells)) for length, cells in zip(shape, inner, strict=True))
    return tuple(math.ceil(length / count) for length, count in zip(shape, counts, strict=True))


def slabs(shape: Shape, most: int = CELLS_AT_ONCE) -> Iterator[tuple[slice, ...]]:
    """Boxes that cover `shape` in C order."""
    steps = slab_shape(shape, most)
    starts = (range(0, length, step) for length, step in zip(shape, steps, strict=True))
    for corner in itertools.product(*starts):
        yield tuple(slice(at, min(at + step, n)) for at, step, n in zip(corner, steps, shape, strict=True))
