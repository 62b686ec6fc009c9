"""The rows and columns of a table that only sum up the others."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tcgui.data.cells import Flags, Floats
from tcgui.files.tables.column import Column
from tcgui.files.tables.numbers import Mark, is_missing, is_numeric, number, plain_numbers
from tcgui.files.tables.profile import sampled_numbers
from tcgui.files.tables.table import Table

_TOTAL = r"(?:grand |sub-?)?totals?|total général|sum|summe|(?:ins)?gesamt|(?:gesamt)?ergebnis|totale|totaal"
_CAPTION = re.compile(rf"(?i)(?:{_TOTAL}|all|(?P<mean>mean|average|avg\.?|mittelwert|moyenne)):?")
_GROUP_CAPTION = re.compile(rf"(?i)(.+) (?:{_TOTAL})|(?:{_TOTAL}) (.+)")
_MARKS: tuple[Mark, ...] = ("point", "comma")
_MOST_SUMMARIES = 3
_COLUMNS_PROBED = 50


def names_total(text: str) -> bool:
    return bool(_CAPTION.fullmatch(text) or _GROUP_CAPTION.fullmatch(text))


def summary_rows(table: Table) -> Flags:
    """A pivot table's subtotals, and totals or means above or below the data."""
    found = _subtotals(table)
    table = table.keeping(~found)
    rows = np.flatnonzero(~found) if found.any() else range(len(table))
    last = len(table) - 1
    captioned = 0
    while captioned < min(_MOST_SUMMARIES, last - 1) and _caption(table, last - captioned):
        captioned += 1
    for row in range(last, last - captioned, -1):
        # A label such as `All` may be data, and then counts among the rows that a total below it sums.
        found[rows[row]] = any(_sums_up(table, row, slice(end)) for end in {row, last - captioned + 1})
    if last > 2:
        found[rows[0]] = _sums_up(table, 0, slice(1, None))
    return found


def without_summary_columns(values: Sequence[Column]) -> list[Column]:
    """Without totals or means before or after the other value columns."""
    ends = {*values[:1], *values[-_MOST_SUMMARIES:]}
    captions = {column: caption for column in ends if (caption := _CAPTION.fullmatch(column.name))}
    if not captions or len(values) - len(captions) < 2:
        return list(values)
    parts = np.array([sampled_numbers(column) for column in values if column not in captions])
    summaries = {c for c, caption in captions.items() if _agrees(sampled_numbers(c), parts, caption).all()}
    return [column for column in values if column not in summaries]


def _agrees(stated: Floats, parts: Floats, caption: re.Match[str]) -> Flags:
    """A total may be of numbers that were rounded. A mean must be exact: a measured one would come close."""
    stated, total = np.nan_to_num(stated).clip(-1e300, 1e300), np.nansum(parts.clip(-1e300, 1e300), axis=0)
    if not caption["mean"]:
        return np.asarray(np.isclose(total, stated, rtol=0.01))
    mean = total / np.maximum(np.count_nonzero(~np.isnan(parts), axis=0), 1)
    decimals = next((d for d in range(6) if (stated.round(d) == stated).all()), 6)
    return np.asarray(np.isclose(mean, stated, rtol=1e-9, atol=0.51 / 10**decimals) & (len(parts) > 2))


def _subtotals(table: Table) -> Flags:
    """Rows such as `North Total` that leave the next label blank."""
    found = np.zeros(len(table), np.bool_)
    for outer, inner in pairwise(table.columns[:4]):
        if not outer.holds_text or "" not in inner.sample.to_pylist() or not _has_subtotals(outer):
            continue
        groups = set(outer.coded.texts)
        matches = map(_GROUP_CAPTION.fullmatch, outer.coded.texts)
        is_subtotal = np.array([bool(match and (match[1] or match[2]) in groups) for match in matches])
        found |= is_subtotal[outer.coded.codes] & inner.holds("")
    return found


def _has_subtotals(column: Column) -> bool:
    return any(_GROUP_CAPTION.fullmatch(text.strip()) for text in set(column.sample.to_pylist()))


def _caption(table: Table, row: int) -> tuple[Column, re.Match[str]] | None:
    """The one cell of words in a row, if it announces a summary."""
    cells = ((column, column.text(row)) for column in table.columns[:_COLUMNS_PROBED])
    worded = [(column, text) for column, text in cells if text and not is_numeric(text)]
    match = _CAPTION.fullmatch(worded[0][1]) if len(worded) == 1 else None
    return (worded[0][0], match) if match else None


def _sums_up(table: Table, row: int, others: slice) -> bool:
    """It says so, and either has no other label or agrees with the other rows."""
    if (found := _caption(table, row)) is None:
        return False
    labels, caption = found
    if labels.holds(caption.string)[others].any():
        return False
    agreeing = []
    for column in table.columns[:_COLUMNS_PROBED]:
        text, beside = column.text(row), column.text(row - 1 if row else 1)
        if not text and not is_missing(beside) and not is_numeric(beside):
            return True
        totals = {mark: stated for mark in _MARKS if (stated := number(text, mark))}
        readings = [(stated, plain_numbers(column.cells[others], mark)) for mark, stated in totals.items()]
        if usable := [(stated, parts) for stated, parts in readings if parts is not None]:
            agreeing.append(any(_agrees(np.array([stated]), parts, caption)[0] for stated, parts in usable))
    return any(agreeing) and (all(agreeing) or not caption["mean"])
