"""The cells of a table that have a value, each once and in order."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import TypeAlias

import numpy as np

from tcgui.data.axis import Axis, index_text
from tcgui.data.cells import Floats, Indices, Integers, Shape, are_in_order, cell_keys, sorted_keys, unravel
from tcgui.data.clock import HOUR, UTC_OFFSET, clock_note, when_clocks_change
from tcgui.data.repeats import combined, repeat_question
from tcgui.errors import InputError
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.table import Table
from tcgui.files.tables.threads import all_row_keys, each_of, gathered, in_runs, row_cells, row_keys, runs_of
from tcgui.wording import counted

_WELL_FILLED = 2

Entries: TypeAlias = tuple[Indices, Floats]
RowWriter: TypeAlias = Callable[[Integers, Indices], None]
"""Given some rows of a grid, it writes the indices that they have in the row modes."""


def entries_of(
    table: Table,
    axes: list[Axis],
    columns: list[Integers],
    header: Integers | None,
    grid: Floats,
    decisions: Decisions,
) -> Entries:
    """`grid` has a row of values for each of the table's, and `columns` have its index in each row mode.

    If the grid's columns make a last mode, `header` has their indices. So only the rows need sorting.
    """
    shape = tuple(axis.size for axis in axes[: len(columns)])
    if header is not None and (np.diff(header) < 0).any():
        grid, header = grid.take(np.argsort(header), axis=1), np.sort(header)

    def copy(rows: Integers, indices: Indices) -> None:
        for mode, column in enumerate(columns):
            indices[:, mode] = column.take(rows)

    if _are_in_order(columns, shape):
        return _listed(grid, copy, len(shape), header)
    if math.prod(shape) <= _WELL_FILLED * len(grid) and (placed := _placed(columns, shape, grid, header)):
        return placed
    keys, order = sorted_keys(all_row_keys(columns, shape))
    if keys.dtype == np.int64 and not (keys[1:] == keys[:-1]).any():
        # Working the cells out from their keys is quicker than fetching them from all over memory.
        return _listed(
            gathered(grid, order), lambda rows, out: unravel(keys.take(rows), shape, out), len(shape), header
        )
    indices, values = _listed(grid, copy, len(shape), header)
    keys, order = sorted_keys(cell_keys(indices, tuple(axis.size for axis in axes)))
    indices, values = gathered(indices, order), gathered(values, order)
    if not (keys[1:] == keys[:-1]).any():
        return indices, values
    rows = np.flatnonzero(~np.isnan(grid))[order] // grid.shape[1]
    return _without_repeats(table, axes, indices, values, keys, rows, decisions)


def _are_in_order(columns: list[Integers], shape: Shape) -> bool:
    def rises(rows: slice) -> bool:
        return are_in_order(row_cells(columns, slice(rows.start, rows.stop + 1)), shape)

    return rises(slice(0, 1000)) and all(in_runs(rises, len(columns[0])))


def _placed(columns: list[Integers], shape: Shape, grid: Floats, header: Integers | None) -> Entries | None:
    """Going by way of the whole tensor is quicker than sorting. None if a repeated row hid a value."""
    tensor = np.empty((math.prod(shape), grid.shape[1]))
    in_runs(lambda rows: tensor[rows].fill(np.nan), *tensor.shape)
    targets, sources = (array.view(f"V{8 * grid.shape[1]}").ravel() for array in (tensor, grid))

    def place(rows: slice) -> None:
        targets[row_keys(columns, shape, rows)] = sources[rows]

    in_runs(place, *grid.shape)
    if sum(counts := _counts(tensor)) < sum(_counts(grid)):
        return None
    spare = grid if 2 * sum(counts) > grid.size else None
    return _listed(tensor, lambda rows, out: unravel(rows, shape, out), len(shape), header, counts, spare)


def _counts(grid: Floats) -> list[int]:
    """Of the values in each run of rows."""
    return in_runs(lambda rows: grid[rows].size - int(np.count_nonzero(np.isnan(grid[rows]))), *grid.shape)


def _listed(
    grid: Floats,
    write_rows: RowWriter,
    modes: int,
    header: Integers | None,
    counts: list[int] | None = None,
    spare: Floats | None = None,
) -> Entries:
    """The grid's values, row by row, and their indices. `spare` may be overwritten with the values."""
    ends = list(accumulate(counts or _counts(grid), initial=0))
    is_full, kind = ends[-1] == grid.size, np.int32 if len(grid) < 2**31 else np.int64
    indices = np.empty((ends[-1], modes + (header is not None)), np.int32)
    ready = grid if is_full else spare
    values = np.empty(ends[-1]) if ready is None else ready.ravel()[: ends[-1]]

    def write(run: tuple[slice, tuple[int, int]]) -> None:
        rows, out = np.arange(run[0].start, run[0].stop, dtype=kind), slice(*run[1])
        found = None if is_full else np.flatnonzero(~np.isnan(grid[run[0]]))
        if found is not None:
            grid[run[0]].take(found, out=values[out], mode="clip")
        if header is None:
            write_rows(rows if found is None else rows.take(found), indices[out])
            return
        cells = np.empty((len(rows), modes + 1), np.int32)
        write_rows(rows, cells)
        cells = cells.repeat(len(header), axis=0)
        cells[:, -1] = np.tile(header.astype(np.int32), len(rows))
        indices[out] = cells if found is None else cells.take(found, axis=0)

    each_of(write, list(zip(runs_of(*grid.shape), pairwise(ends), strict=True)))
    return indices, values


def _without_repeats(
    table: Table,
    axes: list[Axis],
    indices: Indices,
    values: Floats,
    keys: Indices,
    rows: Indices,
    decisions: Decisions,
) -> Entries:
    again = np.flatnonzero(keys[1:] == keys[:-1]) + 1
    first = again[rows[again].argmin()]
    place, count = table.place(rows[keys == keys[first]]), len(np.unique(keys[again]))
    others = f", and of {counted(count - 1, 'more cell')} elsewhere" if count > 1 else ""
    problem = f"There are several values of one cell ({_cell(axes, indices[first])}) on {place}{others}."
    clocks = [note for mode, axis in enumerate(axes) for note in _repeated_hours(axis, indices[again, mode])]
    rule = decisions.given.repeated
    if rule is None:
        raise repeat_question(" ".join([problem, *clocks[:1]]))
    for note in (f"{problem} They are combined by the rule '{rule}'.", *clocks):
        decisions.note(note)
    starts, values = combined(keys, values, rule)
    if (infinite := np.isinf(values)).any():
        raise InputError(f"The {rule} at {_cell(axes, indices[starts[infinite.argmax()]])} is infinite.")
    return indices[starts], values


def _cell(axes: list[Axis], cell: Integers) -> str:
    return ", ".join(index_text(axis, index) for axis, index in zip(axes, cell, strict=True))


def _repeated_hours(axis: Axis, indices: Indices) -> list[str]:
    """Notes on the local times that came twice, if all that did are at a clock change."""
    if (
        axis.labels is None
        or axis.labels.dtype.kind != "M"
        or UTC_OFFSET in {*axis.annotations, *axis.attributes}
    ):
        return []
    times = axis.labels[np.unique(indices)]
    if not (np.diff(axis.labels) <= HOUR).any() or not when_clocks_change(times).all():
        return []
    return [clock_note(hour + HOUR, -HOUR) for hour in np.unique(times.astype("M8[h]"))]
