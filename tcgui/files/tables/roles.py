"""Which columns are modes, which are values, and which are further labels of a mode."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tcgui.errors import InputError
from tcgui.files.tables.column import Column, loosely, words_of
from tcgui.files.tables.dates import is_date, time_of_day
from tcgui.files.tables.keys import NEARLY, KeySearch, depends
from tcgui.files.tables.numbers import plain_numbers
from tcgui.files.tables.profile import (
    holds_numbers,
    is_counter,
    is_empty,
    is_headed_by_label,
    numbers_are_labels,
    sampled_numbers,
)
from tcgui.files.tables.table import Table
from tcgui.files.tables.totals import without_summary_columns

_FEW_ROWS = 20


@dataclass(frozen=True, eq=False)
class Roles:
    modes: Sequence[Column]
    values: Sequence[Column]
    labels: dict[Column, Column]
    """Each column that depends on one mode, and that mode."""
    counters: Sequence[Column] = ()


def roles_of(table: Table, mode_names: Sequence[str], value_names: Sequence[str]) -> Roles:
    modes = [table.column(name) for name in mode_names]
    values = [table.column(name) for name in value_names]
    if len({*modes, *values}) < len(modes) + len(values):
        twice = next(column for column in modes + values if (modes + values).count(column) > 1)
        raise InputError(f"Column {twice.name!r} is named twice among the modes and the values.")
    taken = {*modes, *values}
    free = [column for column in table.columns if column not in taken]
    numeric = [column for column in free if not column.is_mode and holds_numbers(column)]
    first = table.columns[1 if table.stack else 0]
    counters = (
        [first] if first in numeric[:-1] + numeric * bool(values) and is_counter(first, table.starts) else []
    )
    measured = [column for column in numeric if column not in counters and not _names_things(column, table)]
    if not values and not measured:
        measured = numeric[-1:]
    if not values and not measured:
        raise InputError(f"No column of {table.sources[0]} holds numbers that could be the values.")
    if not modes:
        modes = _guessed_modes(table, free, measured, counters, len(values))
    rest = [column for column in free if column not in modes and column not in counters]
    labels = label_columns(table, rest, modes, set() if values else set(measured))
    if not values:
        values = _guessed_values(rest, [column for column in measured if column not in modes], labels)
        if not values:
            raise InputError(f"Beside the modes, no column of {table.sources[0]} holds numbers.")
    labels = {column: mode for column, mode in labels.items() if column not in set(values)} if labels else {}
    return Roles(modes, values, labels, [column for column in counters if column not in modes])


def label_columns(
    table: Table, columns: Sequence[Column], modes: Sequence[Column], measured: set[Column]
) -> dict[Column, Column]:
    """The columns that depend on one mode. It takes more to believe that of one that may be `measured`."""
    labels = {}
    last_mode = max((table.columns.index(mode) for mode in modes if mode in table.columns), default=0)
    leading = set(table.columns[:last_mode])
    repeating = [mode for mode in modes if 2 * len(mode.coded) <= len(table)]
    for column in columns:
        if column not in measured:
            coded = column.coded.respelled([loosely(text) for text in column.coded.texts])
            owners = (mode for mode in modes if any(coded.texts) and depends(coded.codes, mode.coded.codes))
        elif repeating and not is_headed_by_label(column) and not np.isnan(sampled_numbers(column)).any():
            starts = _starts(column)
            owners = (
                mode
                for mode in repeating
                if (column in leading or (3 * len(mode.coded) <= len(table) and not table.stack))
                and all(depends(start.coded.codes, mode.coded.codes[: len(start)]) for start in starts)
                and (len(column.coded) > 1 or column in leading)
            )
        else:
            continue
        if owner := next(owners, None):
            labels[column] = owner
    return labels


def _starts(column: Column) -> list[Column]:
    """Ever more of its rows. Coding all of a column of measurements is slow, and a start often suffices."""
    return [*(column.start(rows) for rows in (2000, 20_000, 200_000) if rows < len(column)), column]


def _names_things(column: Column, table: Table) -> bool:
    is_corner = column is table.columns[1 if table.stack else 0] and table.columns[-1].is_named
    return (is_corner and not column.is_named) or numbers_are_labels(column)


def _guessed_modes(
    table: Table, free: list[Column], measured: list[Column], counters: list[Column], value_count: int
) -> list[Column]:
    search, rows = KeySearch(len(table)), len(table)
    sources, excluded = [column for column in free if column is table.stack], {*measured, *counters}
    labels = [column for column in free if column not in excluded and _labels_rows(column)]
    # A column with a label of its own for every row is a mode only if the others cannot be.
    unique = [
        c
        for c in labels
        if c not in sources and not _is_time(c.text(0)) and search.count([*sources, c]) == rows
    ]
    # A flag or a remark after the values would tell a few repeated rows apart, and hide them.
    before = [
        c for c in labels if c not in unique and (not measured or free.index(c) < free.index(measured[0]))
    ]
    if len(before) > 1 and len(before) + len(unique) < len(labels) and search.suffices(before):
        labels = [column for column in labels if column in before or column in unique]
    numeric = [column for column in measured if column.is_named is False or not is_headed_by_label(column)]
    spare = 0 if value_count or len(numeric) < len(measured) else 1
    texts = [column for column in labels if column not in sources]
    if texts and measured and free.index(measured[0]) < free.index(texts[0]) and texts[-1] is free[-1]:
        numeric.reverse()

    def finished(key: list[Column]) -> tuple[list[Column], bool]:
        """The key pruned, and whether there is one value column."""
        is_long = (value_count or sum(column not in key for column in measured)) == 1
        return sorted(search.pruned(key, 1 + is_long), key=free.index), is_long

    if (
        labels == sources
        and not counters
        and len(numeric) == len(measured)
        and search.is_listing(numeric, spare)
    ):
        return finished([*sources, *numeric[: len(numeric) - spare]])[0]
    key, is_long = finished(search.extended([c for c in labels if c not in unique], numeric, spare))
    own = [column for column in key if column not in sources]
    is_key = search.count(key) >= NEARLY * rows
    first = table.columns[len(sources)]
    if not counters and not unique and first in measured[:-1] and _runs_one_way(first, table):
        unique = [first] * (not labels or labels == sources)
    if not unique and not counters:
        return key if own and (is_key or is_long or set(own) & set(labels)) else [*sources, table.positions]
    by_labels = bool(own) and set(own) <= set(labels)
    is_enough = len(own) > 1 or (by_labels and not unique and len(key) > is_long)
    # In a few rows, counts can tell them apart by chance.
    is_enough &= by_labels or not unique or rows >= min(search.cells(key), _FEW_ROWS)
    if is_enough and (
        (is_long and (by_labels or (is_key and not unique))) or (is_key and not search.is_sparse(key))
    ):
        return key
    return [*sources, (unique or counters)[0]]


def _is_time(text: str) -> bool:
    return is_date(text) or time_of_day(text) is not None


def _labels_rows(column: Column) -> bool:
    """A column of remarks is mostly blank. So is one of a pivot table, but that begins with a label."""
    coded = column.coded
    return not coded.has_blanks or coded.blank.mean() < 0.5 or (not coded.blank[0] and len(coded) > 2)


def _runs_one_way(column: Column, table: Table) -> bool:
    if not column.is_named or is_headed_by_label(column):
        return False
    for cells in (column.cells.slice(0, 100), column.cells):
        if (numbers := plain_numbers(cells)) is None or not np.isfinite(numbers).all():
            return False
        steps = np.delete(np.diff(numbers), [start - 1 for start in table.starts[1:] if start < len(cells)])
        if not ((steps > 0).all() or (steps < 0).all()):
            return False
    return True


def _guessed_values(rest: list[Column], measured: list[Column], labels: dict[Column, Column]) -> list[Column]:
    values = without_summary_columns([column for column in measured if column not in labels] or measured)
    # Beside a column called the value, constants describe it, as its number of decimals does.
    named = [column for column in values if words_of(column.name) in (["value"], ["obs", "value"])]
    if len(named) == 1 and all(len(column.coded) == 1 for column in values if column not in named):
        return named
    # In a wide table, a column with no measurement is a slice with none.
    chosen = set(values)
    return [
        column
        for column in rest
        if column in chosen
        or (column.is_named and (len(values) > 1 or is_headed_by_label(column)) and is_empty(column))
    ]
