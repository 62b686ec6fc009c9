"""The measurements in a table's value columns."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tcgui.data.cells import Floats
from tcgui.errors import AmbiguousInputError, InputError
from tcgui.files.tables.cells import as_text, chunks_of, flags, may_hold
from tcgui.files.tables.column import Column
from tcgui.files.tables.decisions import Decisions
from tcgui.files.tables.numbers import (
    SYMBOLS,
    TWO_WAY,
    Mark,
    censoring,
    evident_marks,
    is_missing,
    number,
    plain_numbers,
)
from tcgui.files.tables.table import Table
from tcgui.files.tables.threads import CELLS_AT_ONCE, in_runs
from tcgui.progress import check_cancelled

_COLUMNS_SAMPLED = 20
_CENSORED_CHOICES: dict[str, object] = {
    "It is missing": "missing",
    "Take the limit": "limit",
    "Take half of a lower limit": "half",
}


def decimal_mark(table: Table, columns: Sequence[Column], decisions: Decisions) -> Mark:
    """The mark that the numbers show. Where only ones such as 1,234 have a mark, it is asked."""
    if decisions.given.decimal:
        return decisions.given.decimal
    typed = [column for column in columns if column.holds_text]
    marks = evident_marks([text for each in typed[:_COLUMNS_SAMPLED] for text in each.sample.to_pylist()])
    # Semicolons are what spreadsheets write where the comma is the decimal mark.
    doubted = ".," if marks or decisions.options.delimiter == "semicolon" else ","
    if len(marks) != 1 and (example := _two_way_number(typed, doubted)):
        marks = evident_marks([text for column in typed for text in column.coded.texts])
        if len(marks) != 1:
            raise _mark_question(table, *example)
    mark: Mark = "comma" if marks == {"comma"} else "point"
    if typed:
        decisions.guessed["decimal"] = mark
    return mark


def measurements(table: Table, columns: Sequence[Column], mark: Mark, decisions: Decisions) -> Floats:
    """A number for each row and column, NaN where there is none."""
    grid = np.empty((len(table), len(columns)))

    def unread(places: slice) -> list[int]:
        chosen = range(places.start, places.stop)
        if len(chosen) > 1 and (block := _at_once(columns[places], mark)) is not None:
            grid[:, places] = block
            return []
        return [at for at in chosen if plain_numbers(columns[at].cells, mark, grid[:, at]) is None]

    # The cores share the rows of a long table, and the columns of a short one.
    for at in chain(*in_runs(unread, len(columns), len(table) if len(table) <= CELLS_AT_ONCE else 1)):
        _check_one_mark(table, columns[at], mark, decisions)
        grid[:, at] = _spelled_out(table, columns[at], mark, decisions)
    if any(in_runs(lambda rows: np.isinf(grid[rows]).any(), *grid.shape)):
        row, place = divmod(int(np.isinf(grid).argmax()), len(columns))
        value = table.quote(columns[place], row)
        raise InputError(f"The value {value} is infinite. Correct it, or leave it blank.")
    return grid


def _at_once(columns: Sequence[Column], mark: Mark) -> Floats | None:
    """Short columns are read together, since each call to Arrow has a cost of its own."""
    if len({column.cells.type for column in columns}) > 1 or columns[0].is_coded:
        return None
    cells = pa.concat_arrays([chunk for column in columns for chunk in chunks_of(column.cells)])
    numbers = plain_numbers(cells, mark)
    return None if numbers is None else numbers.reshape(len(columns), -1).T


def _check_one_mark(table: Table, column: Column, mark: Mark, decisions: Decisions) -> None:
    """The mark was guessed from a sample, and two exports may have been joined."""
    if not evident_marks(column.coded.texts) - {mark}:
        return
    if example := _two_way_number([column], "." if mark == "comma" else ","):
        if not decisions.given.decimal:
            raise _mark_question(table, *example)
        decisions.note(f"The decimal mark varies. Read as thousands: {table.quote(*example)}, and its like.")


def _mark_question(table: Table, column: Column, row: int) -> AmbiguousInputError:
    question = f"Is the mark of {table.quote(column, row)} a decimal one, or between thousands?"
    choices: dict[str, object] = {"1.5 is one and a half": "point", "1,5 is one and a half": "comma"}
    return AmbiguousInputError(question, "decimal", choices)


def _two_way_number(columns: Sequence[Column], marks: str) -> tuple[Column, int] | None:
    for column in columns:
        check_cancelled()
        if not may_hold(column.cells, marks):
            continue
        found = flags(pc.match_substring_regex(as_text(column.cells), TWO_WAY.replace("[.,]", f"[{marks}]")))
        if found.any():
            return column, int(found.argmax())
    return None


def _spelled_out(table: Table, column: Column, mark: Mark, decisions: Decisions) -> Floats:
    coded, given = column.coded, decisions.given
    values = np.full(len(coded), np.nan)
    censored: list[int] = []
    worded: list[int] = []
    symbols: dict[str, int] = {}
    for code, text in enumerate(coded.texts):
        if code % 4096 == 0:
            check_cancelled()
        if (value := number(text, mark)) is not None:
            values[code] = value
            if value:
                symbols.setdefault(next((symbol for symbol in SYMBOLS if symbol in text), ""), code)
        elif limit := censoring(text):
            censored.append(code)
            if given.censored != "missing":
                share = 0.5 if given.censored == "half" and limit[0] else 1.0
                values[code] = share * (number(limit[1], mark) or 0.0)
        elif not is_missing(text):
            worded.append(code)

    def places(codes: list[int]) -> str:
        rows = np.flatnonzero(np.isin(coded.codes, codes))
        others = f" (and others on {table.place(rows[1:])})" if len(rows) > 1 else ""
        return table.quote(column, int(rows[0])) + others

    # 12% beside 0.12, or dollars beside euros, are not on one scale.
    if len(symbols.keys() - {""}) > 1 or symbols.keys() >= {"", "%"}:
        first, second = (table.quote(column, coded.first_row(code)) for code in list(symbols.values())[:2])
        raise InputError(f"The values {first} and {second} are in different units.")
    if censored and given.censored is None:
        question = f"The value {places(censored)} is only a limit. How should it be read?"
        raise AmbiguousInputError(question, "censored", _CENSORED_CHOICES)
    if worded and given.text_values is None:
        question = f"The value {places(worded)} is not a number."
        raise AmbiguousInputError(question, "text_values", {"Read such text as missing": "missing"})
    if censored:
        reading = {"limit": "the limit", "half": "half of a lower limit"}.get(str(given.censored), "missing")
        decisions.note(f"Read as {reading}: {places(censored)}.")
    if worded:
        decisions.note(f"Read as missing: {places(worded)}.")
    return values[coded.codes]
