"""Which missing cells the observations fix. Answering for a cell does not load the compiler."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from tcgui.data.cells import Codes, Flags, Floats, Indices, Integers
from tcgui.progress import checked_spans

STILL = 1e-8
"""A cell that moves by less than this is fixed. Before the observations hold them, cells move by about 1."""

_NUMBERS_AT_ONCE = 1 << 15


class Fixedness(IntEnum):
    FIXED = 0
    SIGN_FREE = 1
    NOT_CHECKED = 2
    FREE = 3


@dataclass(frozen=True, eq=False)
class Motion:
    """A random change of random factors that, to first order, moves no observed cell."""

    factors: tuple[Floats, ...]
    changes: tuple[Floats, ...]
    loose: tuple[Flags, ...]
    """The slices in which some cell moves."""

    @property
    def is_still(self) -> bool:
        return not all(flags.any() for flags in self.loose)

    def moves(self, cells: Indices) -> Flags:
        moved = np.all([flags[along] for flags, along in zip(self.loose, cells.T, strict=True)], axis=0)
        suspects, step = np.flatnonzero(moved), max(1, _NUMBERS_AT_ONCE // self.factors[0].shape[1])
        for span in checked_spans(len(suspects), step):
            chosen = suspects[span]
            columns = cells[chosen].T
            factors = [factor.take(along, 0) for factor, along in zip(self.factors, columns, strict=True)]
            changes = [change.take(along, 0) for change, along in zip(self.changes, columns, strict=True)]
            moved[chosen] = np.abs(derivative(factors, changes)) > STILL
        return np.asarray(moved)


@dataclass(frozen=True, eq=False)
class Determinacy:
    """The test's answer for every missing cell. It is held for a smaller tensor that has the same answers."""

    rank: int
    rows: tuple[Integers, ...]
    """For each mode, each index's place in the smaller tensor, or -1 if counting shows its slice is free."""
    motion: Motion | None = None
    """None if no cell of the smaller tensor moves."""
    flips: tuple[NDArray[np.uint64], ...] = ()
    """Each bit marks rows whose signs can flip together and change no observed cell."""
    checked: bool = True
    """Whether the test finished."""

    def at(self, indices: Indices) -> Codes:
        """A `Fixedness` for each cell. It means nothing for a cell that is observed."""
        cells = np.stack([rows[along] for rows, along in zip(self.rows, indices.T, strict=True)])
        inside = np.flatnonzero(cells.min(axis=0) >= 0)
        codes = np.full(len(indices), Fixedness.FREE, np.uint8)
        codes[inside] = Fixedness.FIXED if self.checked else Fixedness.NOT_CHECKED
        if self.flips:
            codes[inside[flipped(self.flips, cells.T[inside]) != 0]] = Fixedness.SIGN_FREE
        if self.motion is not None:
            codes[inside[self.motion.moves(cells.T[inside])]] = Fixedness.FREE
        return codes


def derivative(factors: list[Floats], changes: list[Floats]) -> Floats:
    """How fast the sum of the products of these rows changes. The rows of the modes broadcast."""
    product, change = factors[0], changes[0]
    for factor, its_change in zip(factors[1:-1], changes[1:-1], strict=True):
        product, change = product * factor, change * factor + product * its_change
    return np.asarray(np.vecdot(change, factors[-1]) + np.vecdot(product, changes[-1]))


def flipped(flips: tuple[NDArray[np.uint64], ...], cells: Indices) -> NDArray[np.uint64]:
    """For each cell, the flips that change its sign."""
    bits = np.zeros(len(cells), np.uint64)
    for of_mode, along in zip(flips, cells.T, strict=True):
        bits ^= of_mode[along]
    return bits
