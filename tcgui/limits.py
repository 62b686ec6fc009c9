"""Stated limits, and the quick refusal of work that would not fit in memory."""

from __future__ import annotations

import psutil

from tcgui.errors import InputError
from tcgui.wording import size_text

MIN_MODES = 2
MAX_MODES = 8
MAX_MODE_LENGTH = 100_000_000
MAX_ENTRIES = 1_000_000_000
MAX_RANK = 256
MAX_VALUE = 1e200


def free_memory() -> int:
    return int(psutil.virtual_memory().available)


def require_memory(size: float, purpose: str, advice: str = "") -> None:
    """Refuse `purpose` (a noun phrase) if it needs more bytes than are free."""
    free = free_memory()
    if size > free:
        message = f"{purpose} needs {size_text(size)} of memory, and {size_text(free)} is free."
        raise InputError(f"{message} {advice}".strip())
