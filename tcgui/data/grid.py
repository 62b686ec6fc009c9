"""Coordinates that belong to no single mode."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import NDArray

from tcgui.data.axis import Attributes
from tcgui.data.cells import Integers


@dataclass(frozen=True, eq=False)
class Grid:
    """Such as the latitudes of a curvilinear grid or, with no modes, the height of a sensor."""

    name: str
    modes: tuple[int, ...]
    values: NDArray[Any]
    attributes: Attributes

    def take(self, mode: int, kept: Integers) -> Grid:
        return (
            replace(self, values=self.values.take(kept, self.modes.index(mode)))
            if mode in self.modes
            else self
        )
