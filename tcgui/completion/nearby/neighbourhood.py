"""What lies near an unobserved cell, along every mode."""

from __future__ import annotations

from weakref import WeakKeyDictionary

import numpy as np

from tcgui.completion.nearby.depth import Depth, hole_kinds
from tcgui.completion.nearby.fibres import Fibres
from tcgui.data.cells import Floats, Indices, Integers
from tcgui.data.observations import Observations
from tcgui.progress import checked_spans

_SMOOTHER_THAN_CHANCE = 0.75
_FEWEST_PAIRS, _MOST_PAIRS = 20, 20_000
_CELLS_AT_ONCE = 1 << 17

_kept: WeakKeyDictionary[Observations, Neighbourhood] = WeakKeyDictionary()


class Neighbourhood:
    """It takes eight bytes an entry for each mode. Arrays of `values` have one for each entry."""

    def __init__(self, observations: Observations) -> None:
        self._indices, self._shape, self._axes = observations.indices, observations.shape, observations.axes
        self._fibres = [Fibres(self._indices, self._shape, mode) for mode in range(observations.ndim)]

    @classmethod
    def of(cls, observations: Observations) -> Neighbourhood:
        """One that is kept for as long as the observations live."""
        if observations not in _kept:
            _kept[observations] = cls(observations)
        return _kept[observations]

    def depth(self, cells: Indices) -> Depth:
        distance, outside = np.empty(cells.shape), np.empty(cells.shape, np.bool_)
        for mode, fibres in enumerate(self._fibres):
            before, after = fibres.flanks(cells)
            back = np.where(before < 0, np.inf, cells[:, mode] - before)
            ahead = np.where(after == fibres.length, np.inf, after - cells[:, mode])
            distance[:, mode], outside[:, mode] = np.minimum(back, ahead), np.isinf(back) != np.isinf(ahead)
        return Depth(distance, outside, hole_kinds(list(np.isinf(distance).T), self._shape))

    def interpolated(self, values: Floats, cells: Indices, mode: int) -> Floats:
        """Straight lines between observations, level beyond the last one, NaN in an empty fibre."""
        lines, coordinates = np.full(len(cells), np.nan), self._axes[mode].coordinates
        for span in checked_spans(len(cells), _CELLS_AT_ONCE):
            before, after = self._nearest(cells[span], mode)
            some, start, end = cells[span][before >= 0], before[before >= 0], after[before >= 0]
            first, second = (values[self._entries(some, mode, along)] for along in (start, end))
            width = np.where(end == start, 1, coordinates[end] - coordinates[start])
            share = (coordinates[some[:, mode]] - coordinates[start]) / width
            lines[span][before >= 0] = first + share * (second - first)
        return lines

    def ordered_modes(self, values: Floats) -> tuple[int, ...]:
        """The modes along which neighbours are in fact more alike than other cells of their fibre."""
        rng, ordered = np.random.default_rng(0), []
        entries = np.sort(rng.choice(len(values), min(len(values), _MOST_PAIRS), replace=False))
        for mode, length in enumerate(self._shape):
            cells = self._indices[entries]
            own = cells[:, mode].copy()
            sides = []
            for along in (np.minimum(own + 1, length - 1), rng.integers(length, size=len(own))):
                cells[:, mode] = along
                sides.append(self._nearest(cells, mode)[1])
            paired = (sides[0] != own) & (sides[1] != own)
            if length >= 4 and np.count_nonzero(paired) >= _FEWEST_PAIRS:
                near, far = (
                    np.abs(values[self._entries(cells, mode, side)] - values[entries])[paired]
                    for side in sides
                )
                if near.mean() < _SMOOTHER_THAN_CHANCE * far.mean():
                    ordered.append(mode)
        return tuple(ordered)

    def _nearest(self, cells: Indices, mode: int) -> tuple[Integers, Integers]:
        """The observed indices on each side; one of them twice at an end, and -1 in an empty fibre."""
        before, after = self._fibres[mode].flanks(cells)
        after = np.where(after == self._shape[mode], before, after)
        return np.where(before < 0, after, before), after

    def _entries(self, cells: Indices, mode: int, along: Integers) -> Integers:
        moved = cells.copy()
        moved[:, mode] = along
        # Entries are in C order, which is the order of the last mode's fibres.
        return self._fibres[-1].position(moved)
