"""Exact shortcuts: a smaller pattern on which the Jacobian test gives the same answers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tcgui.data.cells import Flags, Indices, Integers, Shape, cell_keys
from tcgui.data.observations import Observations
from tcgui.diagnostics.pattern.connectivity import link
from tcgui.progress import check_cancelled

# Any part of a reduction is exact too, so it stops when a round gains less than this share.
_LEAST_GAIN = 0.01
_ROUNDS_ALWAYS = 10


@dataclass(frozen=True, eq=False)
class Reduced:
    indices: Indices
    shape: Shape
    rows: tuple[Integers, ...]
    """For each mode, where each of the original indices went, or -1 if its slice's missing cells are free."""

    @property
    def is_full(self) -> bool:
        return len(self.indices) == math.prod(self.shape)

    @cached_property
    def counts(self) -> tuple[Integers, ...]:
        return tuple(
            np.bincount(along, minlength=n) for along, n in zip(self.indices.T, self.shape, strict=True)
        )

    @cached_property
    def offsets(self) -> Integers:
        """Where each mode's rows begin when all are stacked, and where the last one's end."""
        return np.cumsum([0, *self.shape])


def core(observations: Observations, rank: int) -> Reduced:
    """What remains when slices with fewer than `rank` observations are dropped, again and again.

    The factor row of such a slice can absorb its observations, whatever the other factors are,
    and still has a direction left that moves each of its missing cells.
    """
    indices, counts = observations.indices, observations.counts
    while any(((of_mode > 0) & (of_mode < rank)).any() for of_mode in counts):
        kept = np.ones(len(indices), np.bool_)
        for along, of_mode in zip(indices.T, counts, strict=True):
            check_cancelled()
            kept &= (of_mode >= rank)[along]
        indices = indices.compress(kept, axis=0)
        check_cancelled()
        counts = tuple(
            np.bincount(indices[:, mode], minlength=n) for mode, n in enumerate(observations.shape)
        )
        if len(indices) > (1 - _LEAST_GAIN / _ROUNDS_ALWAYS) * len(kept):
            break
    return renumbered(indices, [of_mode > 0 for of_mode in counts])


def renumbered(indices: Indices, kept: Sequence[Flags]) -> Reduced:
    """Entries that all lie in the `kept` slices, as a pattern of those slices alone."""
    rows = tuple(np.where(flags, np.cumsum(flags, dtype=np.int32) - 1, -1) for flags in kept)
    if not all(flags.all() for flags in kept):
        indices = np.stack([of_mode[along] for of_mode, along in zip(rows, indices.T, strict=True)], axis=1)
    return Reduced(indices, tuple(int(np.count_nonzero(flags)) for flags in kept), rows)


def contracted(pattern: Reduced) -> Reduced:
    """For rank one: two observations in a fibre fix the ratio of their indices, which then act as one."""
    for rounds in range(sum(pattern.shape)):
        before = sum(pattern.shape)
        # The longest mode has the most observations in a fibre.
        for mode in np.argsort(pattern.shape)[::-1].tolist():
            if pattern.shape[mode] > 1:
                pattern = _merge(pattern, mode)
        gain = 1 - sum(pattern.shape) / before
        if gain == 0 or (gain < _LEAST_GAIN and rounds >= _ROUNDS_ALWAYS):
            break
    return pattern


def _merge(pattern: Reduced, mode: int) -> Reduced:
    order = [*(other for other in range(len(pattern.shape)) if other != mode), mode]
    cells = _sorted(pattern.indices[:, order], tuple(pattern.shape[other] for other in order))
    same_fibre = np.ones(len(cells) - 1, np.bool_)
    for along in cells.T[:-1]:
        same_fibre &= along[1:] == along[:-1]
    roots = np.arange(pattern.shape[mode], dtype=np.int32)
    link(roots, cells[:-1, -1][same_fibre], cells[1:, -1][same_fibre])
    numbers = np.cumsum(roots == np.arange(len(roots)), dtype=np.int32)[roots] - 1
    cells = cells.compress(np.append(True, ~same_fibre), axis=0)
    cells[:, -1] = numbers[cells[:, -1]]
    check_cancelled()
    shape, rows = list(pattern.shape), list(pattern.rows)
    shape[mode], rows[mode] = int(numbers.max()) + 1, np.where(rows[mode] >= 0, numbers[rows[mode]], -1)
    return Reduced(np.ascontiguousarray(cells[:, np.argsort(order)]), tuple(shape), tuple(rows))


def _sorted(cells: Indices, shape: Shape) -> Indices:
    """The cells in C order. Sorting the keys themselves is several times quicker than ordering the cells."""
    keys = cell_keys(cells, shape)
    check_cancelled()
    keys.sort()
    if keys.dtype.kind == "S":
        return keys.view(">u4").reshape(-1, len(shape)).astype(np.int32)
    ordered = np.empty((len(keys), len(shape)), np.int32)
    for mode in reversed(range(len(shape))):
        check_cancelled()
        quotients = keys // shape[mode]
        ordered[:, mode], keys = keys - quotients * shape[mode], quotients
    return ordered
