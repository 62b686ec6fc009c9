"""The tensor that a table's modes and values make."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tcgui.data.axis import Attributes, Axis
from tcgui.data.cells import Floats, Indices, cell_keys
from tcgui.data.clock import HOUR, UTC_OFFSET, clock_note, when_clocks_change
from tcgui.data.folding import fold
from tcgui.data.layout import TableLayout
from tcgui.data.observations import Observations, checked_shape
from tcgui.data.repeats import combined, repeat_question, sorted_keys
from tcgui.errors import InputError
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.modes import header_mode, row_modes
from tcgui.files.tables.numbers import Mark
from tcgui.files.tables.roles import Roles
from tcgui.files.tables.table import Table
from tcgui.files.tables.values import decimal_mark, measurements
from tcgui.limits import require_memory
from tcgui.progress import Progress, Task, check_cancelled


def assembling(
    table: Table, roles: Roles, missing: Sequence[float], decisions: Decisions
) -> Task[Observations]:
    is_wide, is_series = len(roles.values) > 1, len(roles.values) == len(roles.modes) == 1
    if is_series and not decisions.given.fold:
        raise InputError(
            f"{table.sources[0]} holds one series, of {roles.values[0].name!r} by {roles.modes[0].name!r}, "
            "and a tensor needs two modes. Name more with the option 'modes', or use 'fold' on timestamps."
        )
    count = len(table) * len(roles.values)
    require_memory(count * (8 * len(roles.modes) + 48), f"Holding {count:,} values")
    mark = decimal_mark(table, roles.values, decisions)
    yield Progress("Reading the labels", 0.0)
    axes, columns = map(list, zip(*row_modes(table, roles, mark, decisions), strict=True))
    yield Progress("Reading the values", 0.2)
    values = _values(table, roles, mark, missing, decisions)
    yield Progress("Placing the values", 0.5)
    columns = [column[:, None] for column in columns]
    if is_wide or is_series:
        axis, positions = header_mode(roles, mark, decisions)
        axes.append(axis)
        columns.append(positions)
    shape = checked_shape([axis.size for axis in axes])
    indices = np.empty((*values.shape, len(shape)), np.int32)
    for mode, column in enumerate(columns):
        indices[..., mode] = column
    cells, entries = _entries(table, axes, indices.reshape(-1, len(shape)), values.ravel(), decisions)
    unit = roles.values[0].unit
    attributes: Attributes = {"units": unit} if unit and not is_wide else {}
    names = tuple(column.name for column in table.columns if column in roles.modes or column in roles.labels)
    layout = TableLayout(axes[-1].name if is_wide else None, names)
    name = "value" if is_wide or not roles.values[0].is_named else roles.values[0].name
    cells.flags.writeable = entries.flags.writeable = False
    yield Progress("Checking the tensor", 0.85)
    observations = _folded(
        Observations(cells, entries, shape, tuple(axes), name, attributes, (), layout), decisions
    )
    return _without_last_mode(observations) if is_series else observations


def _values(table: Table, roles: Roles, mark: Mark, missing: Sequence[float], decisions: Decisions) -> Floats:
    """A column for each value column."""
    columns = [measurements(table, column, mark, decisions) for column in roles.values]
    values = np.column_stack(columns) if len(columns) > 1 else columns[0][:, None]
    if not missing:
        return values
    # A column of single precision holds a code such as -999.9 only roughly.
    coded = np.isin(values, [*missing, *np.clip(missing, -3.4028235e38, 3.4028235e38).astype(np.float32)])
    decisions.note(f"Values read as missing because they equal a given code: {coded.sum():,}.")
    return np.where(coded, np.nan, values)


def _entries(
    table: Table, axes: list[Axis], indices: Indices, values: Floats, decisions: Decisions
) -> tuple[Indices, Floats]:
    """The cells that have a value, each once and in C order. They are given row by row."""
    present = ~np.isnan(values)
    if not present.all():
        indices, values = indices.compress(present, axis=0), values[present]
    keys = cell_keys(indices, tuple(axis.size for axis in axes))
    if (keys[1:] > keys[:-1]).all():
        return indices, values
    check_cancelled()
    keys, order = sorted_keys(keys)
    check_cancelled()
    indices, values = indices.take(order, axis=0), values[order]
    if not (keys[1:] == keys[:-1]).any():
        return indices, values
    rows = np.flatnonzero(present)[order] // (len(present) // len(table))
    return _without_repeats(table, axes, indices, values, keys, rows, decisions)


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
    others = f", and of {count - 1:,} more {'cells' if count > 2 else 'cell'} elsewhere" if count > 1 else ""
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


def _folded(observations: Observations, decisions: Decisions) -> Observations:
    given = decisions.given
    if given.fold is None:
        return observations
    timed = [axis for axis in observations.axes if axis.labels is not None and axis.labels.dtype.kind == "M"]
    if not timed:
        raise InputError("The option 'fold' needs a mode of dates or times, and the table has none.")
    folded = fold(observations, max(timed, key=lambda axis: axis.size).name, given.fold, given.repeated)
    for note in folded.notes:
        decisions.note(note)
    return folded.observations


def _without_last_mode(observations: Observations) -> Observations:
    """A single series has a mode for its one column only until it is folded."""
    return replace(
        observations,
        indices=observations.indices[:, :-1],
        shape=observations.shape[:-1],
        axes=observations.axes[:-1],
    )
