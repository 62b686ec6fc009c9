"""Exact non-negative rows, by block principal pivoting (Kim and Park, 2011)."""

from __future__ import annotations

import numpy as np

from tcgui.data.cells import Floats
from tcgui.engine.kernels.rows import multiply_grams, restrict_equations
from tcgui.engine.solving import solve_rows
from tcgui.engine.stack import term_positions
from tcgui.progress import check_cancelled

_ANCHOR = 1e-7
_ROUNDING = 1e-13
_FULL_EXCHANGES = 3


def solve_nonnegative(equations: Floats, rank: int, prior: Floats, rows: Floats) -> None:
    """Overwrite `rows`, whose zeros are the first guess at the solution's. Most rows need one solve."""
    positions = term_positions(rank)
    diagonal, right_side = positions.diagonal()[:rank], positions[rank, :rank]
    pending, systems = np.arange(len(rows)), equations + prior
    free = (rows[:, :rank] > 0) & (systems[:, diagonal] > 0)
    fewest, patience = np.full(len(rows), rank + 1), np.zeros(len(rows), np.int64)
    for _ in range(10 * rank + 20):
        check_cancelled()
        reduced, (trial, products) = np.empty_like(systems), np.zeros((2, len(pending), rank))
        restrict_equations(systems, free, reduced)
        singular = solve_rows(reduced, rank, np.zeros_like(prior), trial)
        multiply_grams(systems, trial, products)
        right = systems[:, -rank - 1 : -1]
        wrong = np.where(free, trial < 0, products - right < -_ROUNDING * np.abs(right))
        if len(singular):
            # A weak pull towards the old row picks one of the many minima, and cannot raise J.
            pull = _ANCHOR * systems[singular[:, None], diagonal]
            systems[singular[:, None], diagonal] += pull
            systems[singular[:, None], right_side] += pull * rows[pending[singular], :rank]
            wrong[singular] = False
        faults = wrong.sum(axis=1)
        again = faults > 0
        again[singular] = True
        rows[pending[~again], :rank] = trial[~again]
        if not again.any():
            return
        faults[singular] = rank + 1
        patience = np.where(faults < fewest, _FULL_EXCHANGES, patience - 1)
        # Exchanging every wrong variable can cycle; exchanging only the first cannot.
        wrong &= (patience >= 0)[:, None] | (wrong.cumsum(axis=1) == 1)
        free ^= wrong
        fewest = np.minimum(faults, fewest)
        pending, systems, free, fewest, patience = (
            part[again] for part in (pending, systems, free, fewest, patience)
        )
