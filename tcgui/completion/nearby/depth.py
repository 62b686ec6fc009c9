"""How deep in a hole a cell lies."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tcgui.data.cells import Codes, Flags, Floats, Integers, Shape
from tcgui.limits import MAX_MODES

KINDS = MAX_MODES + 1


def hole_kinds(in_empty_fibre: Sequence[Flags], shape: Shape) -> Codes:
    """For each cell, 1 + the longest mode along which its fibre is empty, or 0 if none is."""
    kinds = np.zeros(np.broadcast_shapes(*(flags.shape for flags in in_empty_fibre)), np.uint8)
    for mode in np.argsort(shape, kind="stable"):
        if shape[mode] > 1:
            np.copyto(kinds, int(mode) + 1, where=in_empty_fibre[mode])
    return kinds


@dataclass(frozen=True, eq=False)
class Depth:
    """One row an unobserved cell, one column a mode."""

    distance: Floats
    """Steps to the nearest observation in the cell's fibre; infinite where that is empty."""
    outside: Flags
    """The fibre has observations on one side only."""
    kinds: Codes

    @property
    def empty_fibres(self) -> Integers:
        return np.asarray(np.isinf(self.distance).sum(axis=1))

    def steps(self, ordered: tuple[int, ...]) -> Floats:
        """To the nearest observation along any ordered mode; 0 where all such fibres are empty."""
        nearest = self.distance[:, list(ordered)].min(axis=1, initial=np.inf)
        return np.where(np.isinf(nearest), 0.0, nearest)
