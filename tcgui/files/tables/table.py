"""A table under its header, with the place in the file of each row."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from tcgui.data.cells import Flags, Integers
from tcgui.data.naming import listing
from tcgui.errors import InputError
from tcgui.files.tables.column import Column, distinct_names, loosely


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    lines: Integers
    """The line, or row of a sheet, on which each row begins."""
    sources: tuple[str, ...]
    """Each file or sheet that the rows come from."""
    starts: tuple[int, ...] = (0,)
    """The first row of each source."""
    line_word: str = "line"
    description: bytes | None = None
    """What a Parquet or Excel export records beside its columns."""

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def stack(self) -> Column | None:
        """The column that names each row's source, if there are several."""
        return self.columns[0] if len(self.sources) > 1 else None

    @cached_property
    def positions(self) -> Column:
        """Labels for the rows of a matrix that has none: they count from 1 in each source."""
        firsts = np.repeat(self.starts, np.diff([*self.starts, len(self)]))
        (name,) = distinct_names(["row"], [column.name for column in self.columns])
        return Column(name, pa.array(np.arange(len(self)) - firsts + 1))

    def find(self, name: str) -> Column | None:
        for spelling in (str, loosely):
            found = [column for column in self.columns if spelling(column.name) == spelling(name)]
            if len(found) == 1:
                return found[0]
        return None

    def column(self, name: str) -> Column:
        found = self.find(name) or (self.positions if name == self.positions.name else None)
        if found is None:
            names = ", ".join(repr(column.name) for column in self.columns[:12])
            more = " and more" if len(self.columns) > 12 else ""
            raise InputError(f"{self.sources[0]} has no column {name!r}; its columns are {names}{more}.")
        return found

    def place(self, rows: Sequence[int] | Integers | int) -> str:
        """Such as `lines 3 and 7 of a.csv`."""
        chosen = np.atleast_1d(rows)
        owners = np.searchsorted(self.starts, chosen, "right") - 1
        places = []
        for owner in np.unique(owners)[:3]:
            lines = self.lines[chosen[owners == owner]].astype(str)
            numbers = " and ".join(lines) if len(lines) == 2 else listing(lines)
            places.append(f"{self.line_word}{'s' * (len(lines) > 1)} {numbers} of {self.sources[owner]}")
        return " and ".join(places)

    def quote(self, column: Column, row: int) -> str:
        """Such as `'x' in column 'a' on line 3 of a.csv`."""
        return f"{column.text(row)[:60]!r} in column {column.name!r} on {self.place(row)}"

    def keeping(self, rows: Flags) -> Table:
        if rows.all():
            return self
        mask, before = pa.array(rows), np.r_[0, rows.cumsum()]
        columns = tuple(
            replace(column, cells=column.cells.filter(mask), is_cut=True) for column in self.columns
        )
        starts = tuple(before[list(self.starts)].tolist())
        return replace(self, columns=columns, lines=self.lines[rows], starts=starts)
