"""The Jacobian J of the observed cells with respect to the factors, applied without being formed."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tcgui.data.cells import Floats, Indices, Integers
from tcgui.engine.kernels.compiling import kernel, reads, writes
from tcgui.engine.kernels.lanes import LANES, aligned_zeros, load, spread, spread_at, store, total
from tcgui.engine.parallel import map_blocks
from tcgui.engine.problem import Problem
from tcgui.progress import checked_spans, spans

_NUMBERS_AT_ONCE = 1 << 18
_NUMBERS_BETWEEN_CHECKS = 1 << 22
_PRECONDITIONER_RIDGE = 1e-3


class Jacobian:
    """`factors` and every change to them are stacked mode above mode, and padded to whole lanes."""

    def __init__(self, indices: Indices, offsets: Integers, factors: Floats, rank: int) -> None:
        self._indices, self._offsets, self._factors, self._rank = indices, offsets, factors, rank
        self._inverses = np.empty((len(factors), rank, rank), np.float32)
        problem = Problem(indices, np.zeros(len(indices)), tuple(np.diff(offsets).tolist()))
        of_modes = np.split(factors[:, :rank], offsets[1:-1])
        for mode, inverses in enumerate(np.split(self._inverses, offsets[1:-1])):
            for rows, gram, _ in problem.normal_equations(of_modes, mode):
                size = np.trace(gram, axis1=1, axis2=2)[:, None, None] / rank
                inverses[rows] = np.linalg.inv(gram + _PRECONDITIONER_RIDGE * (size + 1) * np.eye(rank))

    def moves(self, change: Floats) -> Floats:
        """J v: how far a change of the factors moves each observed cell."""
        return cell_moves(self._indices, self._offsets, self._factors, change)

    def pull(self, moves: Floats) -> Floats:
        """Jᵀ r."""
        gradient, scratch = aligned_zeros(*self._factors.shape), aligned_zeros(len(self._offsets), LANES)
        for span in checked_spans(len(moves), _NUMBERS_BETWEEN_CHECKS // self._factors.shape[1]):
            _add_gradients(self._factors, self._indices[span], self._offsets, moves[span], scratch, gradient)
        return gradient

    def precondition(self, gradient: Floats) -> Floats:
        """Divide each row by its ZᵀZ, the block of JᵀJ on the diagonal."""
        step = aligned_zeros(*gradient.shape)
        map_blocks(
            lambda rows: _multiply_rows(self._inverses[rows], gradient[rows], step[rows]),
            spans(len(step), _NUMBERS_AT_ONCE // self._rank**2),
        )
        return step


def cell_moves(indices: Indices, offsets: Integers, factors: Floats, change: Floats) -> Floats:
    moves = np.empty(len(indices))
    map_blocks(
        lambda span: _differentiate(factors, change, indices[span], offsets, moves[span]),
        spans(len(indices), _NUMBERS_AT_ONCE // factors.shape[1]),
    )
    return moves


@kernel(reads("float64", 2), reads("float64", 2), reads("int32", 2), reads("int64"), writes("float64"))
def _differentiate(
    factors: Floats, change: Floats, indices: Indices, offsets: Integers, moves: Floats
) -> None:
    width = factors.shape[1]
    for entry in range(len(indices)):
        sums = spread(0.0)
        for column in range(0, width, LANES):
            at = indices[entry, 0] * width + column
            product, slope = load(factors, at), load(change, at)
            for mode in range(1, indices.shape[1]):
                at = (indices[entry, mode] + offsets[mode]) * width + column
                row = load(factors, at)
                slope = slope * row + product * load(change, at)
                product = product * row
            sums = sums + slope
        moves[entry] = total(sums)


@kernel(
    reads("float64", 2),
    reads("int32", 2),
    reads("int64"),
    reads("float64"),
    writes("float64", 2),
    writes("float64", 2),
)
def _add_gradients(
    factors: Floats, indices: Indices, offsets: Integers, moves: Floats, before: Floats, gradient: Floats
) -> None:
    """`before` is scratch for the product of the rows of the earlier modes."""
    width, modes = factors.shape[1], indices.shape[1]
    for entry in range(len(indices)):
        for column in range(0, width, LANES):
            product = spread_at(moves, entry)
            for mode in range(modes):
                store(before, mode * LANES, product)
                product = product * load(factors, (indices[entry, mode] + offsets[mode]) * width + column)
            after = spread(1.0)
            for mode in range(modes - 1, -1, -1):
                at = (indices[entry, mode] + offsets[mode]) * width + column
                store(gradient, at, load(gradient, at) + load(before, mode * LANES) * after)
                after = after * load(factors, at)


@kernel(reads("float32", 3), reads("float64", 2), writes("float64", 2))
def _multiply_rows(matrices: NDArray[np.float32], rows: Floats, products: Floats) -> None:
    for row in range(len(matrices)):
        for line in range(matrices.shape[1]):
            weight = rows[row, line]
            for column in range(matrices.shape[2]):
                products[row, column] += weight * matrices[row, line, column]
