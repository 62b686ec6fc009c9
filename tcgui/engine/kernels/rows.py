"""Kernels that work on factor rows and their packed equations."""

from __future__ import annotations

from tcgui.data.cells import Flags, Floats, Integers
from tcgui.engine.kernels.compiling import INTEGER, kernel, reads, writes
from tcgui.engine.kernels.lanes import LANES, load, root, spread, store

SMALLEST_PIVOT = 1e-9
"""Relative to its diagonal element. Below it, the equations have lost too many digits to be trusted."""


@kernel(
    reads("float64", 2),
    INTEGER,
    reads("float64"),
    reads("float64", 2),
    writes("float64", 2),
    writes("float64", 2),
    writes("boolean"),
)
def solve_equations(
    equations: Floats, rank: int, prior: Floats, noise: Floats, work: Floats, rows: Floats, unsolved: Flags
) -> None:
    """Cholesky on eight rows at once, one in each lane, after adding the packed `prior` to each.

    Standard normal `noise`, unless empty, turns a solution into a draw from the row's posterior.
    Ill-conditioned rows are flagged and left alone. `work` has a row for each packed term and `rank` more.
    """
    terms = equations.shape[1]
    right = terms - rank - 1
    for first in range(0, len(equations), LANES):
        count = min(LANES, len(equations) - first)
        for term in range(terms):
            for lane in range(count):
                work[term, lane] = equations[first + lane, term] + prior[term]
        # The last line is the right-hand side, so factorising it is the forward substitution.
        for column in range(rank):
            above = column * (column + 1) // 2 * LANES
            diagonal = load(work, above + column * LANES)
            pivot = diagonal
            for k in range(column):
                element = load(work, above + k * LANES)
                pivot = pivot - element * element
            store(work, (terms + column) * LANES, pivot - diagonal * spread(SMALLEST_PIVOT))
            inverse = spread(1.0) / root(pivot)
            store(work, above + column * LANES, inverse)
            for line in range(column + 1, rank + 1):
                below = line * (line + 1) // 2 * LANES
                element = load(work, below + column * LANES)
                for k in range(column):
                    element = element - load(work, below + k * LANES) * load(work, above + k * LANES)
                store(work, below + column * LANES, element * inverse)
        if len(noise):
            for lane in range(count):
                for column in range(rank):
                    work[right + column, lane] += noise[first + lane, column]
        for line in range(rank - 1, -1, -1):
            above = line * (line + 1) // 2 * LANES
            solved = load(work, (right + line) * LANES) * load(work, above + line * LANES)
            store(work, (right + line) * LANES, solved)
            for k in range(line):
                at = (right + k) * LANES
                store(work, at, load(work, at) - solved * load(work, above + k * LANES))
        for lane in range(count):
            sound = True
            for column in range(rank):
                sound &= work[terms + column, lane] > 0.0
            unsolved[first + lane] = not sound
            if sound:
                for column in range(rank):
                    rows[first + lane, column] = work[right + column, lane]


@kernel(reads("float64", 2), INTEGER, reads("float64", 2), writes("float64"))
def measure_rows(equations: Floats, rank: int, rows: Floats, squares: Floats) -> float:
    """Each row's sum of squared residuals. Returns the size of the terms that cancelled to give them."""
    right = equations.shape[1] - rank - 1
    size = 0.0
    for row in range(len(equations)):
        own, cross, position = equations[row, right + rank], 0.0, 0
        for line in range(rank):
            inner = -equations[row, right + line]
            for column in range(line):
                inner += equations[row, position + column] * rows[row, column]
            position += line + 1
            cross += inner * rows[row, line]
            own += equations[row, position - 1] * rows[row, line] * rows[row, line]
        squares[row] = own + 2.0 * cross
        size += own
    return size


@kernel(reads("float64", 2), reads("boolean", 2), writes("float64", 2))
def restrict_equations(equations: Floats, free: Flags, restricted: Floats) -> None:
    """Equations whose solution is zero in each component that is not `free`."""
    rank = free.shape[1]
    for row in range(len(equations)):
        position = 0
        for line in range(rank + 1):
            whole = line == rank or free[row, line]
            for column in range(min(line + 1, rank)):
                kept = whole & free[row, column]
                restricted[row, position + column] = equations[row, position + column] * kept
            position += line + 1
            if line == rank or not whole:
                restricted[row, position - 1] = 1.0


@kernel(reads("float64", 2), reads("float64", 2), writes("float64", 2))
def multiply_grams(equations: Floats, rows: Floats, products: Floats) -> None:
    """Each row times its ZᵀZ."""
    for row in range(len(equations)):
        position = 0
        for line in range(rows.shape[1]):
            element = rows[row, line]
            product = equations[row, position + line] * element
            for column in range(line):
                term = equations[row, position + column]
                product += term * rows[row, column]
                products[row, column] += term * element
            products[row, line] = product
            position += line + 1


@kernel(reads("float64", 2), reads("int64"), writes("float64", 2))
def add_squares(stack: Floats, offsets: Integers, sums: Floats) -> None:
    """Add the squares of each mode's rows to its row of `sums`."""
    width = stack.shape[1]
    for mode in range(len(sums)):
        for row in range(offsets[mode], offsets[mode + 1]):
            for column in range(0, width, LANES):
                at, elements = mode * width + column, load(stack, row * width + column)
                store(sums, at, load(sums, at) + elements * elements)
