"""The nearest observations to any cell along one mode, from the entries alone."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tcgui.data.cells import Floats, Indices, Integers, Shape, cell_keys, find_keys


class Fibres:
    """The fibres along `mode`, laid end to end in C order of their other indices."""

    def __init__(self, indices: Indices, shape: Shape, mode: int) -> None:
        self.mode, self.length = mode, shape[mode]
        self._indices, self._shape = indices, shape
        self._others = [other for other in range(len(shape)) if other != mode]
        # Past the range of an integer, only the fibres that hold an observation get a place.
        self._held = np.unique(self._keys(indices)) if math.prod(shape) >= 2**62 else None

    @cached_property
    def places(self) -> Integers:
        """Where the entries lie, in rising order."""
        places = self._places(self._indices)
        places.sort()
        return places

    @cached_property
    def order(self) -> Integers:
        """The entry at each of `places`."""
        return np.argsort(self._places(self._indices)).astype(np.int32)

    @cached_property
    def origins(self) -> Integers:
        """Where each fibre that holds an observation begins."""
        origins = self.places - self.places % self.length
        return np.asarray(origins[np.diff(origins, prepend=-1) > 0])

    @cached_property
    def of_entry(self) -> Integers:
        """Each entry's fibre, among `origins`."""
        return np.searchsorted(self.origins, self._places(self._indices), side="right") - 1

    def flanks(self, cells: Indices) -> tuple[Integers, Integers]:
        """The indices that bound each unobserved cell's gap: -1 and the mode's length at the ends."""
        return self._flanks(cells)[:2]

    def is_empty(self, cells: Indices) -> NDArray[np.bool_]:
        before, after = self.flanks(cells)
        return after - before > self.length

    def interpolate(self, values: Floats, cells: Indices, coordinates: Floats) -> Floats:
        """Straight lines between observations, level beyond the last one, NaN in an empty fibre."""
        before, after, following = self._flanks(cells)
        first = self.order.take(following - (before >= 0), mode="clip")
        second = self.order.take(following - (after == self.length), mode="clip")
        start, end = (coordinates[self._indices[entries, self.mode]] for entries in (first, second))
        share = (coordinates[cells[:, self.mode]] - start) / np.where(end == start, 1, end - start)
        lines = values[first] + share * (values[second] - values[first])
        return np.where(after - before > self.length, np.nan, lines)

    def _flanks(self, cells: Indices) -> tuple[Integers, Integers, Integers]:
        places = self._places(cells)
        following, origins = np.searchsorted(self.places, places), places - cells[:, self.mode]
        before = self.places.take(following - 1, mode="clip") - origins
        after = self.places.take(following, mode="clip") - origins
        before = np.where(following > 0, before.clip(min=-1), -1)
        after = np.where(following < len(self.places), after.clip(max=self.length), self.length)
        return before, after, following

    def _keys(self, cells: Indices) -> NDArray[Any]:
        return cell_keys(cells[:, self._others], tuple(self._shape[other] for other in self._others))

    def _places(self, cells: Indices) -> Integers:
        places = self._keys(cells) if self._held is None else find_keys(self._held, self._keys(cells))
        places *= self.length
        places += cells[:, self.mode]
        return places
