"""Leaving out the rows and columns of a table that are not data, and saying so."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pyarrow as pa

from tcgui.data.cells import Flags
from tcgui.errors import InputError
from tcgui.files.tables.column import Column, distinct_names
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.footnotes import end_of_data
from tcgui.files.tables.labels import usual_name
from tcgui.files.tables.table import Table
from tcgui.files.tables.totals import summary_rows


def tidied(table: Table, decisions: Decisions, caption: str = "") -> Table:
    """`caption` stood above the header."""
    columns = tuple(column for column in table.columns if column.is_named or not _is_empty(column))
    if not columns:
        raise InputError(f"{table.sources[0]} holds no table.")
    table = replace(table, columns=columns)
    table = _without_blank_rows_and_headers(table, caption, decisions)
    if len(table) == 0:
        raise InputError(f"{table.sources[0]} has column names but no rows.")
    end = end_of_data(table)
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
    first, *others = sorted(zip(table.columns, texts, strict=True), key=lambda pair: not pair[0].is_coded)
    found = first[0].holds(first[1])
    for column, text in others:
        if not found.any():
            break
        found = found & column.holds(text)
    return found
