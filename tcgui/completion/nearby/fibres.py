"""The nearest observations to any cell along one mode, from the entries alone."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tcgui.data.cells import Flags, Indices, Integers, Shape, cell_keys, find_keys, sorted_keys
from tcgui.progress import checked_spans

_CELLS_AT_ONCE = 1 << 17


class Fibres:
    """The fibres along `mode` of entries in C order, laid end to end in C order of their other indices."""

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
        if self.mode < len(self._shape) - 1:
            places.sort()
        return places

    @cached_property
    def order(self) -> Integers:
        """The entry at each of `places`."""
        return sorted_keys(self._places(self._indices))[1]

    @cached_property
    def origins(self) -> Integers:
        """Where each fibre that holds an observation begins."""
        fibres = self.places // self.length
        return np.asarray(fibres[np.r_[True, fibres[1:] > fibres[:-1]]] * self.length)

    @cached_property
    def of_entry(self) -> Integers:
        """Each entry's fibre, among `origins`."""
        return np.searchsorted(self.origins, self._places(self._indices), side="right") - 1

    def position(self, cells: Indices) -> Integers:
        """Among `places`, that of each observed cell, or of the observation after an unobserved one."""
        return np.searchsorted(self.places, self._places(cells))

    def flanks(self, cells: Indices) -> tuple[Integers, Integers]:
        """The indices that bound each unobserved cell's gap: -1 and the mode's length at the ends."""
        places = self._places(cells)
        following, origins = np.searchsorted(self.places, places), places - cells[:, self.mode]
        before = self.places.take(following - 1, mode="clip") - origins
        after = self.places.take(following, mode="clip") - origins
        return (
            np.where(following > 0, before.clip(min=-1), -1),
            np.where(following < len(self.places), after.clip(max=self.length), self.length),
        )

    def is_empty(self, cells: Indices) -> Flags:
        before, after = self.flanks(cells)
        return after - before > self.length

    def _keys(self, cells: Indices) -> NDArray[Any]:
        return cell_keys(cells[:, self._others], tuple(self._shape[other] for other in self._others))

    def _places(self, cells: Indices) -> Integers:
        places = np.empty(len(cells), np.int64)
        for span in checked_spans(len(cells), _CELLS_AT_ONCE):
            keys = self._keys(cells[span])
            fibres = keys if self._held is None else find_keys(self._held, keys)
            places[span] = fibres * self.length + cells[span, self.mode]
        return places
