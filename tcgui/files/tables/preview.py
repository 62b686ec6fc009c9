"""What the import dialog shows of a table."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from tcgui.data.observations import Observations
from tcgui.errors import InputError
from tcgui.files.tables.options import TableOptions


class Role(StrEnum):
    MODE = "mode"
    VALUE = "value"
    LABEL = "label"
    """It depends on one mode, and is kept as further labels of that mode."""
    UNUSED = "unused"


@dataclass(frozen=True, eq=False)
class TablePreview:
    """As much as could be read. Either `observations` or `problem` is set."""

    options: TableOptions
    """The options given, in their own class, with every guess filled in."""
    sheets: tuple[str, ...] = ()
    """Every sheet of a workbook, chosen or not."""
    columns: tuple[str, ...] = ()
    roles: tuple[Role, ...] = ()
    """One for each column."""
    rows: tuple[tuple[str, ...], ...] = ()
    """The first rows, as text."""
    row_count: int = 0
    observations: Observations | None = None
    notes: tuple[str, ...] = ()
    problem: InputError | None = None
    """Why there are no observations. An `AmbiguousInputError` is a question to put to the user."""
