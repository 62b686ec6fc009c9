"""How a tensor lay in the table it came from, so that it can go back the same way."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

Calendar: TypeAlias = Literal["day", "week", "year"]
"""A way to fold timestamps: day × time of day, week × weekday (× time of day), or year × month."""
RepeatRule: TypeAlias = Literal["mean", "median", "sum", "min", "max", "first", "last"]
"""How several measurements of one cell become one."""


@dataclass(frozen=True)
class TableLayout:
    header_mode: str | None = None
    """The mode whose labels were column headers, if the table was wide."""
    columns: tuple[str, ...] = ()
    """The columns of modes and of their further labels, in the table's order."""

    def renamed(self, old: str, new: str) -> TableLayout:
        columns = tuple(new if name == old else name for name in self.columns)
        return TableLayout(new if old == self.header_mode else self.header_mode, columns)
