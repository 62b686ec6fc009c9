"""Exact non-negative rows, by block principal pivoting (Kim and Park, 2011)."""

from __future__ import annotations

import numpy as np

from tcgui.data.cells import Floats
from tcgui.engine.solving import solve_rows
from tcgui.engine.stack import term_pairs, term_positions, unpacked

_ANCHOR = 1e-7
_ROUNDING = 1e-13
_FULL_EXCHANGES = 3


def solve_nonnegative(equations: Floats, rank: int, prior: Floats, rows: Floats) -> None:
    """Overwrite `rows`, whose zeros are the first guess at the solution's. Most rows need one solve."""
    lines, columns = term_pairs(rank)
    positions = term_positions(rank)
    diagonal, right_side = positions.diagonal()[:rank], positions[rank, :rank]
    pending, systems = np.arange(len(rows)), equations + prior
    free = np.ones((len(rows), rank + 1), np.bool_)
    free[:, :rank] = (rows[:, :rank] > 0) & (systems[:, diagonal] > 0)
    fewest, patience = np.full(len(rows), rank + 1), np.zeros(len(rows), np.int64)
    for _ in range(10 * rank + 20):
        reduced = systems * (free[:, lines] & free[:, columns])
        reduced[:, diagonal] += ~free[:, :rank]
        trial = np.zeros((len(pending), rank))
        singular = solve_rows(reduced, rank, np.zeros_like(prior), trial)
        gram, right = unpacked(systems, rank)
        gradient = np.einsum("nrs,ns->nr", gram, trial) - right
        wrong = np.where(free[:, :rank], trial < 0, gradient < -_ROUNDING * np.abs(right))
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
        free[:, :rank] ^= wrong
        fewest = np.minimum(faults, fewest)
        pending, systems, free, fewest, patience = (
            part[again] for part in (pending, systems, free, fewest, patience)
        )
