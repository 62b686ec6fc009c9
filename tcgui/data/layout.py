"""How a tensor lay in the table it came from, so that it can go back the same way."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class TableLayout:
    header_mode: str | None = None
    """The mode whose labels were column headers, if the table was wide."""
