"""A first guess at the factors, from a few sweeps under a ridge that falls quickly."""

from __future__ import annotations

import math
from collections.abc import Collection

import numpy as np

from tcgui.data.cells import Floats
from tcgui.engine.descent import Constraints, Descent
from tcgui.engine.model import Factors
from tcgui.engine.parallel import map_blocks
from tcgui.engine.problem import Problem
from tcgui.engine.spectral import leading_directions, orthonormalise
from tcgui.engine.stack import row_spans

_DAMPING = (0.3, 0.1, 0.03)
"""The ridge of each sweep, as a share of a typical diagonal element of ZᵀZ."""
_JITTER = 0.05
_VANISHED = 1e-100
_REVIVED = 0.1


def annealed(
    problem: Problem, rank: int, random: np.random.Generator, spectral: bool, nonnegative: Collection[int]
) -> tuple[Factors, float]:
    """The factors, and their residual squares in the problem's scaled units.

    Every component is held at one size throughout, so that the strong ridge kills none.
    """
    density = problem.density or 1.0
    norm = (problem.scaled_squares / density / rank) ** (0.5 / problem.ndim) or 1.0
    start = _directions(problem, rank, random, spectral, nonnegative)
    for columns in start:
        columns *= norm * problem.unit
    descent = Descent(problem, start, 0.0, Constraints(nonnegative=nonnegative))
    del start, columns
    for damping in _DAMPING:
        descent.ridge = damping * density * norm ** (2 * problem.ndim - 2)
        for mode in range(problem.ndim):
            squares = descent.update(mode, measure=(damping, mode) == (_DAMPING[-1], problem.ndim - 1))
            factor = descent.stack.factor(mode)
            norms = np.sqrt(descent.stack.squared_norms()[mode])
            if (dead := norms <= _VANISHED).any():
                revived = random.random((len(factor), dead.sum()))
                norms[dead] = _REVIVED * norm
                factor[:, dead] = revived * (norms[dead] / np.linalg.norm(revived, axis=0))
            factor *= norm / norms
            if damping != _DAMPING[-1] and mode not in nonnegative and len(factor) >= rank:
                # Otherwise several components would chase the strongest one.
                orthonormalise(factor)
                factor *= norm
    sizes = (norms / norm) ** (1 / problem.ndim)
    return descent.stack.factors(problem.unit * sizes), squares


def _directions(
    problem: Problem, rank: int, random: np.random.Generator, spectral: bool, nonnegative: Collection[int]
) -> list[Floats]:
    """Unit columns for each mode. Each mode's data are laid out here too, while there is a core for it."""
    streams = random.spawn(problem.ndim)

    def of_mode(mode: int) -> Floats:
        problem.prepared(mode, rank)
        length = problem.shape[mode]
        # The first mode is the first to be solved for, so its start is never read.
        if mode == 0:
            return np.zeros((length, rank))
        columns = np.empty((length, rank))
        for rows in row_spans(columns):
            columns[rows] = streams[mode].standard_normal(columns[rows].shape) / math.sqrt(length)
        # Most data have a mean, which columns of random signs are slow to find.
        columns[:, 0] = np.abs(columns[:, 0])
        if spectral:
            leading = leading_directions(problem, mode, rank, streams[mode])
            leading *= np.where((leading * leading * leading).sum(axis=0) < 0, -1, 1)
            columns[:, : leading.shape[1]] = leading + _JITTER * columns[:, : leading.shape[1]]
        return np.abs(columns) if mode in nonnegative else columns

    return map_blocks(of_mode, range(problem.ndim))
