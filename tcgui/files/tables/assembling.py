"""The tensor that a table's modes and values make."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tcgui.data.axis import Attributes
from tcgui.data.cells import Floats
from tcgui.data.folding import fold_times
from tcgui.data.layout import TableLayout
from tcgui.data.observations import Observations, checked_shape, is_coded
from tcgui.errors import InputError
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.entries import entries_of
from tcgui.files.tables.modes import header_mode, row_modes
from tcgui.files.tables.numbers import Mark
from tcgui.files.tables.roles import Roles
from tcgui.files.tables.table import Table
from tcgui.files.tables.values import decimal_mark, measurements
from tcgui.limits import require_memory
from tcgui.progress import Progress, Task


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
    positions = None
    if is_wide or is_series:
        axis, positions = header_mode(roles, mark, decisions)
        axes.append(axis)
    shape = checked_shape([axis.size for axis in axes])
    entries = entries_of(table, axes, columns, positions, values, decisions)
    unit = roles.values[0].unit
    attributes: Attributes = {"units": unit} if unit and not is_wide else {}
    names = tuple(column.name for column in table.columns if column in roles.modes or column in roles.labels)
    layout = TableLayout(axes[-1].name if is_wide else None, names)
    name = "value" if is_wide or not roles.values[0].is_named else roles.values[0].name
    observations = Observations.of_clean_entries(
        *entries, shape=shape, axes=tuple(axes), name=name, attributes=attributes, layout=layout
    )
    if decisions.given.fold:
        yield Progress("Folding the times", 0.85)
        folded = fold_times(observations, decisions.given.fold, decisions.given.repeated)
        observations = folded.observations
        for note in folded.notes:
            decisions.note(note)
    return _without_last_mode(observations) if is_series else observations


def _values(table: Table, roles: Roles, mark: Mark, missing: Sequence[float], decisions: Decisions) -> Floats:
    """A column for each value column."""
    values = measurements(table, roles.values, mark, decisions)
    if not missing:
        return values
    coded = is_coded(values, missing)
    decisions.note(f"Values read as missing because they equal a given code: {coded.sum():,}.")
    return np.where(coded, np.nan, values)


def _without_last_mode(observations: Observations) -> Observations:
    """A single series has a mode for its one column only until it is folded."""
    return replace(
        observations,
        indices=observations.indices[:, :-1],
        shape=observations.shape[:-1],
        axes=observations.axes[:-1],
    )
