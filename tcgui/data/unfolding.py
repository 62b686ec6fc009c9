"""The way back from folded modes to the ones that they were made of."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tcgui.data.axis import Axis
from tcgui.data.cells import Indices, Integers


@dataclass(frozen=True, eq=False)
class WholeMode:
    axis: Axis
    """With the indices that the tensor still has."""
    parts: tuple[int, ...]
    """The modes that it was folded into, or the mode itself."""
    positions: Integers | None = None
    """For each combination of indices in `parts`, the index of `axis`, or -1 in the padding of a fold."""
    places: Indices | None = None
    """For each index of `axis`, its indices in `parts`."""

    def indices_of(self, cells: Indices) -> Integers:
        own = cells[:, list(self.parts)]
        return own[:, 0] if self.positions is None else self.positions[tuple(own.T)]


def whole_modes(axes: Sequence[Axis]) -> list[WholeMode]:
    """Each folded mode whole again, in the place of its first part, and the others as they are."""
    groups: dict[str | int, list[int]] = {}
    for mode, axis in enumerate(axes):
        groups.setdefault(axis.fold.whole.name if axis.fold else mode, []).append(mode)
    return [_whole_mode(axes, tuple(group)) for group in groups.values()]


def folded_cells(modes: Sequence[WholeMode], indices: Indices) -> Indices:
    """The tensor's own indices of cells that are given along `modes`."""
    cells = np.empty((len(indices), sum(len(mode.parts) for mode in modes)), np.int32)
    for mode, column in zip(modes, indices.T, strict=True):
        cells[:, list(mode.parts)] = column[:, None] if mode.places is None else mode.places[column]
    return cells


def _whole_mode(axes: Sequence[Axis], parts: tuple[int, ...]) -> WholeMode:
    folds = [fold for mode in parts if (fold := axes[mode].fold)]
    if not folds:
        return WholeMode(axes[parts[0]], parts)
    whole = folds[0].whole
    sums = np.sum(np.broadcast_arrays(*np.ix_(*(fold.offsets for fold in folds))), axis=0)
    inside = (sums >= 0) & (sums < whole.size)
    order = np.argsort(sums[inside])
    positions = np.full(sums.shape, -1)
    positions[inside] = np.argsort(order)
    return WholeMode(whole.take(sums[inside][order]), parts, positions, np.argwhere(inside)[order])
