"""Sets of cells, described without a dense mask."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from tcgui.data.cells import Flags, Indices, Shape, cell_keys


@dataclass(frozen=True, eq=False)
class IndexSet:
    """The cells whose indices in `modes` equal one row of `members`. The rows are distinct."""

    modes: tuple[int, ...]
    members: Indices

    def contains(self, indices: Indices, shape: Shape) -> Flags:
        lengths = tuple(shape[mode] for mode in self.modes)
        return np.isin(cell_keys(indices[:, list(self.modes)], lengths), cell_keys(self.members, lengths))


@dataclass(frozen=True, eq=False)
class Region:
    """The cells that lie in every one of `sets`, which share no mode. Other modes are taken whole.

    A box has one set a mode; the sea in a land grid is one set over latitude and longitude.
    """

    sets: tuple[IndexSet, ...]

    def contains(self, indices: Indices, shape: Shape) -> Flags:
        inside = np.ones(len(indices), np.bool_)
        for index_set in self.sets:
            inside &= index_set.contains(indices, shape)
        return inside

    def cell_count(self, shape: Shape) -> int:
        bound = {mode for index_set in self.sets for mode in index_set.modes}
        whole = math.prod(length for mode, length in enumerate(shape) if mode not in bound)
        return whole * math.prod(len(index_set.members) for index_set in self.sets)
