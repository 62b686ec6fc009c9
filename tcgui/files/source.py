"""What reading a file gives."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray

from tcgui.data.edits import Edit
from tcgui.data.observations import Observations


@dataclass(frozen=True, eq=False)
class Source:
    observations: Observations
    """The file, whole."""
    suggestions: tuple[Edit, ...] = ()
    """The file's own exclusions, as edits to announce and apply."""
    notes: tuple[str, ...] = ()
    """What the reader decided or left out, one sentence each."""
    vectors: dict[str, NDArray[Any]] = field(default_factory=dict)
    """Numbers and texts stored beside the data, each as long as some mode: candidates for its labels."""
