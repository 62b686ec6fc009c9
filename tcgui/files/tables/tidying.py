"""Leaving out the rows and columns of a table that are not data, and saying so."""

from __future__ import annotations

import operator
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np
import pyarrow as pa

from tcgui.data.cells import Flags
from tcgui.errors import InputError
from tcgui.files.tables.column import Column, distinct_names
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.labels import usual_name
from tcgui.files.tables.numbers import is_numeric
from tcgui.files.tables.table import Table
from tcgui.files.tables.totals import summary_rows

_FOOTNOTE = re.compile(r"(?i)```|[#*©\x1a]|(sources?|notes?|generated|exported|copyright)\b|\(\d+ rows")
_CAPTIONED = re.compile(r"(?i)(sources?|notes?) ?:|©")
_MOST_FOOTNOTES = 30


def tidied(table: Table, decisions: Decisions, caption: str = "") -> Table:
    """`caption` stood above the header."""
    columns = tuple(column for column in table.columns if column.is_named or not _is_empty(column))
    if not columns:
        raise InputError(f"{table.sources[0]} holds no table.")
    table = replace(table, columns=columns)
    table = _without_blank_rows_and_headers(table, caption, decisions)
    if len(table) == 0:
        raise InputError(f"{table.sources[0]} has column names but no rows.")
    end = _end_of_data(table)
    if end < len(table):
        decisions.note(f"Left out as notes below the table: {table.place(np.arange(end, len(table)))}.")
        table = table.keeping(np.arange(len(table)) < end)
    if not (flagged := summary_rows(table)).any():
        return table
    totals = np.flatnonzero(flagged)
    decisions.note(f"Left out as {'rows' if len(totals) > 1 else 'a row'} of totals: {table.place(totals)}.")
    return table.keeping(~flagged)


def _without_blank_rows_and_headers(table: Table, caption: str, decisions: Decisions) -> Table:
    blank = _rows_of(table, [""] * len(table.columns))
    table = table.keeping(~blank) if blank.any() else table
    headers = _rows_of(table, [column.name if column.is_named else "" for column in table.columns])
    if not headers.any():
        return table
    decisions.note(f"Left out as the header again: {table.place(np.flatnonzero(headers))}.")
    if caption:
        table, headers = _with_block_names(table, headers, caption, decisions)
    return table.keeping(~headers)


def _with_block_names(table: Table, headers: Flags, first: str, decisions: Decisions) -> tuple[Table, Flags]:
    """Blocks under captions of their own make a mode. Also gives the rows of headers and captions."""
    rows = np.flatnonzero(headers) - 1
    captions = [first, *(table.columns[0].text(row) for row in rows.clip(0).tolist())]
    are_alone = rows[0] >= 0 and all(column.holds("")[rows].all() for column in table.columns[1:])
    if not are_alone:
        return table, headers
    decisions.note(f"Read as the captions of blocks: the title, and {table.place(rows)}.")
    (name,) = distinct_names([usual_name(captions, "block")], [column.name for column in table.columns])
    blocks = Column(name, pa.array(captions).take(headers.cumsum()), is_mode=True)
    columns = (table.columns[0], blocks, *table.columns[1:]) if len(set(captions)) > 1 else table.columns
    return replace(table, columns=columns), headers | np.roll(headers, -1)


def _is_empty(column: Column) -> bool:
    return not any(text.strip() for text in column.sample.to_pylist()) and not any(column.coded.texts)


def _rows_of(table: Table, texts: list[str]) -> Flags:
    """The rows that hold exactly these texts."""
    pairs = sorted(zip(table.columns, texts, strict=True), key=lambda pair: not pair[0].is_coded)
    held = accumulate((column.holds(text) for column, text in pairs), operator.and_)
    for found in held:
        if not found.any():
            break
    return np.asarray(found)


def is_remark(cells: Sequence[str]) -> bool:
    """A note that its own commas have cut into several cells."""
    is_sentence = len(cells[0].split()) > 2 and not any(is_numeric(cell.strip()) for cell in cells[1:])
    return is_sentence or bool(_CAPTIONED.match(cells[0]))


def _end_of_data(table: Table) -> int:
    """Notes have one cell, and come after a blank line or begin as notes do."""
    end = len(table)
    columns = [table.columns[0], *(column for column in table.columns[1:] if not column.is_mode)]
    for row in range(len(table) - 1, max(0, len(table) - _MOST_FOOTNOTES), -1):
        is_cut = any(column.text(row) for column in columns[1:])
        if len(table.columns) < 2 or (is_cut and not _is_remark(columns, row)):
            break
        if table.lines[row] > table.lines[row - 1] + 1 or _FOOTNOTE.match(table.columns[0].text(row)):
            end = row
    return end


def _is_remark(columns: list[Column], row: int) -> bool:
    """With words such as `n/a` for its values, or a caption like those above it, a row is data."""
    first, start = columns[0].text(row), columns[0].text(0)
    if _CAPTIONED.match(first):
        return not _CAPTIONED.match(start)
    return len(first.split()) > 2 and not columns[-1].text(row) and is_remark([c.text(row) for c in columns])
