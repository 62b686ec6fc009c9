"""A header of two rows, as pivot tables have: each group of columns repeats the same names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from tcgui.data.cells import Integers
from tcgui.data.naming import listing
from tcgui.files.tables.cells import chained
from tcgui.files.tables.column import Column, distinct_names
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.header import Header
from tcgui.files.tables.labels import usual_name
from tcgui.files.tables.profile import holds_numbers
from tcgui.files.tables.table import Table
from tcgui.files.tables.totals import names_total


def ungrouped(table: Table, header: Header, decisions: Decisions) -> Table:
    """Each row becomes one for each group, with a column that names it, so that the groups make a mode."""
    cells = [(column, header.grouped.get(column.name)) for column in table.columns]
    totals = [column for column, place in cells[1:] if place is None and names_total(column.name)]
    leading = [column for column, place in cells if place is None and column not in totals]
    grid = {place: column for column, place in cells if place is not None}
    groups, names = (list(dict.fromkeys(place[level] for place in grid)) for level in (0, 1))
    is_regular = min(len(groups), len(names)) > 1 and len(groups) * len(names) <= 2 * len(grid)
    if not is_regular or tuple(leading) != table.columns[: len(leading)] or not leading:
        return table
    if not all(any(holds_numbers(grid[g, name]) for g in groups if (g, name) in grid) for name in names):
        return table
    rows, which = np.divmod(np.arange(len(table) * len(groups)), len(groups))
    taken = [column.name for column in leading]
    title, *titles = distinct_names([header.group_name or usual_name(groups, "group"), *names], taken)
    columns = [replace(column, cells=column.cells.take(rows)) for column in leading]
    columns.append(Column(title, pa.array(groups).take(which), is_mode=True))
    for name, own in zip(names, titles, strict=True):
        parts = [grid.get((group, name)) for group in groups]
        columns.append(_interleaved(own, parts, which * len(table) + rows))
    decisions.note(f"The groups of columns are read as one more mode, {title!r}.")
    if totals:
        decisions.note(f"Left out as columns of totals: {listing([repr(c.name) for c in totals])}.")
    return replace(table, columns=tuple(columns), lines=table.lines[rows])


def _interleaved(name: str, parts: Sequence[Column | None], order: Integers) -> Column:
    model = next(part for part in parts if part is not None)
    cells = chained([None if part is None else part.cells for part in parts], [len(model)] * len(parts))
    return replace(model, name=name, cells=cells.take(order))
