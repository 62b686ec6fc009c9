"""The nearest observations to any cell along one mode, from the entries alone."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from tcgui.data.cells import Floats, Indices, Integers, Shape, cell_keys, find_keys


class Fibres:
    """The fibres along `mode` that hold an observation, numbered in C order of their other indices."""

    def __init__(self, indices: Indices, shape: Shape, mode: int) -> None:
        self.mode, self.length = mode, shape[mode]
        self._others = [other for other in range(len(shape)) if other != mode]
        self._other_shape = tuple(shape[other] for other in self._others)
        self._keys, self.of_entry = np.unique(self._fibre_keys(indices), return_inverse=True)
        self._along = indices[:, mode]

    def __len__(self) -> int:
        return len(self._keys)

    def _fibre_keys(self, cells: Indices) -> Integers:
        return cell_keys(cells[:, self._others], self._other_shape)

    @cached_property
    def order(self) -> Integers:
        """The entries, fibre after fibre."""
        return np.argsort(self.of_entry * self.length + self._along)

    @cached_property
    def places(self) -> Integers:
        """Where the ordered entries lie, with the fibres laid end to end."""
        return (self.of_entry * self.length + self._along)[self.order]

    def of(self, cells: Indices) -> Integers:
        """Each cell's fibre, or -1 where that is empty."""
        return find_keys(self._keys, self._fibre_keys(cells))

    def neighbours(self, cells: Indices) -> tuple[Integers, Integers]:
        """The entries before and after each unobserved cell in its fibre, or -1."""
        fibres = self.of(cells)
        following = np.searchsorted(self.places, fibres * self.length + cells[:, self.mode])
        sides = []
        for position in (following - 1, following):
            entry = self.order[position.clip(0, len(self.order) - 1)]
            found = (position >= 0) & (position < len(self.order)) & (self.of_entry[entry] == fibres)
            sides.append(np.where(found, entry, -1))
        return sides[0], sides[1]

    def flanks(self, cells: Indices) -> tuple[Integers, Integers]:
        """The indices that bound each unobserved cell's gap: -1 and the mode's length at the ends."""
        before, after = self.neighbours(cells)
        return np.where(before < 0, -1, self._along[before]), np.where(
            after < 0, self.length, self._along[after]
        )

    def interpolate(self, values: Floats, cells: Indices, coordinates: Floats) -> Floats:
        """Straight lines between observations, level beyond the last one, NaN in an empty fibre."""
        before, after = self.neighbours(cells)
        before, after = np.where(before < 0, after, before), np.where(after < 0, before, after)
        start, end = coordinates[self._along[before]], coordinates[self._along[after]]
        share = (coordinates[cells[:, self.mode]] - start) / np.where(end == start, 1, end - start)
        return np.where(before < 0, np.nan, values[before] + share * (values[after] - values[before]))
