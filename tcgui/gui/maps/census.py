"""How many cells are observed, and how many could be, in each tile of a map."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tcgui.data.cells import Floats, Indices, Integers
from tcgui.data.observations import Observations
from tcgui.diagnostics.pattern.applicable import applicable_mask, mask_fits
from tcgui.gui.maps.plane import Plane
from tcgui.gui.maps.slicing import Slicing
from tcgui.gui.maps.tiles import Tiles

Positions: TypeAlias = Sequence[Integers | None]
"""For each mode, where on a map each index lies; None if they are in their own order."""


class _Cells:
    """Cells given by their indices in some modes. They take the other modes whole."""

    def __init__(self, modes: Sequence[int], indices: Indices) -> None:
        # Reading one mode is several times quicker once it is contiguous.
        self.by_mode = {mode: np.ascontiguousarray(each) for mode, each in zip(modes, indices.T, strict=True)}
        self._count = len(indices)

    def within(self, slicing: Slicing) -> Integers | slice:
        """Which of them lie in a slice."""
        matches = [
            each == at for mode, each in self.by_mode.items() if (at := slicing.fixed[mode]) is not None
        ]
        return (
            np.flatnonzero(np.all(matches, axis=0) if len(matches) > 1 else matches[0])
            if matches
            else slice(None)
        )

    def plane(
        self, which: Integers | slice, slicing: Slicing, shape: Sequence[int], positions: Positions
    ) -> Plane:
        """A mode that is taken whole has length one."""
        sides, lengths = [], []
        for mode in (slicing.rows, slicing.columns):
            if mode in self.by_mode:
                indices, position = self.by_mode[mode][which], positions[mode]
                sides.append(indices if position is None else position.take(indices))
            else:
                sides.append(np.zeros(self._count, np.int32)[which])
            lengths.append(shape[mode] if mode in self.by_mode else 1)
        return Plane(sides[0], sides[1], (lengths[0], lengths[1]))


class Census:
    """What all maps of some observations share. Making one costs nothing; use it off the GUI thread."""

    def __init__(self, observations: Observations) -> None:
        self.observations = observations

    @cached_property
    def entries(self) -> _Cells:
        return _Cells(range(self.observations.ndim), self.observations.indices)

    @cached_property
    def exclusions(self) -> list[list[_Cells]]:
        """The sets of each excluded region. Several become one where that fits, since they may overlap."""
        observations, regions = self.observations, self.observations.excluded
        modes = sorted({mode for region in regions for part in region.sets for mode in part.modes})
        lengths = tuple(observations.shape[mode] for mode in modes)
        if len(regions) > 1 and modes and mask_fits(observations, lengths):
            members = np.argwhere(~applicable_mask(observations).reshape(lengths))
            return [[_Cells(modes, members.astype(np.int32))]]
        return [[_Cells(part.modes, part.members) for part in region.sets] for region in regions]


@dataclass(frozen=True, eq=False)
class Section:
    """One slice of the observations, or several pooled, as a map."""

    census: Census
    slicing: Slicing
    positions: Positions | None = None

    @cached_property
    def chosen(self) -> Integers | slice:
        """The entries that lie in it."""
        return self.census.entries.within(self.slicing)

    @cached_property
    def observed(self) -> Plane:
        return self._plane(self.census.entries, self.chosen)

    @cached_property
    def values(self) -> Plane:
        return self.weighted(self.census.observations.values[self.chosen])

    def weighted(self, weights: NDArray[Any], combine: np.ufunc = np.add) -> Plane:
        """With a weight for each chosen entry."""
        return Plane(self.observed.rows, self.observed.columns, self.observed.shape, weights, combine)

    def means(self, tiles: Tiles, counts: Integers) -> Floats:
        """The mean observation of each tile, given how many each has; NaN where it has none."""
        return np.asarray(self.values.totals(tiles) / np.where(counts > 0, counts, np.nan))

    def applicable(self, tiles: Tiles) -> Floats:
        """The number of cells in each tile that are not excluded."""
        shape, pooled = self.census.observations.shape, self.slicing.pooled
        cells = np.outer(
            np.diff(tiles.row_edges) * float(math.prod(shape[m] for m in pooled)), np.diff(tiles.column_edges)
        )
        for region in self._exclusions:
            share: Floats | float = 1.0
            for modes, plane in region:
                sides = zip((self.slicing.rows, self.slicing.columns), tiles.edges, strict=True)
                part = Tiles(*(edges if mode in modes else np.arange(2) for mode, edges in sides))
                depth = float(math.prod(shape[mode] for mode in pooled if mode in modes))
                share = (
                    share
                    * plane.totals(part)
                    / np.outer(np.diff(part.row_edges) * depth, np.diff(part.column_edges))
                )
            cells *= 1 - share
        return np.asarray(cells.round() if self._exclusions else cells, np.float64)

    @cached_property
    def _exclusions(self) -> list[list[tuple[tuple[int, ...], Plane]]]:
        return [
            [(tuple(part.by_mode), self._plane(part, part.within(self.slicing))) for part in region]
            for region in self.census.exclusions
        ]

    def _plane(self, cells: _Cells, which: Integers | slice) -> Plane:
        shape = self.census.observations.shape
        return cells.plane(which, self.slicing, shape, self.positions or (None,) * len(shape))
