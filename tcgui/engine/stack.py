"""The factors as the kernels read them, and the packed form of a row's normal equations."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import numpy as np

from tcgui.data.cells import Floats, Integers
from tcgui.engine.kernels.lanes import aligned_zeros, padded
from tcgui.engine.kernels.rows import add_squares
from tcgui.progress import check_cancelled, checked_spans

Consumer: TypeAlias = Callable[[slice, Floats], object]
"""Takes a block of rows and their packed equations, on any thread."""

_NUMBERS_AT_ONCE = 1 << 17


@dataclass(frozen=True, eq=False)
class FactorStack:
    """All the factors, one above another, in one array whose rows are whole vectors.

    After the components comes a column of ones, which carries y through the products that make a design
    row. Scaling a whole row of the stack therefore weights that slice's entries, at no cost.
    """

    array: Floats
    offsets: Integers
    """Where each mode's rows begin, and where the last one's end."""
    rank: int

    @classmethod
    def of(cls, factors: Sequence[Floats], unit: float = 1.0) -> FactorStack:
        rank = factors[0].shape[1]
        offsets = np.cumsum([0, *(len(factor) for factor in factors)])
        stack = cls(aligned_zeros(int(offsets[-1]), padded(rank + 1)), offsets, rank)
        for mode, factor in enumerate(factors):
            target = stack.rows(mode)
            for rows in row_spans(target):
                target[rows, :rank], target[rows, rank] = factor[rows] / unit, 1.0
        return stack

    def rows(self, mode: int) -> Floats:
        return self.array[self.offsets[mode] : self.offsets[mode + 1]]

    def factor(self, mode: int) -> Floats:
        return self.rows(mode)[:, : self.rank]

    def factors(self, unit: float | Floats = 1.0) -> tuple[Floats, ...]:
        """Copies, which later updates do not touch."""
        copies = tuple(np.empty((length, self.rank)) for length in np.diff(self.offsets))
        for mode, copy in enumerate(copies):
            for rows in row_spans(copy):
                np.multiply(self.factor(mode)[rows], unit, out=copy[rows])
        return copies

    def squared_norms(self) -> Floats:
        """A row for each mode, and a column for each component."""
        check_cancelled()
        sums = np.zeros((len(self.offsets) - 1, self.array.shape[1]))
        add_squares(self.array, self.offsets, sums)
        return sums[:, : self.rank]

    def copy(self) -> FactorStack:
        copy = FactorStack(aligned_zeros(*self.array.shape), self.offsets, self.rank)
        copy.take(self)
        return copy

    def take(self, other: FactorStack) -> None:
        for rows in row_spans(self.array):
            self.array[rows] = other.array[rows]


def row_spans(matrix: Floats) -> Iterator[slice]:
    """Blocks of rows that fit the cache. One pass over millions of rows would keep Cancel waiting."""
    return checked_spans(len(matrix), _NUMBERS_AT_ONCE // max(matrix.shape[1], 1))


def term_count(rank: int) -> int:
    """A row's equations are the lower triangle of [Z y]ᵀ[Z y], line by line: ZᵀZ, then Zᵀy, then yᵀy."""
    return (rank + 1) * (rank + 2) // 2


@cache
def term_pairs(rank: int) -> tuple[Integers, Integers]:
    """The two columns of [Z y] that each term multiplies."""
    return np.tril_indices(rank + 1)


@cache
def term_positions(rank: int) -> Integers:
    """Where each element of [Z y]ᵀ[Z y] is among the packed terms."""
    lines, columns = term_pairs(rank)
    positions = np.empty((rank + 1, rank + 1), np.intp)
    positions[lines, columns] = positions[columns, lines] = np.arange(len(lines))
    return positions


def unpacked(equations: Floats, rank: int) -> tuple[Floats, Floats]:
    """Each row's ZᵀZ and Zᵀy."""
    positions = term_positions(rank)
    return equations.take(positions[:rank, :rank], axis=1), equations.take(positions[rank, :rank], axis=1)


def diagonal_prior(ridges: Floats) -> Floats:
    """What a ridge on each component adds to a row's equations."""
    prior = np.zeros(term_count(len(ridges)))
    prior[term_positions(len(ridges)).diagonal()[:-1]] = ridges
    return prior


def gaussian_prior(precision: Floats, pull: Floats) -> Floats:
    """What a Gaussian prior adds to a row's equations. `pull` is its precision times its mean."""
    rank = len(pull)
    return np.concatenate([precision[term_pairs(rank - 1)], pull, [0.0]])
