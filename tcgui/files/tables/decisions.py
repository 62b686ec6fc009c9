"""The running record of one reading of a table."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from msgspec import structs

from tcgui.files.tables.options import TableOptions


@dataclass
class Decisions:
    given: TableOptions
    guessed: dict[str, Any] = field(default_factory=dict)
    """By option. A guess is only shown: one made for a file or a column does not bind the next."""
    notes: list[str] = field(default_factory=list)
    is_export: bool = False
    all_sheets: tuple[str, ...] = ()

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    @property
    def options(self) -> TableOptions:
        return structs.replace(self.given, **self.guessed)
