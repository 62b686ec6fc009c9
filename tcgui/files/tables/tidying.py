"""Leaving out the rows and columns of a table that are not data, and saying so."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from tcgui.data.cells import Flags
from tcgui.errors import InputError
from tcgui.files.tables.column import Column
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.numbers import is_numeric, number, plain_numbers
from tcgui.files.tables.table import Table

TOTAL = re.compile(r"(?i)((grand )?totals?|sum|summe|gesamt|totale?|all):?")
_FOOTNOTE = re.compile(r"(?i)```|[#*©\x1a]|(sources?|notes?|generated|exported|copyright)\b|\(\d+ rows")
_MOST_FOOTNOTES = 30


def tidied(table: Table, decisions: Decisions) -> Table:
    columns = tuple(column for column in table.columns if column.is_named or not _is_empty(column))
    if not columns:
        raise InputError(f"{table.sources[0]} holds no table.")
    table = replace(table, columns=columns)
    headers = _rows_of(table, [column.name if column.is_named else "" for column in columns])
    blank = _rows_of(table, [""] * len(columns))
    if (headers & ~blank).any():
        decisions.note(f"Left out as the header again: {table.place(np.flatnonzero(headers & ~blank))}.")
    table = table.keeping(~(blank | headers))
    if len(table) == 0:
        raise InputError(f"{table.sources[0]} has column names but no rows.")
    end = _end_of_data(table)
    if end < len(table):
        decisions.note(f"Left out as notes below the table: {table.place(np.arange(end, len(table)))}.")
    if end > 2 and _is_total(table, end - 1):
        end -= 1
        decisions.note(f"Left out as a row of totals: {table.place(end)}.")
    return table.keeping(np.arange(len(table)) < end) if end < len(table) else table


def _is_empty(column: Column) -> bool:
    return not any(text.strip() for text in column.sample.to_pylist()) and not any(column.coded.texts)


def _rows_of(table: Table, texts: list[str]) -> Flags:
    """The rows that hold exactly these texts."""
    found = np.ones(len(table), np.bool_)
    for column, text in sorted(zip(table.columns, texts, strict=True), key=lambda pair: not pair[0].is_coded):
        found &= column.holds(text)
        if not found.any():
            break
    return found


def _end_of_data(table: Table) -> int:
    """Notes have one cell, and come after a blank line or begin as notes do."""
    end = len(table)
    for row in range(len(table) - 1, max(0, len(table) - _MOST_FOOTNOTES), -1):
        if len(table.columns) < 2 or any(column.text(row) for column in table.columns[1:]):
            break
        if table.lines[row] > table.lines[row - 1] + 1 or _FOOTNOTE.match(table.columns[0].text(row)):
            end = row
    return end


def _is_total(table: Table, row: int) -> bool:
    """It says so, and either has no other label or adds up the rows above it."""
    cells = [(column, column.text(row)) for column in table.columns[:50]]
    worded = [(column, text) for column, text in cells if text and not is_numeric(text)]
    if len(worded) != 1 or not TOTAL.fullmatch(worded[0][1]):
        return False
    caption, text = worded[0]
    if caption.holds(text)[:row].any():
        return False
    for column, text in cells:
        if not text and (above := column.text(row - 1)) and not is_numeric(above):
            return True
        for mark in ("point", "comma"):
            total, parts = number(text, mark), plain_numbers(column.cells[:row], mark)
            if total is not None and parts is not None and np.isclose(np.nansum(parts), total, rtol=0.01):
                return True
    return False
