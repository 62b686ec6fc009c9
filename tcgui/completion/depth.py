"""How deep in a hole a cell lies."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from tcgui.completion.fibres import Fibres
from tcgui.data.cells import Codes, Flags, Floats, Indices, Integers, Shape
from tcgui.data.observations import Observations
from tcgui.limits import MAX_MODES

KINDS = MAX_MODES + 1

_SMOOTHER_THAN_CHANCE = 0.75
_FEWEST_PAIRS = 20

_fibres: WeakKeyDictionary[Observations, tuple[Fibres, ...]] = WeakKeyDictionary()


def fibres_of(observations: Observations) -> tuple[Fibres, ...]:
    """The fibres along every mode, sorted once for as long as the observations live."""
    if observations not in _fibres:
        modes = range(observations.ndim)
        _fibres[observations] = tuple(
            Fibres(observations.indices, observations.shape, mode) for mode in modes
        )
    return _fibres[observations]


def ordered_modes(observations: Observations) -> tuple[int, ...]:
    """The modes along which neighbours are in fact more alike than other cells of their fibre."""
    rng, values = np.random.default_rng(0), observations.values
    ordered = []
    for fibres in fibres_of(observations):
        fibre = fibres.places // fibres.length
        pairs = np.flatnonzero(fibre[1:] == fibre[:-1])
        if fibres.length < 4 or len(pairs) < _FEWEST_PAIRS:
            continue
        pairs = pairs[:: len(pairs) // 20_000 + 1]
        first, last = (np.searchsorted(fibre, fibre[pairs], side) for side in ("left", "right"))
        others = first + (pairs - first + rng.integers(1, last - first)) % (last - first)
        near, far = (
            np.abs(values[fibres.order[pairs]] - values[fibres.order[to]]) for to in (pairs + 1, others)
        )
        if near.mean() < _SMOOTHER_THAN_CHANCE * far.mean():
            ordered.append(fibres.mode)
    return tuple(ordered)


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

    @classmethod
    def of(cls, cells: Indices, observations: Observations) -> Depth:
        distance, outside = np.empty(cells.shape), np.empty(cells.shape, np.bool_)
        for mode, fibres in enumerate(fibres_of(observations)):
            before, after = fibres.flanks(cells)
            back = np.where(before < 0, np.inf, cells[:, mode] - before)
            ahead = np.where(after == fibres.length, np.inf, after - cells[:, mode])
            distance[:, mode], outside[:, mode] = np.minimum(back, ahead), np.isinf(back) != np.isinf(ahead)
        return cls(distance, outside, hole_kinds(list(np.isinf(distance).T), observations.shape))

    @property
    def empty_fibres(self) -> Integers:
        return np.asarray(np.isinf(self.distance).sum(axis=1))

    def steps(self, ordered: tuple[int, ...]) -> Floats:
        """To the nearest observation along any ordered mode; 0 where all such fibres are empty."""
        nearest = self.distance[:, list(ordered)].min(axis=1, initial=np.inf)
        return np.where(np.isinf(nearest), 0.0, nearest)
