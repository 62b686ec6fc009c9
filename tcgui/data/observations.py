"""The observed cells of a tensor."""

from __future__ import annotations

import math
import operator
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tcgui.data.axis import Attributes, Axis, index_text
from tcgui.data.cells import (
    Flags,
    Floats,
    Indices,
    Integers,
    Selection,
    Shape,
    are_in_order,
    block_cells,
    cell_keys,
    checked_indices,
    find_keys,
    shape_text,
    slice_counts,
    sorted_keys,
)
from tcgui.data.grid import Grid
from tcgui.data.layout import TableLayout
from tcgui.data.region import Region
from tcgui.errors import InputError
from tcgui.limits import MAX_ENTRIES, MAX_MODE_LENGTH, MAX_MODES, MIN_MODES, require_memory


@dataclass(frozen=True, eq=False, repr=False)
class Observations:
    """Immutable, in the original units, and in memory that follows the entries, not the shape.

    Entries are kept in C order. NaN values and cells in `excluded` regions are not entries.
    """

    indices: Indices
    values: Floats
    shape: Shape
    axes: tuple[Axis, ...] = ()
    name: str = "value"
    attributes: Attributes = field(default_factory=dict)
    excluded: tuple[Region, ...] = ()
    """Cells that are not applicable: neither fitted nor filled."""
    layout: TableLayout | None = None
    grids: tuple[Grid, ...] = ()

    def __post_init__(self) -> None:
        shape = checked_shape(self.shape)
        axes = tuple(self.axes) or tuple(Axis(f"mode {mode}", length) for mode, length in enumerate(shape))
        if tuple(axis.size for axis in axes) != shape:
            raise InputError(f"The axes do not match the shape {shape_text(shape)}.")
        if len({axis.name for axis in axes}) < len(axes):
            raise InputError(f"Two modes have one name: {', '.join(axis.name for axis in axes)}.")
        object.__setattr__(self, "shape", shape)
        object.__setattr__(self, "axes", axes)
        entries: list[NDArray[Any]] = []
        for name, array in zip(("indices", "values"), self._clean_entries(), strict=True):
            # The caller may still hold, and later write to, the memory that it passed in.
            borrowed = array.flags.writeable and np.may_share_memory(array, getattr(self, name))
            entries.append(array.copy() if borrowed else array)
        self._hold(*entries)

    def _hold(self, indices: Indices, values: Floats) -> None:
        indices.flags.writeable = values.flags.writeable = False
        object.__setattr__(self, "indices", indices)
        object.__setattr__(self, "values", values)

    def _clean_entries(self) -> tuple[Indices, Floats]:
        _check_count(getattr(self.values, "size", 0))
        indices, values = checked_indices(self.indices, self.shape), real_values(self.values)
        if values.shape != (len(indices),):
            raise InputError(f"There are {len(indices):,} cells but {values.size:,} values.")
        if self.excluded or not np.isfinite(values).all():
            present = ~(np.isnan(values) | self.is_excluded(indices))
            indices, values = indices[present], values[present]
            if (infinite := np.isinf(values)).any():
                raise InputError(f"The value at {self.describe(indices[infinite.argmax()])} is infinite.")
        if not are_in_order(indices, self.shape):
            keys, order = sorted_keys(cell_keys(indices, self.shape))
            indices, values = indices.take(order, axis=0), values[order]
            if (repeated := keys[1:] == keys[:-1]).any():
                raise InputError(f"The cell at {self.describe(indices[repeated.argmax()])} is given twice.")
        return indices, values

    @classmethod
    def of_clean_entries(cls, indices: Indices, values: Floats, **details: Any) -> Observations:
        """For entries that are finite, inside the shape, in order and held by nobody else."""
        _check_count(len(values))
        observations = cls(indices[:0], values[:0], **details)
        observations._hold(indices, values)
        return observations

    @classmethod
    def from_array(cls, array: Any, **details: Any) -> Observations:
        """NaN and masked cells are missing. An xarray or pandas object keeps its labels."""
        if isinstance(array, str | os.PathLike):
            raise InputError(f"{os.fspath(array)!r} is text, not an array. `tcgui.read` reads a file.")
        # A view, a map of a file or a lazy array can stand for far more than memory holds.
        if cells := math.prod(getattr(array, "shape", (0,))):
            require_memory(2 * cells, f"Finding the holes among {cells:,} cells")
        if hasattr(array, "to_xarray"):
            from tcgui.data.labelled import unstacked

            array = unstacked(array)
        if hasattr(array, "dims") and hasattr(array, "coords"):
            from tcgui.data.labelled import details_of

            array, details = array.to_numpy(), details_of(array) | details
        values = real_values(array)
        shape = checked_shape(values.shape)
        seen = ~np.isnan(values)
        count = int(np.count_nonzero(seen))
        require_memory(count * (8 * len(shape) + 32), f"Holding {count:,} observations")
        indices = np.empty((count, len(shape)), np.int32)
        for mode, positions in enumerate(np.indices(shape, np.int32, sparse=True)):
            indices[:, mode] = np.broadcast_to(positions, shape)[seen]
        return cls(indices, values[seen], shape, **details)

    def __len__(self) -> int:
        return len(self.values)

    def __repr__(self) -> str:
        return f"<Observations of {self.name!r}: {len(self):,} cells in {shape_text(self.shape)}>"

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @cached_property
    def keys(self) -> NDArray[Any]:
        return cell_keys(self.indices, self.shape)

    @cached_property
    def counts(self) -> tuple[Integers, ...]:
        """For each mode, the number of observations in each slice."""
        return tuple(slice_counts(self.indices[:, mode], length) for mode, length in enumerate(self.shape))

    def mode(self, mode: int | str) -> int:
        """The number of a mode given by name or by number."""
        names = [axis.name for axis in self.axes]
        if mode in names:
            return names.index(str(mode))
        if not isinstance(mode, str) and -self.ndim <= mode < self.ndim:
            return int(mode) % self.ndim
        raise InputError(f"There is no mode {mode!r}; the modes are {', '.join(names)}.")

    def describe(self, cell: Sequence[int] | Integers) -> str:
        """A cell in the user's labels."""
        return ", ".join(index_text(axis, int(index)) for axis, index in zip(self.axes, cell, strict=True))

    def is_excluded(self, indices: Indices) -> Flags:
        inside = np.zeros(len(indices), np.bool_)
        for region in self.excluded:
            inside |= region.contains(indices, self.shape)
        return inside

    def find(self, indices: Indices) -> Integers:
        """Each cell's position among the entries, or -1 where it is not observed."""
        return find_keys(self.keys, cell_keys(indices, self.shape))

    def at(self, indices: Indices) -> Floats:
        """The values of chosen cells, NaN where missing."""
        positions = self.find(indices)
        if len(self) == 0:
            return np.full(len(positions), np.nan)
        return np.where(positions >= 0, self.values[positions], np.nan)

    def block(self, selection: Selection) -> Floats:
        cells, shape = block_cells(selection, self.shape)
        return self.at(cells).reshape(shape)

    def to_array(self) -> Floats:
        require_memory(8 * self.size, f"A dense array of {shape_text(self.shape)}", "Ask for chosen cells.")
        array = np.full(self.size, np.nan)
        array[self.keys] = self.values
        return array.reshape(self.shape)

    def keeping(self, entries: Flags) -> Observations:
        """The same tensor with only the flagged entries observed."""
        return replace(self, indices=self.indices.compress(entries, axis=0), values=self.values[entries])


def _check_count(count: int) -> None:
    if count > MAX_ENTRIES:
        raise InputError(f"{count:,} observations are more than the limit of {MAX_ENTRIES:,}.")


def as_observations(data: Any) -> Observations:
    return data if isinstance(data, Observations) else Observations.from_array(data)


def checked_shape(shape: Sequence[int]) -> Shape:
    try:
        lengths = tuple(operator.index(length) for length in shape)
    except TypeError:
        raise InputError(f"A shape is a sequence of whole numbers, not {shape!r}.") from None
    if not MIN_MODES <= len(lengths) <= MAX_MODES:
        raise InputError(f"A tensor needs {MIN_MODES} to {MAX_MODES} modes; this one has {len(lengths)}.")
    if not all(1 <= length <= MAX_MODE_LENGTH for length in lengths):
        raise InputError(f"Modes need 1 to {MAX_MODE_LENGTH:,} indices; the shape is {shape_text(lengths)}.")
    return lengths


def is_coded(values: Floats, codes: Sequence[float]) -> Flags:
    """Which values are one of these codes for "not measured"."""
    # A file in single precision holds the nearest such number to a code like -999.9.
    with np.errstate(over="ignore", under="ignore"):
        single = np.array(codes, np.float32)
    return np.isin(values, [*codes, *single[single != 0].tolist()])


def real_values(values: ArrayLike) -> Floats:
    """The values as float64, with NaN where they are masked."""
    try:
        array: Any = np.ma.asarray(values)
        if array.dtype.kind in "biufO":
            return np.asarray(array.astype(np.float64, copy=False).filled(np.nan))
    except (TypeError, ValueError):
        raise InputError("Values must be real numbers in an array of regular shape.") from None
    raise InputError(f"Values must be real numbers, not {array.dtype}.")
