"""A table that names cells by their labels, one to a row."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tcgui.data.axis import Axis, time_texts
from tcgui.data.cells import Indices, Integers
from tcgui.data.clock import UTC_OFFSET, offset_durations
from tcgui.data.naming import indices_of, listing
from tcgui.data.observations import Observations
from tcgui.data.unfolding import WholeMode, folded_cells, whole_modes
from tcgui.errors import AmbiguousInputError, InputError
from tcgui.files.tables.column import Column
from tcgui.files.tables.dates import stamps
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.loading import loading
from tcgui.files.tables.options import TableOptions
from tcgui.files.tables.own_exports import unguarded
from tcgui.files.tables.table import Table
from tcgui.progress import finish


def read_cells(path: Path, observations: Observations) -> Indices:
    """It has a column named after each mode, or no header and the modes in order.

    Folded modes may be given as the one that they were made of.
    """
    as_they_are = [WholeMode(axis, (mode,)) for mode, axis in enumerate(observations.axes)]
    ways = (as_they_are, whole_modes(observations.axes))
    try:
        table = _loaded(path, None)
    except AmbiguousInputError:
        table = _loaded(path, 0)
    for modes in ways:
        if all(table.find(mode.axis.name) for mode in modes):
            return _cells(table, modes, [table.column(mode.axis.name) for mode in modes])
    names = [axis.name for axis in observations.axes]
    for modes in ways:
        if len(table.columns) == len(modes) and not any(map(table.find, names)):
            table = _loaded(path, 0)
            return _cells(table, modes, list(table.columns))
    absent = listing([repr(name) for name in names if not table.find(name)])
    raise InputError(f"A list of cells needs a column for each mode, and {path.name} has none for {absent}.")


def _loaded(path: Path, header_line: int | None) -> Table:
    return finish(loading([path], Decisions(TableOptions(header_line=header_line))))


def _cells(table: Table, modes: list[WholeMode], columns: list[Column]) -> Indices:
    found = [
        _indices(table, unguarded(column), mode.axis) for mode, column in zip(modes, columns, strict=True)
    ]
    return folded_cells(modes, np.column_stack(found))


def _indices(table: Table, column: Column, axis: Axis) -> Integers:
    coded = column.coded
    texts = _as_times(table, column, axis) if np.asarray(axis.labels).dtype.kind == "M" else coded.texts
    try:
        return indices_of(axis, texts)[coded.codes]
    except InputError as error:
        unknown = np.isin(texts, axis.texts, invert=True)
        raise InputError(f"{error} See {table.place(coded.first_row(int(unknown.argmax())))}.") from None


def _as_times(table: Table, column: Column, axis: Axis) -> Sequence[str]:
    """The labels in the spelling of the axis, and on its clock."""
    coded = column.coded
    try:
        found = stamps(
            coded.texts, lambda code: table.quote(column, coded.first_row(code)), Decisions(TableOptions())
        )
    except AmbiguousInputError as error:
        raise InputError(f"{error.question} Write the dates of the list as year-month-day.") from None
    if found is None:
        return coded.texts
    times = found.wall
    if found.offsets is not None:
        own = offset_durations(np.array([axis.attributes.get(UTC_OFFSET, "+00")], str))
        times = times - found.offsets + own if UTC_OFFSET in {*axis.attributes, *axis.annotations} else times
    elif UTC_OFFSET in axis.annotations:
        raise InputError(f"The clocks change within {axis.name!r}, so each listed time needs its UTC offset.")
    return list(time_texts(times).tolist())
