"""Finding the smallest set of columns that tells a table's rows apart."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from tcgui.data.cells import Integers
from tcgui.files.tables.coded import Coded
from tcgui.files.tables.column import Column, words_of
from tcgui.files.tables.profile import sampled_numbers
from tcgui.files.tables.threads import all_row_keys, in_runs, row_keys
from tcgui.limits import MAX_MODES
from tcgui.progress import check_cancelled

_ROWS_TRIED = 100_000
_ROWS_COUNTED = 250_000
_SPARSE = 0.25
"""In a grid with fewer of its cells taken, rows can differ, or coincide, by chance."""
_MOSTLY = 0.75
NEARLY = 0.9
"""Columns that tell this share of the rows apart are a key with some rows repeated."""


def distinct_count(columns: Sequence[Coded], rows: int | None = None) -> int:
    """How many different combinations of labels the rows have, or the first `rows` of them."""
    check_cancelled()
    if not columns or (len(columns) == 1 and rows is None):
        return math.prod(map(len, columns))
    codes, shape = [column.codes[:rows] for column in columns], tuple(map(len, columns))
    size, length = math.prod(shape), len(codes[0])
    if rows is None and length in shape:
        return length
    if size > 8 * length:
        keys = all_row_keys(codes, shape, np.int32 if size < 2**31 else None)
        keys.sort()
        return 1 + int(np.count_nonzero(keys[1:] != keys[:-1]))
    seen = np.zeros(size, np.bool_)

    def mark(run: slice) -> None:
        seen[row_keys(codes, shape, run)] = True

    in_runs(mark, length)
    return int(np.count_nonzero(seen))


def coarsest_first(columns: Sequence[Column]) -> list[Column]:
    """Of two that say the same, a code gives way to a name, and otherwise the left to the right."""
    return sorted(columns, key=lambda column: (len(column.coded), "code" not in words_of(column.name)))


def depends(entries: Integers, on: Integers) -> bool:
    """Rows that agree in `on` agree in `entries`."""
    held = np.empty(int(on.max()) + 1, entries.dtype)

    def hold(rows: slice) -> None:
        held[on[rows].astype(np.intp)] = entries[rows]

    def agree(rows: slice) -> bool:
        return bool((held.take(on[rows]) == entries[rows]).all())

    for length in sorted({min(len(on), _ROWS_TRIED), len(on)}):
        in_runs(hold, length)
        if not all(in_runs(agree, length)):
            return False
    return True


class KeySearch:
    def __init__(self, rows: int) -> None:
        self.rows = rows
        self._coded: dict[Column, Coded] = {}
        self._counts: dict[frozenset[Column], int] = {}

    def coded(self, column: Column) -> Coded:
        """A pivot table gives a label only on its first row."""
        if column not in self._coded:
            self._coded[column] = column.coded.filled_down()
        return self._coded[column]

    def count(self, columns: Sequence[Column]) -> int:
        chosen = frozenset(columns)
        if chosen not in self._counts:
            self._counts[chosen] = distinct_count([self.coded(column) for column in columns])
        return self._counts[chosen]

    def cells(self, columns: Sequence[Column]) -> int:
        return math.prod(len(self.coded(column)) for column in columns)

    def is_sparse(self, columns: Sequence[Column]) -> bool:
        return self.count(columns) < _SPARSE * self.cells(columns)

    def suffices(self, columns: Sequence[Column]) -> bool:
        """They are a key but for repeated rows. Had a full grid one more mode, most cells would repeat."""
        count = self.count(columns)
        if len(columns) > 1 and count >= NEARLY * self.cells(columns):
            return count >= _MOSTLY * self.rows
        return count >= NEARLY * self.rows and not self.is_sparse(columns)

    def is_redundant(self, column: Column, others: Sequence[Column]) -> bool:
        """It depends on one of the others."""
        return any(depends(self.coded(column).codes, self.coded(other).codes) for other in others)

    def is_listing(self, numeric: Sequence[Column], spare: int) -> bool:
        """The columns are the whole-number indices of cells, and then `spare` values."""
        indices = numeric[: len(numeric) - spare]
        if not 2 <= len(indices) <= MAX_MODES or not all(map(_is_whole, indices)):
            return False
        is_key = self.count(indices) == self.rows and len(self.coded(indices[0])) < self.rows
        return is_key and (not _is_whole(numeric[-1]) or not self.is_sparse(indices))

    def extended(self, key: Sequence[Column], numeric: Sequence[Column], spare: int) -> list[Column]:
        """With the columns of numbers that it takes to make a key. `spare` of them stay as values."""
        chosen = list(key)
        for place, column in enumerate(numeric[: 2 * MAX_MODES]):
            rest = [other for other in numeric if other not in chosen and other is not column]
            count = self.count(chosen)
            # A measurement would tell a few repeated rows apart too, and hide them.
            if (
                count == self.rows
                or self.suffices(chosen)
                or len(rest) < spare
                or len(chosen) >= 2 * MAX_MODES
            ):
                break
            if _is_one_of(column, numeric[place + 1 :]):
                break
            if self._can_label(column) and not self._varies_among_replicates(column, chosen):
                chosen += [column] * (self.count([*chosen, column]) > count)
            elif not column.is_named:
                break
        return chosen if self.count(chosen) >= 0.5 * self.rows or len(numeric) - spare <= 3 else list(key)

    def pruned(self, key: Sequence[Column], fewest: int) -> list[Column]:
        """Without the columns that it can spare."""
        chosen, count = list(key), self.count(key)
        for column in coarsest_first(key):
            rest = [other for other in chosen if other is not column]
            cells = self.cells(rest)
            if len(rest) < fewest or cells < count or self._merges_rows(rest, key):
                continue
            is_luck = self.is_sparse(rest) and count**2 < 10 * cells and 1 < len(self.coded(column)) < count
            if not is_luck or len(chosen) > MAX_MODES or self.is_redundant(column, rest):
                chosen = rest
        return chosen

    def _merges_rows(self, fewer: Sequence[Column], key: Sequence[Column]) -> bool:
        """Two rows that `key` tells apart agree in `fewer`. In a long table the first rows mostly show it."""
        if self.rows > 4 * _ROWS_COUNTED:
            part, whole = (distinct_count([*map(self.coded, each)], _ROWS_COUNTED) for each in (fewer, key))
            if part < whole:
                return True
        return self.count(fewer) < self.count(key)

    def _varies_among_replicates(self, column: Column, key: Sequence[Column]) -> bool:
        """The cells of a tensor have equally many rows, and far more numbers than it takes to label them."""
        each, left_over = divmod(self.rows, self.count(key))
        return len(key) > 1 and not left_over and len(column.coded) > 2 * each

    def _can_label(self, column: Column) -> bool:
        """Its numbers repeat, and are seldom blank."""
        start = column.start(_ROWS_TRIED)
        if not _is_whole(column) and len(start.coded) > 0.6 * len(start):
            return False
        return len(column.coded) <= NEARLY * self.rows and column.coded.blank.mean() <= 1 - NEARLY


def _is_whole(column: Column) -> bool:
    sample = sampled_numbers(column)
    return bool((sample == sample.round()).mean() >= NEARLY)


def _is_one_of(column: Column, later: Sequence[Column]) -> bool:
    """It begins a run of measurements on one scale, such as the answers to a questionnaire."""
    if len(later) < 3:
        return False
    ranges = []
    for each in (column, *later[:MAX_MODES]):
        numbers = sampled_numbers(each)
        numbers = numbers[np.isfinite(numbers)]
        ranges.append((numbers.min(), numbers.max()) if len(numbers) else (0.0, 0.0))
    (low, high), *others = ranges
    return all(a <= high and b >= low and 0.4 < (b - a + 1) / (high - low + 1) < 2.5 for a, b in others)
