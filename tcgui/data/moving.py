"""Moving the indices of a mode, with the entries and the excluded regions that lie on them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from tcgui.data.axis import Axis
from tcgui.data.cells import Indices, Integers
from tcgui.data.grid import Grid
from tcgui.data.observations import Observations
from tcgui.data.region import IndexSet, Region

_Part = TypeVar("_Part", IndexSet, Grid)


def remapped(observations: Observations, mode: int, axes: Sequence[Axis], places: Indices) -> Observations:
    """Put `axes` in the place of one mode. Row i of `places` is where index i goes, or -1 to drop it."""
    places = places.astype(np.int32)
    indices, kept = _moved(observations.indices, mode, places)
    all_axes = (*observations.axes[:mode], *axes, *observations.axes[mode + 1 :])
    regions = (Region(tuple(_moved_set(s, mode, places) for s in old.sets)) for old in observations.excluded)
    grids = (
        replace(grid, modes=tuple(old + (len(axes) - 1) * (old > mode) for old in grid.modes))
        for grid in observations.grids
        if mode not in grid.modes
    )
    return replace(
        observations,
        grids=tuple(grids),
        indices=indices,
        values=observations.values[kept],
        shape=tuple(axis.size for axis in all_axes),
        axes=all_axes,
        excluded=tuple(region for region in regions if all(len(s.members) for s in region.sets)),
    )


def taken(observations: Observations, mode: int, kept: Integers) -> Observations:
    """Only the `kept` indices of a mode, in that order."""
    places = np.full((observations.shape[mode], 1), -1)
    places[kept, 0] = np.arange(len(kept))
    moved = remapped(observations, mode, [observations.axes[mode].take(kept)], places)
    grids = tuple(grid.take(mode, kept) for grid in observations.grids)
    return replace(moved, grids=grids) if grids else moved


def transposed(observations: Observations, order: Sequence[int]) -> Observations:
    def renumbered(part: _Part) -> _Part:
        return replace(part, modes=tuple(order.index(mode) for mode in part.modes))

    return replace(
        observations,
        indices=observations.indices.take(order, axis=1),
        shape=tuple(observations.shape[mode] for mode in order),
        axes=tuple(observations.axes[mode] for mode in order),
        excluded=tuple(Region(tuple(map(renumbered, region.sets))) for region in observations.excluded),
        grids=tuple(map(renumbered, observations.grids)),
    )


def _moved(cells: Indices, column: int, places: Indices) -> tuple[Indices, Integers]:
    """The cells that stay, at their new places, and which rows they were."""
    kept = np.flatnonzero((places[:, 0] >= 0)[cells[:, column]])
    cells = cells.take(kept, axis=0)
    return np.hstack([cells[:, :column], places.take(cells[:, column], axis=0), cells[:, column + 1 :]]), kept


def _moved_set(index_set: IndexSet, mode: int, places: Indices) -> IndexSet:
    added = places.shape[1] - 1
    modes: list[int] = []
    for old in index_set.modes:
        modes += range(mode, mode + added + 1) if old == mode else [old + added * (old > mode)]
    if mode not in index_set.modes:
        return IndexSet(tuple(modes), index_set.members)
    return IndexSet(tuple(modes), _moved(index_set.members, index_set.modes.index(mode), places)[0])
