"""The cells of a table that have a value, each once and in order."""

from __future__ import annotations

import math

import numpy as np

from tcgui.data.axis import Axis
from tcgui.data.cells import Floats, Indices, Integers, Shape, are_in_order, cell_keys, sorted_keys, unravel
from tcgui.data.clock import HOUR, UTC_OFFSET, clock_note, when_clocks_change
from tcgui.data.repeats import combined, repeat_question
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.table import Table
from tcgui.files.tables.threads import CELLS_AT_ONCE, gathered, in_runs
from tcgui.wording import counted

_WELL_FILLED = 2


def entries_of(
    table: Table, axes: list[Axis], columns: list[Integers], grid: Floats, decisions: Decisions
) -> tuple[Indices, Floats]:
    """`grid` has a row of values for each of the table's, and `columns` their indices in each mode."""
    shape, indices, values = tuple(axis.size for axis in axes), _cells(columns, grid.shape), grid.ravel()
    present = ~np.isnan(values)
    if not present.all():
        indices, values = indices.compress(present, axis=0), values[present]
    if all(in_runs(lambda run: are_in_order(indices[run.start : run.stop + 1], shape), len(indices))):
        return indices, values
    is_dense = math.prod(shape) <= _WELL_FILLED * len(values)
    if is_dense and (placed := _placed(indices, values, shape)) is not None:
        return indices, placed
    keys, order = sorted_keys(cell_keys(indices, shape))
    values = gathered(values, order)
    if keys.dtype == np.int64:
        # Working the cells out from their keys is quicker than fetching them from all over memory.
        in_runs(lambda run: unravel(keys[run], shape, indices[run]), len(keys))
    else:
        indices = gathered(indices, order)
    if not (keys[1:] == keys[:-1]).any():
        return indices, values
    rows = np.flatnonzero(present)[order] // grid.shape[1]
    return _without_repeats(table, axes, indices, values, keys, rows, decisions)


def _cells(columns: list[Integers], layout: Shape) -> Indices:
    """The indices of each cell of the table, row by row."""
    indices = np.empty((*layout, len(columns)), np.int32)

    def place(rows: slice) -> None:
        for mode, column in enumerate(columns):
            indices[rows, :, mode] = column[rows]

    in_runs(place, layout[0], CELLS_AT_ONCE // layout[1] + 1)
    return indices.reshape(-1, len(columns))


def _placed(indices: Indices, values: Floats, shape: Shape) -> Floats | None:
    """The values in order, with `indices` overwritten to match, or None if a cell comes twice.

    Going by way of the whole tensor is quicker than sorting.
    """
    tensor = np.empty(math.prod(shape))
    in_runs(lambda run: tensor[run].fill(np.nan), len(tensor))
    in_runs(lambda run: tensor.put(cell_keys(indices[run], shape), values[run]), len(values))
    keys = np.flatnonzero(~np.isnan(tensor))
    if len(keys) < len(values):
        return None
    in_runs(lambda run: unravel(keys[run], shape, indices[run]), len(keys))
    return gathered(tensor, keys)


def _without_repeats(
    table: Table,
    axes: list[Axis],
    indices: Indices,
    values: Floats,
    keys: Indices,
    rows: Indices,
    decisions: Decisions,
) -> tuple[Indices, Floats]:
    again = np.flatnonzero(keys[1:] == keys[:-1]) + 1
    first = again[rows[again].argmin()]
    cell = ", ".join(f"{axis.name} {axis.label(i)}" for axis, i in zip(axes, indices[first], strict=True))
    place, count = table.place(rows[keys == keys[first]]), len(np.unique(keys[again]))
    others = f", and of {counted(count - 1, 'more cell')} elsewhere" if count > 1 else ""
    problem = f"There are several values of one cell ({cell}) on {place}{others}."
    clocks = [note for mode, axis in enumerate(axes) for note in _repeated_hours(axis, indices[again, mode])]
    rule = decisions.given.repeated
    if rule is None:
        raise repeat_question(" ".join([problem, *clocks[:1]]))
    for note in (f"{problem} They are combined by the rule '{rule}'.", *clocks):
        decisions.note(note)
    starts, values = combined(keys, values, rule)
    return indices[starts], values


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
